package migrate

import "github.com/spar/spar/cli/internal/lab/measure"

// Summary withdraws what the summary of a run of format 1 or 2 may claim falsely: a rating, whose interval
// was too narrow, and the word for its test's random openings.
func Summary(s *measure.Summary, openings string) {
	if s == nil {
		return
	}
	s.Rating = nil
	for _, figures := range [][]measure.Figure{s.HeldOut[1:], s.Profile} {
		for i := range figures {
			figures[i].Openings = openings
		}
	}
}
