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

func TestAWrongRequestIsRefusedByName(t *testing.T) {
	for want, request := range map[string]Request{
		"needs two entrants":     {Entrants: []string{"evolve"}},
		"named twice":            {Entrants: []string{"evolve", "evolve"}},
		"suits several learners": {Entrants: []string{"strong", "evolve"}},
		"varied twice":           {Vary: []string{"trials=2,4", "trials=6,8"}},
		"needs islands>1":        {Vary: []string{"migrants=1,2"}},
	} {
		_, err := request.Check(t.Context(), tools)
		must.Fail(t, err, want)
	}
}
