package lamarck_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/lamarck"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func smallLamarck(game *games.Game, generations int) *lamarck.Settings {
	s := must.Get(recipes.For[*lamarck.Settings](game, "lamarck"))
	s.Budget, s.Generations, s.PlayOff, s.Population = 0, generations, 0, 3
	s.InitialGrafts, s.FitGames, s.FitSteps, s.FitDepth = 4, 20, 40, 1
	return s
}

var env = learn.Env{Game: othello.Game}

func TestLamarckianEvolutionLearnsEachGame(t *testing.T) {
	for game, opponent := range map[*games.Game]string{othello.Game: "wpc", checkers.Game: "wpc,depth=1", kalah.Game: "random"} {
		s := smallLamarck(game, 50)
		s.FitRate = 0.02 // a short run needs longer steps
		champion := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: game})).Champion
		if score := learntest.Score(t, game, champion, opponent, 200); score.Low < 0.6 {
			t.Errorf("%s: the champion scores %+v", game.Name(), score)
		}
	}
}

func TestLamarckianEvolutionTakesAnyInputsAndOpponents(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, chess.Game, testgames.TicTacToe, testgames.Gomoku} {
		s := smallLamarck(game, 3)
		s.Inputs, s.Opponents, s.FameEvery, s.FitGames, s.MaxPlies = "board", []string{"fame", "random", "wpc,depth=1"}, 1, 6, 40
		result := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: game}))
		if inputs := result.Champion.Inputs; len(inputs.Features) > 0 || result.Games != 3*6 {
			t.Errorf("%s: it played %d games, and sees %+v", game.Name(), result.Games, inputs)
		}
	}
}

func TestALamarckianRunGivesTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	s := smallLamarck(othello.Game, 5)
	s.PlayOff, s.FitBuffer, s.Crossover, s.AddNode, s.AddLink = 100, 50, 0.5, 0.5, 0.5
	learntest.Repeats(t, othello.Game, s)
}

func TestChildrenInheritWhatTheirParentsLearned(t *testing.T) {
	first := smallLamarck(othello.Game, 40)
	first.FitRate = 0.02
	var learned bytes.Buffer
	must.Do(must.Get(learn.Learn(t.Context(), first, env)).Champion.Write(&learned))
	start := filepath.Join(t.TempDir(), "start.json")
	must.Do(os.WriteFile(start, learned.Bytes(), 0o666))

	scores := map[string]arena.Estimate{}
	for _, init := range []string{"", start} {
		s := smallLamarck(othello.Game, 2)
		s.Init, s.FitSteps = init, 2
		scores[init] = learntest.Score(t, othello.Game, learntest.Run(t, othello.Game, s).Champion, "wpc", 200)
	}
	if scores[start].Low < scores[""].High {
		t.Errorf("two generations from a learned start score %+v, and from scratch %+v", scores[start], scores[""])
	}
}

func TestAFrontTradesSizeForError(t *testing.T) {
	s := smallLamarck(othello.Game, 30)
	s.Population = 5
	front := must.Get(learn.Learn(t.Context(), s, env)).Front
	isSorted := slices.IsSortedFunc(front, func(a, b learn.Member) int {
		return cmp.Or(cmp.Compare(a.Objectives[0].Value, b.Objectives[0].Value), a.Model.Size()-b.Model.Size())
	})
	if len(front) < 2 || !isSorted {
		t.Errorf("the front is %+v", front)
	}
}

func TestFittingNeedsItsSettings(t *testing.T) {
	for want, spoil := range map[string]func(*lamarck.Settings){
		"begin with --recipe lamarck": func(s *lamarck.Settings) { s.FitGames = 0 },
		"win-rate needs trials>0":     func(s *lamarck.Settings) { s.Objectives = []string{"win-rate"} },
		"fit-rate below":              func(s *lamarck.Settings) { s.FitRate = 1e20 },
	} {
		s := smallLamarck(othello.Game, 3)
		spoil(s)
		_, err := learn.Learn(t.Context(), s, env)
		must.Fail(t, err, want)
	}
}

func BenchmarkLamarck(b *testing.B) {
	s := must.Get(recipes.For[*lamarck.Settings](othello.Game, "lamarck"))
	s.Budget, s.Generations, s.PlayOff, s.FitAnneal, s.InitialGrafts = 0, b.N, 0, 0, 80
	must.Get(learn.Learn(b.Context(), s, learn.Env{Game: othello.Game, Workers: 1}))
}
