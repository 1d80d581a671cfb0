package dqn_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl/dqn"
)

func Example() {
	settings, err := recipes.Train(checkers.Game, recipes.Default)
	if err != nil {
		log.Fatal(err)
	}
	settings.Budget = 100
	result, err := settings.Run(context.Background(), learn.Env{Game: checkers.Game})
	fmt.Println(result.Games, result.Champion.MLP.Hidden(), err)
	// Output: 90 [64 16] <nil>
}

var env = learn.Env{Game: checkers.Game}

func small(recipe string, rounds int) *dqn.Settings {
	s := must.Get(recipes.For[*dqn.Settings](checkers.Game, recipe))
	s.Budget, s.Rounds, s.RoundGames, s.Depth, s.Inputs = 0, rounds, min(s.RoundGames, 20), 1, "board"
	s.Hidden, s.Epochs = []int{16}, min(s.Epochs, 4)
	return s
}

func TestEachWayOfLearningBeatsRandom(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for some seconds")
	}
	for name, test := range map[string]struct {
		settings *dqn.Settings
		least    float64
	}{
		"default": {small(recipes.Default, 100), 0.85}, "pure": {small("garcia-pure", 150), 0.75},
	} {
		champion := learntest.Run(t, checkers.Game, test.settings).Champion
		if score := learntest.Score(t, checkers.Game, champion, "random", 600); score.Low < test.least {
			t.Errorf("%s: the champion scores %+v", name, score)
		}
	}
}

func TestTheChampionIsTheSameOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	tuples := small(recipes.Default, 3)
	tuples.Model, tuples.TupleCells, tuples.Lambda = "ntuple", 3, 0.5
	for _, s := range []*dqn.Settings{small(recipes.Default, 5), tuples} {
		s.Buffer = min(s.Buffer, 50)
		learntest.Repeats(t, checkers.Game, s)
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*dqn.Settings){
		"never end":              func(s *dqn.Settings) { s.Rounds = 0 },
		"at least one game":      func(s *dqn.Settings) { s.RoundGames = 0 },
		"set output=linear":      func(s *dqn.Settings) { s.Reward = 10 },
		"model mlp: its network": func(s *dqn.Settings) { s.Hidden = []int{4096, 4096} },
	} {
		s := small(recipes.Default, 3)
		spoil(s)
		_, err := learn.Learn(t.Context(), s, env)
		must.Fail(t, err, want)
	}
	_, err := learn.Learn(t.Context(), small(recipes.Default, 3), learn.Env{Game: checkers.Game, Resume: []byte("junk")})
	must.Fail(t, err, "damaged")
}
