package rl_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl"
)

func ExampleSettings_Run() {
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

func small(recipe string, rounds int) *rl.Settings {
	s := must.Get(recipes.Train(checkers.Game, recipe))
	s.Budget, s.Rounds, s.RoundGames, s.Depth, s.Inputs = 0, rounds, min(s.RoundGames, 20), 1, "board"
	s.Hidden, s.Epochs, s.TeacherStates, s.TeacherEpochs = []int{16}, min(s.Epochs, 4), 4000, 3
	return s
}

func TestEachWayOfLearningBeatsRandom(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for some seconds")
	}
	for name, test := range map[string]struct {
		settings *rl.Settings
		least    float64
	}{
		"default": {small(recipes.Default, 100), 0.85}, "pure": {small("garcia-pure", 150), 0.75},
	} {
		champion := must.Get(agents.FromModel(checkers.Game, "", must.Get(test.settings.Run(t.Context(), env)).Champion))
		match := arena.Match{A: champion, B: &agents.Agent{Player: opponents.Random}, Openings: arena.RandomOpenings(4).HeldOut(), Games: 600}
		if score := must.Get(arena.New(checkers.Game, 0).Play(t.Context(), match))[0].Score(); score.Low < test.least {
			t.Errorf("%s: the champion scores %+v", name, score)
		}
	}
}

func TestTheTeacherTeachesBothNetworksMoreThanTheMajority(t *testing.T) {
	s := small("garcia-board", 0)
	s.TeacherStates, s.TeacherEpochs, s.LearningRate, s.Hidden = 30_000, 10, 0.003, []int{64, 32}
	must.Get(s.Run(t.Context(), learn.Env{Game: checkers.Game, Report: func(p learn.Progress) error {
		if accuracy, majority := p.Metrics[2].Value, p.Metrics[3].Value; p.Step%s.TeacherEpochs == 0 && 1-accuracy > (1-majority)*0.7 {
			t.Errorf("step %d: the accuracy is %v, and the majority %v", p.Step, accuracy, majority)
		}
		return nil
	}}))
}

func TestTheChampionIsTheSameOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	tuples := small(recipes.Default, 3)
	tuples.Model, tuples.TupleCells, tuples.Lambda = "ntuple", 3, 0.5
	for _, s := range []*rl.Settings{small(recipes.Default, 5), small("garcia-reinforced", 2), tuples} {
		s.Buffer = min(s.Buffer, 50)
		checkSameChampion(t, checkers.Game, s)
	}
}

func checkSameChampion(t *testing.T, game *games.Game, s *rl.Settings) {
	champion := func(env learn.Env) []byte {
		var file bytes.Buffer
		must.Do(must.Get(s.Run(t.Context(), env)).Champion.Write(&file))
		return file.Bytes()
	}
	var checkpoints [][]byte
	want := champion(learn.Env{Game: game, Workers: 1, Report: func(p learn.Progress) error {
		checkpoints = append(checkpoints, must.Get(p.Checkpoint()))
		return nil
	}})
	for i, checkpoint := range checkpoints {
		if !bytes.Equal(champion(learn.Env{Game: game, Workers: 3, Resume: checkpoint}), want) {
			t.Errorf("checkpoint %d of %d led to another champion", i+1, len(checkpoints))
		}
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*rl.Settings){
		"never end":              func(s *rl.Settings) { s.Rounds = 0 },
		"round-games must be":    func(s *rl.Settings) { s.RoundGames = 0 },
		"set output=linear":      func(s *rl.Settings) { s.Reward = 10 },
		"model mlp: its network": func(s *rl.Settings) { s.Hidden = []int{4096, 4096} },
		"multiple of 16":         func(s *rl.Settings) { s.Model, s.Width = "pattern", 20 },
		"but 0 teacher-weights":  func(s *rl.Settings) { s.TeacherFeatures = []string{"men"} },
		`did you mean "kings"`:   func(s *rl.Settings) { s.TeacherFeatures, s.TeacherWeights = []string{"king"}, []float64{1} },
	} {
		s := small(recipes.Default, 3)
		spoil(s)
		_, err := s.Run(t.Context(), env)
		must.Fail(t, err, want)
	}
	_, err := small(recipes.Default, 3).Run(t.Context(), learn.Env{Game: checkers.Game, Resume: []byte("junk")})
	must.Fail(t, err, "damaged")
}
