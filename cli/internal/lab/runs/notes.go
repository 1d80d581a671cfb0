package runs

import (
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/report"
)

// Decline is two points of a learning curve, of which the later is clearly the lower.
type Decline struct {
	PeakGames int     `json:"peak_games"`
	PeakScore float64 `json:"peak_score"`
	LastScore float64 `json:"last_score"`
}

// declineOf returns how far a run's leader has fallen from its peak, or nil if their intervals overlap.
// Luck parts two 95% intervals less than once in 300 times, so few curves of 20 points seem to fall.
func declineOf(rows []Row) *Decline {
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

// Notes says what went otherwise than a run's user would expect.
func (s *Summary) Notes(info Info) (notes []string) {
	const tolerance = 1.1 // a run can only come near its time
	if limit := info.Timed["time"]; limit > 0 && info.CPUSeconds > tolerance*limit {
		notes = append(notes, fmt.Sprintf("The run took %.2f s, past its limit of %g s, since it stops only after a whole generation or round. "+
			"Smaller ones keep nearer to the time.", info.CPUSeconds, limit))
	}
	if d := s.Decline; d != nil {
		notes = append(notes, fmt.Sprintf("The run got worse: its leader scored %.2f after %s games, and %.2f in the end. "+
			"Other settings are likelier to help than more games.", d.PeakScore, report.Count(d.PeakGames), d.LastScore))
	}
	if s.KeptInit {
		notes = append(notes, "The champion is the agent that the run started from: no new model clearly beat it in the play-off.")
	}
	return notes
}
