package cmaes_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cmaes"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/search"
)

func Example() {
	settings := cmaes.Defaults()
	settings.Budget = 1000
	result, err := learn.Learn(context.Background(), settings, learn.Env{Game: othello.Game})
	fmt.Println(result.Games, "games,", result.Champion.Size(), "weights", err)
	// Output: 1000 games, 33 weights <nil>
}

func TestItLearnsToBeatTheCounter(t *testing.T) {
	settings := cmaes.Defaults()
	settings.Budget = 10_000
	result := must.Get(learn.Learn(t.Context(), settings, learn.Env{Game: othello.Game}))
	match := arena.Match{
		A: must.Get(agents.FromModel(othello.Game, "champion", result.Champion)), B: must.Get(agents.Catalog{}.Load(othello.Game, "wpc", search.Options{})),
		Openings: arena.RandomOpenings(8).HeldOut(), Games: 400,
	}
	if score := must.Get(arena.New(othello.Game, 0).Play(t.Context(), match))[0].Score(); score.Low < 0.75 {
		t.Errorf("it scores %+v", score)
	}
}

func TestARunResumesToTheSameWeights(t *testing.T) {
	for _, hidden := range [][]int{nil, {3}} { // a full covariance, and a diagonal one
		settings := cmaes.Defaults()
		settings.Generations, settings.Population, settings.Trials, settings.Depth, settings.Hidden = 5, 6, 2, 1, hidden
		whole := must.Get(learn.Learn(t.Context(), settings, learn.Env{Game: othello.Game, Workers: 1}))
		env := learn.Env{Game: othello.Game, Workers: 3}
		_, err := learn.Learn(t.Context(), settings, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
			if env.Resume = must.Get(p.Checkpoint()); p.Step == 3 {
				return errors.New("stopped")
			}
			return nil
		}})
		must.Fail(t, err, "stopped")
		if resumed := must.Get(learn.Learn(t.Context(), settings, env)); !slices.Equal(resumed.Champion.Weights(), whole.Champion.Weights()) {
			t.Errorf("with hidden layers %v, a resumed run has other weights", hidden)
		}
	}
}

func TestANetworkTooLargeForItsCovarianceIsRefused(t *testing.T) {
	settings := cmaes.Defaults()
	settings.Hidden, settings.Covariance = []int{64}, "full"
	_, err := learn.Learn(t.Context(), settings, learn.Env{Game: othello.Game})
	must.Fail(t, err, "covariance=diagonal")
}
