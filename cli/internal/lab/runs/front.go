package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Size is how large a network is.
type Size struct {
	Links  int `json:"links"`
	Hidden int `json:"hidden"`
}

// sizeOf counts the weights of a model that is no network as its links.
func sizeOf(model *models.Model) Size {
	network := model.Network()
	if network == nil {
		return Size{Links: model.Size()}
	}
	return Size{Links: len(network.Links), Hidden: len(network.Nodes) - 1}
}

func (s Size) describe() string {
	return counted(s.Links, "link") + " and " + counted(s.Hidden, "hidden node")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%s %ss", report.Count(n), noun)
}

// Front is the Pareto front that a run ended with.
type Front struct {
	Members  []Member `json:"members" strict:"nonempty"` // the smallest first
	Champion Size     `json:"champion"`
	// NearlyAsStrong is the smallest member that is so, if any smaller than the champion is.
	NearlyAsStrong *Member `json:"nearly_as_strong"`
}

// Member is a model on the front, with its results on unseen openings.
type Member struct {
	Agent string `json:"agent"` // its path within the run
	Size
	AgainstYardstick Record `json:"against_yardstick"`
	AgainstChampion  Record `json:"against_champion"`
}

// Scores against the yardstick crowd together near 1, so strength is judged against the champion itself.
const (
	nearScore = 0.45 // about 35 Elo weaker
	nearLow   = 0.40 // the least for the low end of the interval, so that a few lucky games do not count
)

func (m Member) isNearlyAsStrong() bool {
	return m.AgainstChampion.Score >= nearScore && m.AgainstChampion.ScoreLow >= nearLow
}

// nextRematch returns the place of the smallest member that seems nearly as strong, or else of the smallest
// that may have been unlucky, or -1.
func (f *Front) nextRematch() int {
	seemsNear := func(m Member) bool { return m.AgainstChampion.Score >= nearScore || m.AgainstChampion.ScoreHigh >= 0.5 }
	if i := f.smallest(seemsNear); i >= 0 {
		return i
	}
	return f.smallest(func(m Member) bool { return m.AgainstChampion.ScoreHigh >= nearScore })
}

// smallest returns the place of the smallest member that passes a test and is smaller than the champion, or -1.
func (f *Front) smallest(passes func(Member) bool) int {
	return slices.IndexFunc(f.Members, func(m Member) bool { return m.Links < f.Champion.Links && passes(m) })
}

// Verdict names the smallest member that is at least nearly as strong as the champion, for a run in a folder.
func (f *Front) Verdict(dir string) string {
	m := f.NearlyAsStrong
	if m == nil {
		return fmt.Sprintf("The champion has %s. No smaller member of the front proved nearly as strong.", f.Champion.describe())
	}
	return fmt.Sprintf("The champion has %s. A smaller member of the front is %s: %s, with %s, scores %s against it.",
		f.Champion.describe(), m.strength(), within(dir, m.Agent), m.describe(), report.Range("%.3f", m.AgainstChampion.ScoreEstimate()))
}

// strength compares a member that is at least nearly as strong with the champion.
func (m Member) strength() string {
	switch {
	case m.AgainstChampion.ScoreLow > 0.5:
		return "stronger"
	case m.AgainstChampion.ScoreHigh >= 0.5:
		return "about as strong"
	}
	return "nearly as strong"
}

const (
	// frontShare is the run's games for each one in a stage of measuring the front. The three stages add 5%.
	frontShare = 60
	// rematches divide the last stage, so that a member whose first games were lucky makes way for the next.
	rematches = 8
	// mostFrontGames in one match give a score to about ±0.02.
	mostFrontGames = 2000
)

// measureFront plays each member against the yardstick, then each against the champion, and then
// rematches of the smallest that may be nearly as strong. Members play the same openings as each other.
func (r *runner) measureFront(ctx context.Context, result learn.Result) (*Front, error) {
	yardstick, err := r.load(r.shared().Yardstick, search.Options{Depth: r.shared().Depth})
	if err != nil {
		return nil, err
	}
	champion, err := agents.FromModel(r.game, "the champion", result.Champion)
	if err != nil {
		return nil, err
	}
	stageGames := result.Games / frontShare
	games := examGames(stageGames/len(result.Front), 2, mostFrontGames)
	var matches []arena.Match
	for stage, opponent := range []*agents.Agent{yardstick, champion} {
		for _, member := range result.Front {
			match, err := r.exam(member.Model, opponent, r.examGamesAgainst(opponent, games, 2, games), 3, uint64(stage))
			if err != nil {
				return nil, err
			}
			match.A.Name = "a member of the front"
			matches = append(matches, match)
		}
	}
	outcomes, err := r.journal.Play(ctx, matches...)
	if err != nil {
		return nil, err
	}
	duels, duelOutcomes := matches[len(result.Front):], outcomes[len(result.Front):]
	front := &Front{Champion: sizeOf(result.Champion)}
	for i, member := range result.Front {
		front.Members = append(front.Members, Member{
			Size:             sizeOf(member.Model),
			AgainstYardstick: RecordOf(outcomes[i]),
			AgainstChampion:  RecordOf(duelOutcomes[i]),
		})
	}
	for range rematches {
		i := front.nextRematch()
		if i < 0 {
			break
		}
		rematch := duels[i]
		rematch.From, rematch.Games = len(duelOutcomes[i]), examGames(stageGames/rematches, 2, mostFrontGames)
		more, err := r.journal.Play(ctx, rematch)
		if err != nil {
			return nil, err
		}
		duelOutcomes[i] = append(duelOutcomes[i], more[0]...)
		front.Members[i].AgainstChampion = RecordOf(duelOutcomes[i])
	}
	if i := front.smallest(Member.isNearlyAsStrong); i >= 0 {
		front.NearlyAsStrong = &front.Members[i]
	}
	return front, nil
}
