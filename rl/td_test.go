package rl_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl"
	"github.com/spar/spar/search"
)

func smallPatterns(game *games.Game, rounds int) *rl.Settings {
	s := must.Get(recipes.Train(game, recipes.Default))
	s.Model, s.Budget, s.Rounds, s.RoundGames, s.TupleCells, s.Width = "pattern", 0, rounds, 50, 4, 16
	return s
}

func TestAPatternNetworkLearnsEachGame(t *testing.T) {
	for game, opponent := range map[*games.Game]string{othello.Game: "wpc", checkers.Game: "wpc,depth=1", testgames.Gomoku: "random"} {
		champion := must.Get(smallPatterns(game, 30).Run(t.Context(), learn.Env{Game: game})).Champion
		match := arena.Match{
			A:        must.Get(agents.FromModel(game, "", champion)),
			B:        must.Get(env.Agents.Load(game, opponent, search.Options{})),
			Openings: arena.RandomOpenings(4).HeldOut(),
			Games:    200,
		}
		if score := must.Get(arena.New(game, 0).Play(t.Context(), match))[0].Score(); score.Low < 0.7 {
			t.Errorf("%s: the champion scores %+v", game.Name(), score)
		}
	}
}

func TestAPatternNetworkHasTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	s := smallPatterns(othello.Game, 4)
	s.Symmetric, s.DeepAfter = true, 100
	checkSameChampion(t, othello.Game, s)
}

func TestARoundThatIsStoppedLeavesTheLastOneToBeSaved(t *testing.T) {
	s := smallPatterns(othello.Game, 3)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last learn.Progress
	_, err := s.Run(ctx, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
		last = p
		stop()
		return nil
	}})
	if _, isIntact := errors.AsType[learn.StoppedInPlay](err); !isIntact {
		t.Fatalf("it ended with %v", err)
	}
	resumed := must.Get(s.Run(t.Context(), learn.Env{Game: othello.Game, Resume: must.Get(last.Checkpoint())}))
	if whole := must.Get(s.Run(t.Context(), learn.Env{Game: othello.Game})); !reflect.DeepEqual(resumed, whole) {
		t.Error("it went on to another champion")
	}
}

// BenchmarkPatterns times rounds of the strong recipe at one ply.
func BenchmarkPatterns(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers, "-workers"), func(b *testing.B) {
			s := must.Get(recipes.Train(othello.Game, "strong"))
			s.Budget, s.Rounds, s.DeepAfter = 0, b.N, 0
			must.Get(s.Run(b.Context(), learn.Env{Game: othello.Game, Workers: workers}))
			b.ReportMetric(float64(b.N*s.RoundGames)/b.Elapsed().Seconds(), "games/s")
		})
	}
}
