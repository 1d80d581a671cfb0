package teacher

import (
	"testing"

	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func small(recipe string, rounds int) *Settings {
	s := must.Get(recipes.Among[*Settings](Learners(), checkers.Game, recipe))
	s.Rounds, s.RoundGames, s.Hidden, s.Epochs = rounds, min(s.RoundGames, 20), []int{16}, 4
	s.TeacherStates, s.TeacherEpochs = 4000, 3
	return s
}

func TestTheTeacherTeachesBothNetworksMoreThanTheMajority(t *testing.T) {
	s := small("garcia-board", 0)
	s.TeacherStates, s.TeacherEpochs, s.LearningRate, s.Hidden = 30_000, 10, 0.003, []int{64, 32}
	must.Get(learn.Learn(t.Context(), s, learn.Env{Game: checkers.Game, Report: func(p learn.Progress) error {
		if accuracy, majority := p.Metrics[2].Value, p.Metrics[3].Value; p.Step%s.TeacherEpochs == 0 && 1-accuracy > (1-majority)*0.7 {
			t.Errorf("step %d: the accuracy is %v, and the majority %v", p.Step, accuracy, majority)
		}
		return nil
	}}))
}

func TestTheChampionIsTheSameOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	learntest.Repeats(t, checkers.Game, small("garcia-reinforced", 2))
}

func TestABadLabelIsRefusedByName(t *testing.T) {
	for want, weights := range map[string][]float64{"but 0 teacher-weights": nil, `did you mean "kings"`: {1}} {
		s := small("garcia-board", 0)
		s.TeacherFeatures, s.TeacherWeights = []string{"king"}, weights
		_, err := learn.Learn(t.Context(), s, learn.Env{Game: checkers.Game})
		must.Fail(t, err, want)
	}
}
