// Package tournament has several agents play each other, and rates them.
package tournament

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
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

	Limit        string  `json:"limit" strict:"optional"` // on its search
	Forfeits     int     `json:"forfeits" strict:"optional"`
	FirstForfeit *string `json:"first_forfeit" strict:"optional"` // the reason
}

// Pairing is the match between two agents, from A's side.
type Pairing struct {
	A string `json:"a"`
	B string `json:"b"`
	measure.Record
}

// Matches returns the tournament's matches. All have the same openings, so that luck in them favours nobody.
func (t Tournament) Matches() (matches []arena.Match) {
	for a := range t.Agents {
		for b := a + 1; b < len(t.Agents) && (a == 0 || !t.Gauntlet); b++ {
			match := arena.Match{A: t.Agents[a], B: t.Agents[b], Openings: t.Openings, Seed: t.Seed, Games: t.Games, Forfeits: true}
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
func (t Tournament) Rate(outcomes []arena.Outcomes) (Result, error) {
	var result Result
	var pairings []arena.Pairing
	standings := make([]Standing, len(t.Agents))
	for i, match := range t.Matches() {
		a := slices.Index(t.Agents, match.A)
		b := slices.Index(t.Agents, match.B)
		record := measure.RecordOf(outcomes[i])
		pairings = append(pairings, arena.Pairing{A: a, B: b, Games: outcomes[i]})
		result.Pairings = append(result.Pairings, Pairing{A: match.A.Name, B: match.B.Name, Record: record})
		standings[a].add(record.Tally, outcomes[i], -1)
		standings[b].add(reversed(record.Tally), outcomes[i], +1)
	}

	ratings, err := arena.Ratings(len(t.Agents), pairings)
	if err != nil {
		return Result{}, err
	}
	for i, elo := range ratings {
		s := standings[i]
		s.Agent, s.Limit, s.Score = t.Agents[i].Name, t.Agents[i].Limit(), s.Tally.Score()
		s.Elo, s.EloLow, s.EloHigh = elo.Value, elo.Low, elo.High
		result.Standings = append(result.Standings, s)
	}
	slices.SortStableFunc(result.Standings, func(a, b Standing) int { return cmp.Compare(b.Elo, a.Elo) })
	return result, nil
}

// add counts a pairing's games, of which the agent lost those with some sign.
func (s *Standing) add(tally arena.Tally, games arena.Outcomes, lost int8) {
	s.Tally = s.Add(tally)
	for _, game := range games {
		if game.Forfeit != nil && game.Sign == lost {
			s.Forfeits++
			s.FirstForfeit = cmp.Or(s.FirstForfeit, game.Forfeit)
		}
	}
}

// reversed returns a tally from the opponent's side.
func reversed(t arena.Tally) arena.Tally {
	return arena.Tally{Games: t.Games, Wins: t.Losses, Draws: t.Draws, Losses: t.Wins}
}

func (s Standing) rating() arena.Estimate {
	return arena.Estimate{Value: s.Elo, Low: s.EloLow, High: s.EloHigh}
}

// AddTo puts the standings and the cross table on a page. A brief one leaves the cross table out of a terminal.
func (r Result) AddTo(p *report.Page, brief bool) {
	p.Table("standings", r.standingsTable())
	for _, s := range r.Standings {
		if s.Forfeits > 0 {
			p.Warn(fmt.Sprintf("%s lost %d of its games by forfeit. In the first, %s", s.Agent, s.Forfeits, *s.FirstForfeit))
		}
	}
	p.Figure("ratings", r.ratingsFigure(), "Bradley-Terry ratings, with 95% intervals.")

	p.Say(fmt.Sprintf("Each pairing played %s games. The report's cross table has each row's score against each column.",
		report.Count(r.Pairings[0].Games)))
	cross := r.crossTable()
	cross.Wide = brief
	p.Table("cross-table", cross)

	if i := slices.IndexFunc(r.Pairings, Pairing.Repetitive); i >= 0 {
		pairing := r.Pairings[i]
		p.Warn(fmt.Sprintf("Only %d of the games of %s and %s are distinct: use more openings, or --second-best.",
			pairing.Distinct, pairing.A, pairing.B))
	}
}

// Opening says what was played, who is strongest, and how sure that is.
func (r Result) Opening(game string) string {
	best := r.Standings[0]
	return fmt.Sprintf("%d agents played %s. %s comes first, with a score of %.3f and %+.0f Elo against the mean of the field. "+
		"That is from %s games, which give a 95%% interval of %+.0f to %+.0f Elo.",
		len(r.Standings), game, best.Agent, best.Score, best.Elo, report.Count(best.Games), best.EloLow, best.EloHigh)
}

func (r Result) standingsTable() *report.Table {
	table := report.NewTable("#", "agent", "wins", "draws", "losses", "score", "Elo", "limit")
	hasForfeits := slices.ContainsFunc(r.Standings, func(s Standing) bool { return s.Forfeits > 0 })
	if hasForfeits {
		table.Head = append(table.Head, "forfeits")
	}
	for i, s := range r.Standings {
		row := []report.Cell{
			report.Count(i + 1), report.Text(s.Agent), report.Count(s.Wins), report.Count(s.Draws), report.Count(s.Losses),
			report.Number("%.3f", s.Score), report.Range("%+.0f", s.rating()), report.Text(s.Limit), report.Count(s.Forfeits),
		}
		table.Add(row[:len(table.Head)]...)
	}
	return table
}

func (r Result) ratingsFigure() report.Intervals {
	figure := report.Intervals{X: "Elo above the mean of the field"}
	for _, s := range r.Standings {
		figure.Rows = append(figure.Rows, report.Interval{Name: s.Agent, Estimate: s.rating()})
	}
	return figure
}

// crossTable has each agent's score against each other. The cell of two that did not meet is blank.
func (r Result) crossTable() *report.Table {
	type meeting struct{ agent, opponent string }
	scores := map[meeting]report.Cell{}
	for _, pairing := range r.Pairings {
		scores[meeting{agent: pairing.A, opponent: pairing.B}] = report.Number("%.2f", pairing.Score)
		scores[meeting{agent: pairing.B, opponent: pairing.A}] = report.Number("%.2f", 1-pairing.Score)
	}
	table := report.NewTable("#", "agent")
	for i, s := range r.Standings {
		table.Head = append(table.Head, fmt.Sprint(i+1))
		row := []report.Cell{report.Count(i + 1), report.Text(s.Agent)}
		for _, other := range r.Standings {
			row = append(row, scores[meeting{agent: s.Agent, opponent: other.Agent}])
		}
		table.Add(row...)
	}
	return table
}
