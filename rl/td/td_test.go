package td_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl/td"
)

func smallPatterns(game *games.Game, rounds int) *td.Settings {
	s := must.Get(recipes.For[*td.Settings](game, recipes.Default))
	s.Budget, s.Rounds, s.RoundGames, s.TupleCells, s.Width = 0, rounds, 50, 4, 16
	return s
}

func TestAPatternNetworkLearnsEachGame(t *testing.T) {
	for game, opponent := range map[*games.Game]string{othello.Game: "wpc", checkers.Game: "wpc,depth=1", testgames.Gomoku: "random"} {
		champion := learntest.Run(t, game, smallPatterns(game, 30)).Champion
		if score := learntest.Score(t, game, champion, opponent, 200); score.Low < 0.7 {
			t.Errorf("%s: the champion scores %+v", game.Name(), score)
		}
	}
}

func TestAPatternNetworkHasTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	s := smallPatterns(othello.Game, 4)
	s.Symmetric, s.DeepAfter, s.Lag = true, 100, true
	learntest.Repeats(t, othello.Game, s)
}

func TestARoundThatIsStoppedLeavesTheLastOneToBeSaved(t *testing.T) {
	s := smallPatterns(othello.Game, 3)
	s.Lag = true
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last learn.Progress
	_, err := learn.Learn(ctx, s, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
		last = p
		stop()
		return nil
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("it ended with %v", err)
	}
	resumed := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, Resume: must.Get(last.Checkpoint())}))
	if whole := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game})); !reflect.DeepEqual(resumed, whole) {
		t.Error("it went on to another champion")
	}
}

func TestAWidthThatVectorCodeCannotTakeIsRefused(t *testing.T) {
	s := smallPatterns(othello.Game, 1)
	s.Width = 20
	_, err := learn.Learn(t.Context(), s, learn.Env{Game: othello.Game})
	must.Fail(t, err, "multiple of 16")
}

// BenchmarkPatterns times rounds of the strong recipe at one ply.
func BenchmarkPatterns(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers, "-workers"), func(b *testing.B) {
			s := must.Get(recipes.For[*td.Settings](othello.Game, "strong"))
			s.Budget, s.Rounds, s.DeepAfter = 0, b.N, 0
			must.Get(learn.Learn(b.Context(), s, learn.Env{Game: othello.Game, Workers: workers}))
			b.ReportMetric(float64(b.N*s.RoundGames)/b.Elapsed().Seconds(), "games/s")
		})
	}
}
