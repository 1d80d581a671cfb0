package evolve_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

func smallLamarck(game *games.Game, generations int) *evolve.Settings {
	s := must.Get(recipes.Evolve(game, "lamarck"))
	s.Budget, s.Generations, s.PlayOff, s.Population = 0, generations, 0, 3
	s.InitialGrafts, s.FitGames, s.FitSteps, s.FitDepth = 4, 20, 40, 1
	return s
}

func scoreAgainst(t *testing.T, game *games.Game, model *models.Model, opponent string) arena.Estimate {
	match := arena.Match{
		A:        must.Get(agents.FromModel(game, "", model)),
		B:        must.Get(env.Agents.Load(game, opponent, search.Options{})),
		Openings: arena.RandomOpenings(4).HeldOut(),
		Games:    200,
	}
	return must.Get(arena.New(game, 0).Play(t.Context(), match))[0].Score()
}

func TestLamarckianEvolutionLearnsEachGame(t *testing.T) {
	for game, opponent := range map[*games.Game]string{othello.Game: "wpc", checkers.Game: "wpc,depth=1", kalah.Game: "random"} {
		s := smallLamarck(game, 50)
		s.FitRate = 0.02 // a short run needs longer steps
		champion := must.Get(s.Run(t.Context(), learn.Env{Game: game})).Champion
		if score := scoreAgainst(t, game, champion, opponent); score.Low < 0.6 {
			t.Errorf("%s: the champion scores %+v", game.Name(), score)
		}
	}
}

func TestLamarckianEvolutionTakesAnyInputsAndOpponents(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, chess.Game, testgames.TicTacToe, testgames.Gomoku} {
		s := smallLamarck(game, 3)
		s.Inputs, s.Opponents, s.FameEvery, s.FitGames, s.MaxPlies = "board", []string{"fame", "random", "wpc,depth=1"}, 1, 6, 40
		result := must.Get(s.Run(t.Context(), learn.Env{Game: game}))
		if inputs := result.Champion.Inputs; len(inputs.Features) > 0 || result.Games != 3*6 {
			t.Errorf("%s: it played %d games, and sees %+v", game.Name(), result.Games, inputs)
		}
	}
}

func TestALamarckianRunGivesTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	s := smallLamarck(othello.Game, 5)
	s.PlayOff, s.FitBuffer, s.Crossover, s.AddNode, s.AddLink = 100, 50, 0.5, 0.5, 0.5
	files := func(env learn.Env) []byte {
		var all bytes.Buffer
		result := must.Get(s.Run(t.Context(), env))
		must.Do(result.Champion.Write(&all))
		for _, member := range result.Front {
			must.Do(member.Model.Write(&all))
		}
		return all.Bytes()
	}
	var checkpoints [][]byte
	want := files(learn.Env{Game: othello.Game, Workers: 1, Report: func(p learn.Progress) error {
		checkpoints = append(checkpoints, must.Get(p.Checkpoint()))
		return nil
	}})
	for i, checkpoint := range append(checkpoints, nil) {
		if !bytes.Equal(files(learn.Env{Game: othello.Game, Workers: 3, Resume: checkpoint}), want) {
			t.Errorf("checkpoint %d led to other agents", i)
		}
	}
}

func TestChildrenInheritWhatTheirParentsLearned(t *testing.T) {
	first := smallLamarck(othello.Game, 40)
	first.FitRate = 0.02
	var learned bytes.Buffer
	must.Do(must.Get(first.Run(t.Context(), env)).Champion.Write(&learned))
	start := filepath.Join(t.TempDir(), "start.json")
	must.Do(os.WriteFile(start, learned.Bytes(), 0o666))

	scores := map[string]arena.Estimate{}
	for _, init := range []string{"", start} {
		s := smallLamarck(othello.Game, 2)
		s.Init, s.FitSteps = init, 2
		scores[init] = scoreAgainst(t, othello.Game, must.Get(s.Run(t.Context(), env)).Champion, "wpc")
	}
	if scores[start].Low < scores[""].High {
		t.Errorf("two generations from a learned start score %+v, and from scratch %+v", scores[start], scores[""])
	}
}

func TestAFrontTradesSizeForError(t *testing.T) {
	s := smallLamarck(othello.Game, 30)
	s.Population = 5
	front := must.Get(s.Run(t.Context(), env)).Front
	isSorted := slices.IsSortedFunc(front, func(a, b learn.Member) int {
		return cmp.Or(cmp.Compare(a.Objectives[0].Value, b.Objectives[0].Value), a.Model.Size()-b.Model.Size())
	})
	if len(front) < 2 || !isSorted {
		t.Errorf("the front is %+v", front)
	}
}

func TestFittingNeedsItsSettings(t *testing.T) {
	for want, spoil := range map[string]func(*evolve.Settings){
		"begin with --recipe lamarck": func(s *evolve.Settings) { s.FitGames = 0 },
		"set trials or fit-steps":     func(s *evolve.Settings) { s.FitSteps = 0 },
		"needs fit-steps>0":           func(s *evolve.Settings) { s.FitSteps, s.Trials = 0, 2 },
		"win-rate needs trials>0":     func(s *evolve.Settings) { s.Objectives = []string{"win-rate"} },
		"fit-rate below":              func(s *evolve.Settings) { s.FitRate = 1e20 },
	} {
		s := smallLamarck(othello.Game, 3)
		spoil(s)
		_, err := s.Run(t.Context(), env)
		must.Fail(t, err, want)
	}
}
