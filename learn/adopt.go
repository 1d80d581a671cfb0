package learn

import "github.com/spar/spar/models"

// Adopt makes the settings describe what a model sees and how deep it searches, so that a run can start from it.
func (s *Settings) Adopt(m *models.Model) {
	in := m.Inputs
	s.Depth = m.Depth
	s.Symmetric = in.Symmetric
	switch {
	case in.Board == models.NoBoard:
		s.Inputs = "features"
	case len(in.Features) == 0:
		s.Inputs, s.Encoding = "board", string(in.Board)
	default:
		s.Inputs, s.Encoding = "both", string(in.Board)
	}
}
