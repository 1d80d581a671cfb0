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

// CurvePoint returns the score against the yardstick of the leader of the last of some rows, or nil if the games that are
// planned for the run can spare too few. Against a dear yardstick, few points share the games of all.
func (e Examiner) CurvePoint(ctx context.Context, leader *models.Model, yardstick *agents.Agent, rows []Row, planned int) (*arena.Estimate, error) {
	const least, most, fewestPoints = 20, 400, 2
	share := e.thinned(planned, examThinning) / 5
	all := e.examGamesAgainst(yardstick, share, e.spareGames(yardstick, least*CurvePoints), most*CurvePoints)
	games := e.examGamesAgainst(yardstick, share/CurvePoints, least, most)
	row := rows[len(rows)-1]
	if 2*all < games*CurvePoints && planned > 0 {
		games = min(games, FewestToPlot)
		points := max(all/games, fewestPoints)
		earlier := 0
		if len(rows) > 1 {
			earlier = rows[len(rows)-2].Games
		}
		if row.Step > 0 && row.Games*points/planned == earlier*points/planned {
			return nil, nil
		}
	}
	match, err := e.exam(leader, yardstick, games, 0, uint64(row.Step))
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
