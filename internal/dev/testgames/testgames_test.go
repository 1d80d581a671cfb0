package testgames_test

import (
	"reflect"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/gametest"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

var (
	all = []*games.Game{testgames.TicTacToe, kalah.Game, testgames.Gomoku}
	rng = &agents.Agent{Player: opponents.Random}
)

func TestEachKeepsThePromisesOfAGame(t *testing.T) {
	for _, game := range all {
		if report := must.Get(gametest.Check(t.Context(), game, 10, 1)); len(report.Notes) > 0 {
			t.Errorf("%s: %q", game.Name(), report.Notes)
		}
	}
}

func TestTicTacToeHasItsKnownCountsAndIsADraw(t *testing.T) {
	c, positions, ends := testgames.TicTacToe.NewCursor(), map[testgames.Noughts]bool{}, 0
	var walk func()
	walk = func() {
		p, _ := games.PositionOf[testgames.Noughts](c.Here().At(0))
		positions[p] = true
		if len(c.Moves()) == 0 {
			ends++
		}
		for _, m := range c.Moves() {
			c.Push(m)
			walk()
			c.Pop()
		}
	}
	walk()
	if len(positions) != 5478 || ends != 255168 {
		t.Errorf("it has %d positions and %d games", len(positions), ends)
	}
	biased := search.EvaluatorFunc(func(games.View) float32 { return 1 }) // only a real draw scores 0
	for _, line := range must.Get(search.New(biased, search.Options{Depth: 9}, 0).Analyze(t.Context(), c)).Lines {
		if line.Score != 0 {
			t.Errorf("got %+v", line)
		}
	}
}

func learned(t *testing.T, learner string, game *games.Game, budget int) *agents.Agent {
	method := must.Get(must.Get(recipes.BuiltIn().Find(learner)).Load(game, recipes.Default)).Algorithm
	layer := settings.Layer{"budget": budget, "depth": 1, "opponents": "random", "round-games": 50}
	layer["population"] = 20
	must.Do(settings.Of(method).Apply(settings.Of(method).Known(layer)))
	return must.Get(agents.FromModel(game, "", must.Get(learn.Learn(t.Context(), method, learn.Env{Game: game})).Champion))
}

// One ply of search takes a win that is on offer, which alone beats random. Learning must add to that.
func TestBothLearnersBeatRandomAtOnePly(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for some seconds")
	}
	blind := &agents.Agent{Evaluator: search.EvaluatorFunc(func(games.View) float32 { return 0 }), Options: search.Options{Depth: 1}}
	for _, game := range all {
		score := func(a *agents.Agent) arena.Estimate {
			return must.Get(arena.New(game, 0).Play(t.Context(), arena.Match{A: a, B: rng, Games: 4000}))[0].Score()
		}
		unlearned := score(blind)
		for learner, budget := range map[string]int{"evolve": 15_000, "train": 4000} {
			if got := score(learned(t, learner, game, budget)); got.Low <= max(unlearned.High, 0.5) {
				t.Errorf("%s on %s scores %+v, and no evaluator %+v", learner, game.Name(), got, unlearned)
			}
		}
	}
}

func TestOneModelPlaysAThousandGamesAtOnce(t *testing.T) {
	for _, learner := range recipes.BuiltIn().Names() {
		match := arena.Match{A: learned(t, learner, kalah.Game, 400), B: rng, Games: 1000}
		together := must.Get(arena.New(kalah.Game, 1000).Play(t.Context(), match))
		if !reflect.DeepEqual(together, must.Get(arena.New(kalah.Game, 1).Play(t.Context(), match))) {
			t.Errorf("%s: the games differ from those played in turn", learner)
		}
	}
}
