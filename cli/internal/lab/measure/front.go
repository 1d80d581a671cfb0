package measure

import (
	"context"
	"slices"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Size is how large a network is.
type Size struct {
	Links  int `json:"links"`
	Hidden int `json:"hidden"`
	Reads  int `json:"reads,omitempty"` // of its tables, for one position
}

// SizeOf returns the size of a model. It counts the weights of a model that is no network as its links.
func SizeOf(model *models.Model) Size {
	network := model.Network()
	if network == nil {
		return Size{Links: model.Size(), Reads: model.Tuples.Reads()}
	}
	return Size{Links: len(network.Links), Hidden: len(network.Nodes) - 1}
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
	// AtEqualTime is its result against the front's last member, with [TimePerMove] each, if it has tables.
	AtEqualTime *Record `json:"at_equal_time,omitempty"`
}

// Scores against the yardstick crowd together near 1, so strength is judged against the champion itself.
const (
	NearScore = 0.45 // about 35 Elo weaker
	NearLow   = 0.40 // the least for the low end of the interval, so that a few lucky games do not count
)

func (m Member) isNearlyAsStrong() bool {
	return m.AgainstChampion.Score >= NearScore && m.AgainstChampion.ScoreLow >= NearLow
}

// nextRematch returns the place of the smallest member that seems nearly as strong, or else of the smallest
// that may have been unlucky, or -1.
func (f *Front) nextRematch() int {
	seemsNear := func(m Member) bool { return m.AgainstChampion.Score >= NearScore || m.AgainstChampion.ScoreHigh >= 0.5 }
	if i := f.smallest(seemsNear); i >= 0 {
		return i
	}
	return f.smallest(func(m Member) bool { return m.AgainstChampion.ScoreHigh >= NearScore })
}

// smallest returns the place of the smallest member that passes a test and is smaller than the champion, or -1.
func (f *Front) smallest(passes func(Member) bool) int {
	return slices.IndexFunc(f.Members, func(m Member) bool { return m.Links < f.Champion.Links && passes(m) })
}

const (
	// frontShare is the run's games for each one in a stage of measuring the front. The three stages add 5%.
	frontShare = 60
	// rematches divide the last stage, so that a member whose first games were lucky makes way for the next.
	rematches = 8
	// mostFrontGames in one match give a score to about ±0.02.
	mostFrontGames = 2000
)

// Front plays each member against the yardstick, then each against the champion, and then
// rematches of the smallest that may be nearly as strong. Members play the same openings as each other.
// It returns nil for a result that has no front.
func (e Examiner) Front(ctx context.Context, result learn.Result) (*Front, error) {
	if len(result.Front) == 0 {
		return nil, nil
	}
	e.Watch("beside the front")
	yardstick, err := e.Load(e.Settings.Yardstick, search.Options{Depth: e.Settings.Depth})
	if err != nil {
		return nil, err
	}
	champion, err := agents.FromModel(e.Game, "the champion", result.Champion)
	if err != nil {
		return nil, err
	}
	stageGames := result.Games / frontShare
	games := examGames(stageGames/len(result.Front), 2, mostFrontGames)
	var matches []arena.Match
	for stage, opponent := range []*agents.Agent{yardstick, champion} {
		for _, member := range result.Front {
			match, err := e.exam(member.Model, opponent, e.examGamesAgainst(opponent, games, 2, games), 3, uint64(stage))
			if err != nil {
				return nil, err
			}
			match.A.Name = "a member of the front"
			matches = append(matches, match)
		}
	}
	outcomes, err := e.Venue.Play(ctx, matches...)
	if err != nil {
		return nil, err
	}
	duels, duelOutcomes := matches[len(result.Front):], outcomes[len(result.Front):]
	front := &Front{Champion: SizeOf(result.Champion)}
	for i, member := range result.Front {
		front.Members = append(front.Members, Member{
			Size:             SizeOf(member.Model),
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
		more, err := e.Venue.Play(ctx, rematch)
		if err != nil {
			return nil, err
		}
		duelOutcomes[i] = append(duelOutcomes[i], more[0]...)
		front.Members[i].AgainstChampion = RecordOf(duelOutcomes[i])
	}
	if i := front.smallest(Member.isNearlyAsStrong); i >= 0 {
		front.NearlyAsStrong = &front.Members[i]
	}
	if front.Members[0].Reads > 0 {
		return front, e.raceFront(ctx, front, result)
	}
	return front, nil
}

// TimePerMove is short, so that a race has many games. It allows a search of about four plies.
const TimePerMove = 250 * time.Microsecond

// raceFront plays the cheaper members of a front against its dearest, with equal time.
func (e Examiner) raceFront(ctx context.Context, front *Front, result learn.Result) error {
	const cost = 100 // of a game against the clock, in a run's games
	last := len(result.Front) - 1
	games := examGames(result.Games/frontShare/cost, 0, mostFrontGames)
	if games < FewestToPlot {
		return nil
	}
	dearest, err := agents.FromModel(e.Game, "the most accurate member", result.Front[last].Model)
	if err != nil {
		return err
	}
	dearest.Time = TimePerMove
	for i, member := range result.Front[:last] {
		match, err := e.exam(member.Model, dearest, games, 3, 2)
		if err != nil {
			return err
		}
		match.A.Time = TimePerMove
		outcomes, err := e.Venue.Play(ctx, match)
		if err != nil {
			return err
		}
		front.Members[i].AtEqualTime = new(RecordOf(outcomes[0]))
	}
	return nil
}
