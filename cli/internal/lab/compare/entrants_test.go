package compare

import (
	"slices"
	"testing"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

var tools = study.Tools{Env: learn.Env{Game: othello.Game}, Learners: recipes.BuiltIn()}

func TestEntrantsAreNamedAfterWhatTellsThemApart(t *testing.T) {
	for _, test := range []struct{ entrants, vary, want []string }{
		{want: []string{"evolve", "train"}},
		{entrants: []string{"johnson", "train:default"}, want: []string{"johnson", "train:default"}},
		{vary: []string{"trials=2,4"}, want: []string{"trials=2", "trials=4"}},
		{vary: []string{"model=mlp,linear", "hidden=[2],[3,4]"}, want: []string{"model=mlp hidden=[2]", "model=mlp hidden=[3,4]", "model=linear"}},
		{entrants: []string{"evolve", "train"}, vary: []string{"trials=2,4"}, want: []string{"evolve trials=2", "evolve trials=4", "train"}},
		{entrants: []string{"evolve"}, vary: []string{"opponents=[wpc,fame],[wpc,depth=1],[random]"},
			want: []string{"opponents=[wpc,fame]", "opponents=[wpc,depth=1]", "opponents=[random]"}},
		{entrants: []string{"evolve"}, vary: []string{"objectives=[score],[score,size]"}, want: []string{"objectives=[score]", "objectives=[score,size]"}},
		{entrants: []string{"a=evolve,trials=6", "b=evolve", "wpc"}, vary: []string{"trials=2,4"}, want: []string{"a", "b trials=2", "b trials=4", "wpc"}},
		{entrants: []string{"NEAT, plain=evolve", "evolve, trials=2", "td", "mcts,nodes=9", "wpc,depth=3,name=deep"},
			want: []string{"NEAT, plain", "evolve, trials=2", "td", "mcts,nodes=9", "deep"}},
		{entrants: []string{"evolve,migrants=1"}, vary: []string{"islands=1,2"}, want: []string{"islands=1", "islands=2"}},
	} {
		setup := must.Get(Request{Entrants: test.entrants, Vary: test.vary, Seeds: 2}.Check(t.Context(), tools))
		if !slices.Equal(setup.Plan.Entrants, test.want) {
			t.Errorf("got %q, want %q", setup.Plan.Entrants, test.want)
		}
	}
}

func TestEntrantsGetOneTaskAndTheTestTakesItsLimits(t *testing.T) {
	typed := config.Source{Layer: settings.Layer{"max-plies": 40, "budget": 10_000}}
	setup := must.Get(Request{Entrants: []string{"johnson", "league"}, Shared: []config.Source{typed}, Seeds: 2}.Check(t.Context(), tools))
	lists := [][]settings.Setting{settings.Of(setup.configs[0].Settings).List(), settings.Of(setup.configs[1].Settings).List()}
	if differ := unequal(lists); len(differ) > 0 || setup.Plan.MaxPlies != 40 || setup.Plan.Games != 400 {
		t.Errorf("they differ in %v, with the plan %+v", differ, setup.Plan)
	}
}

func TestAnEntrantsOwnSettingsWinOverAllOthers(t *testing.T) {
	typed := config.Source{Layer: settings.Layer{"depth": 1}}
	entrants := []string{"johnson,depth=3,inputs=features,opponents=random,wpc,yardstick=[wpc,depth=4]", "league"}
	setup := must.Get(Request{Entrants: entrants, Shared: []config.Source{typed}, Seeds: 2}.Check(t.Context(), tools))
	own, other := setup.configs[0].Settings.Shared(), setup.configs[1].Settings.Shared()
	if own.Depth != 3 || own.Inputs != "features" || !slices.Equal(own.Opponents, []string{"random", "wpc"}) || own.Yardstick != "wpc,depth=4" {
		t.Errorf("it has %+v", own)
	}
	if other.Depth != 1 || other.Inputs == "features" {
		t.Errorf("the other has %+v", other)
	}
}

func TestAWrongRequestIsRefusedByName(t *testing.T) {
	for want, request := range map[string]Request{
		"needs two entrants":     {Entrants: []string{"evolve"}},
		"named twice":            {Entrants: []string{"evolve", "evolve"}},
		"suits several learners": {Entrants: []string{"strong", "evolve"}},
		"varied twice":           {Vary: []string{"trials=2,4", "trials=6,8"}},
		"needs islands>1":        {Vary: []string{"migrants=1,2"}},
		"evolve,migrants=1: migrants has no effect": {Entrants: []string{"evolve,migrants=1", "train"}},
		`did you mean "trials"`:                     {Entrants: []string{"evolve,trails=2", "train"}},
		"goes in brackets":                          {Entrants: []string{"evolve,opponents=mcts,nodes=9", "train"}},
		"gives trials twice":                        {Entrants: []string{"evolve,trials=2,trials=4", "train"}},
		"written as KEY=VALUE":                      {Entrants: []string{"evolve,trials", "train"}},
		"the same seeds":                            {Entrants: []string{"evolve,seed=2", "train"}},
		"a value of its own":                        {Entrants: []string{"evolve,trials=6", "train"}, Vary: []string{"trials=2,4"}},
		"an entrant that learns":                    {Entrants: []string{"wpc", "founders:train"}},
		"has no founders":                           {Entrants: []string{"train", "founders:wpc"}},
		"another agent named wpc":                   {Entrants: []string{"train", "wpc=mcts"}},
	} {
		_, err := request.Check(t.Context(), tools)
		must.Fail(t, err, want)
	}
}
