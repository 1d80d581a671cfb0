package measure

import (
	"context"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Row is what is known of one generation or round. Step 0 is the run before it has learned.
type Row struct {
	Step, Games int
	CPUSeconds  float64
	Tally       arena.Tally     // of its training games
	HeldOut     *arena.Estimate // the leader's score against the yardstick, at about 20 steps of a run
	Network     *Size           // of the leader, at the same steps
	LeaderSize  int
	Shapes      []learn.Shape
	Species     []learn.Species
	Values      []float64 // of the learner's own metrics
}

// CurvePoints is about how many steps of a run have their leader measured.
const CurvePoints = 20

// CurvePoint returns the score of a step's leader against the yardstick, or nil if the games that are
// planned for the run can spare too few.
func (e Examiner) CurvePoint(ctx context.Context, leader *models.Model, yardstick *agents.Agent, step, planned int) (*arena.Estimate, error) {
	games := e.examGamesAgainst(yardstick, planned/(5*CurvePoints), 20, 400)
	match, err := e.exam(leader, yardstick, games, 0, uint64(step))
	if err != nil || games < FewestToPlot {
		return nil, err
	}
	outcomes, err := e.Venue.Play(ctx, match)
	if err != nil {
		return nil, err
	}
	return new(outcomes[0].Score()), nil
}

// Decline is two points of a learning curve, of which the later is clearly the lower.
type Decline struct {
	PeakGames int     `json:"peak_games"`
	PeakScore float64 `json:"peak_score"`
	LastScore float64 `json:"last_score"`
}

// DeclineOf returns how far a run's leader has fallen from its peak, or nil if their intervals overlap.
// Luck parts two 95% intervals less than once in 300 times, so few curves of 20 points seem to fall.
func DeclineOf(rows []Row) *Decline {
	curve := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.HeldOut == nil })
	if len(curve) == 0 {
		return nil
	}
	last := curve[len(curve)-1]
	peak := last
	for _, row := range curve {
		if row.HeldOut.Low > peak.HeldOut.Low {
			peak = row
		}
	}
	if peak.HeldOut.Low <= last.HeldOut.High {
		return nil
	}
	return &Decline{PeakGames: peak.Games, PeakScore: peak.HeldOut.Value, LastScore: last.HeldOut.Value}
}
