// Package tournament has several agents play each other, and rates them.
package tournament

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/lab/runs"
)

// MaxAgents is the largest field.
const MaxAgents = 256

// Tournament is a round robin, or a gauntlet in which only the first agent meets the others.
type Tournament struct {
	Agents   []*agents.Agent
	Gauntlet bool
	Games    int // of each pairing
	Openings arena.Openings
	Seed     uint64
}

// Result is how a tournament ended.
type Result struct {
	Standings []Standing `json:"standings"` // the best first
	Pairings  []Pairing  `json:"pairings"`
}

// Standing is one agent's games and rating.
type Standing struct {
	Agent string `json:"agent"`
	arena.Tally
	Score   float64 `json:"score"`
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
}

// Pairing is the match between two agents, from A's side.
type Pairing struct {
	A string `json:"a"`
	B string `json:"b"`
	runs.Record
}

// Matches returns the tournament's matches. All have the same openings, so that luck in them favours nobody.
func (t Tournament) Matches() (matches []arena.Match) {
	for a := range t.Agents {
		for b := a + 1; b < len(t.Agents) && (a == 0 || !t.Gauntlet); b++ {
			match := arena.Match{A: t.Agents[a], B: t.Agents[b], Openings: t.Openings, Seed: t.Seed, Games: t.Games}
			matches = append(matches, match)
		}
	}
	return matches
}

// Check finds what would stop the tournament.
func (t Tournament) Check() error {
	if len(t.Agents) < 2 || len(t.Agents) > MaxAgents {
		return fmt.Errorf("a tournament has from 2 to %d agents, not %d", MaxAgents, len(t.Agents))
	}
	if total := len(t.Matches()) * t.Games; total > arena.MaxGames {
		return fmt.Errorf("a tournament of %d games is past the limit of %d", total, arena.MaxGames)
	}
	for i, agent := range t.Agents {
		if slices.ContainsFunc(t.Agents[:i], func(a *agents.Agent) bool { return a.Name == agent.Name }) {
			return fmt.Errorf("%q is named twice", agent.Name)
		}
	}
	return nil
}

// Play plays a tournament that has passed its Check.
func (t Tournament) Play(ctx context.Context, venue arena.Venue) (Result, error) {
	outcomes, err := venue.Play(ctx, t.Matches()...)
	if err != nil {
		return Result{}, err
	}
	return t.Rate(outcomes)
}

// Rate sums up some games of each of the Matches.
func (t Tournament) Rate(outcomes []arena.Outcomes) (r Result, err error) {
	matches := t.Matches()
	pairings, tallies := make([]arena.Pairing, len(matches)), make([]arena.Tally, len(t.Agents))
	for i, m := range matches {
		a, b, record := slices.Index(t.Agents, m.A), slices.Index(t.Agents, m.B), runs.RecordOf(outcomes[i])
		pairings[i], r.Pairings = arena.Pairing{A: a, B: b, Games: outcomes[i]}, append(r.Pairings, Pairing{m.A.Name, m.B.Name, record})
		tallies[a] = tallies[a].Add(record.Tally)
		tallies[b] = tallies[b].Add(arena.Tally{Games: record.Games, Wins: record.Losses, Draws: record.Draws, Losses: record.Wins})
	}
	ratings, err := arena.Ratings(len(t.Agents), pairings)
	for i, elo := range ratings {
		r.Standings = append(r.Standings, Standing{t.Agents[i].Name, tallies[i], tallies[i].Score(), elo.Value, elo.Low, elo.High})
	}
	slices.SortStableFunc(r.Standings, func(a, b Standing) int { return cmp.Compare(b.Elo, a.Elo) })
	return r, err
}

// AddTo puts the standings and the cross table on a page. A brief one leaves the cross table out of a terminal.
func (r Result) AddTo(p *report.Page, brief bool) {
	standings := report.NewTable("#", "agent", "wins", "draws", "losses", "score", "Elo")
	cross, ratings := report.NewTable("#", "agent"), report.Intervals{X: "Elo above the mean of the field"}
	scores := map[[2]string]report.Cell{}
	for _, m := range r.Pairings {
		scores[[2]string{m.A, m.B}], scores[[2]string{m.B, m.A}] = report.Number("%.2f", m.Score), report.Number("%.2f", 1-m.Score)
	}
	for i, s := range r.Standings {
		elo, row := arena.Estimate{Value: s.Elo, Low: s.EloLow, High: s.EloHigh}, []report.Cell{report.Count(i + 1), report.Text(s.Agent)}
		standings.Add(row[0], row[1], report.Count(s.Wins), report.Count(s.Draws), report.Count(s.Losses), report.Number("%.3f", s.Score), report.Range("%+.0f", elo))
		for _, other := range r.Standings {
			row = append(row, scores[[2]string{s.Agent, other.Agent}])
		}
		cross.Head, ratings.Rows = append(cross.Head, fmt.Sprint(i+1)), append(ratings.Rows, report.Interval{Name: s.Agent, Estimate: elo})
		cross.Add(row...)
	}
	p.Table("standings", standings)
	p.Figure("ratings", ratings, "Bradley-Terry ratings, with 95% intervals.")
	p.Say(fmt.Sprintf("Each pairing played %s games. The report's cross table has each row's score against each column.", report.Count(r.Pairings[0].Games)))
	cross.Wide = brief
	p.Table("cross-table", cross)
	if i := slices.IndexFunc(r.Pairings, Pairing.Repetitive); i >= 0 {
		m := r.Pairings[i]
		p.Warn(fmt.Sprintf("Only %d of the games of %s and %s are distinct: use more openings, or --second-best.", m.Distinct, m.A, m.B))
	}
}
