package cmaes_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/spar/spar/evolve/cmaes"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func defaults() *cmaes.Settings {
	return must.Get(recipes.For[*cmaes.Settings](othello.Game, recipes.Default))
}

func Example() {
	settings := defaults()
	settings.Budget = 1000
	result, err := learn.Learn(context.Background(), settings, learn.Env{Game: othello.Game})
	fmt.Println(result.Games, "games,", result.Champion.Size(), "weights", err)
	// Output: 1000 games, 33 weights <nil>
}

func TestItLearnsToBeatTheCounter(t *testing.T) {
	settings := defaults()
	settings.Budget = 10_000
	champion := learntest.Run(t, othello.Game, settings).Champion
	if score := learntest.Score(t, othello.Game, champion, "wpc", 400); score.Low < 0.75 {
		t.Errorf("it scores %+v", score)
	}
}

func TestARunResumesToTheSameWeights(t *testing.T) {
	for _, hidden := range [][]int{nil, {3}} { // a full covariance, and a diagonal one
		settings := defaults()
		settings.Generations, settings.Population, settings.Trials, settings.Depth, settings.Hidden = 5, 6, 2, 1, hidden
		learntest.Repeats(t, othello.Game, settings)
	}
}

func TestANetworkTooLargeForItsCovarianceIsRefused(t *testing.T) {
	settings := defaults()
	settings.Hidden, settings.Covariance = []int{64}, "full"
	_, err := learn.Learn(t.Context(), settings, learn.Env{Game: othello.Game})
	must.Fail(t, err, "covariance=diagonal")
}
