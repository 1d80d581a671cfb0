package recipes_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// shortRuns are, for each learner, a short run and then variants of it, which between them switch
// every part on and off.
var shortRuns = map[string][]string{
	"evolve": {
		"generations=8 population=6 trials=4 depth=1 opponents=wpc,random add-node=0.5 add-link=0.1 graft=0 prune-node=0 " +
			"delete-link=0.03 toggle-link=0.01 incumbent=false graft-cells=0 graft-weight=0",
		"",
		"crossover=0 add-node=0 weight-bits=4 opponents=wpc inputs=features",
		"islands=2 migrate-every=2 opponents=fame,wpc fame-every=1 graft=0.5 graft-cells=2 graft-features=2 graft-weight=1",
		"selection=species population=16 species-threshold=2.5 species-target=8 add-link=1 delete-link=0.5 trials=3",
		"population=3 trials=0 objectives=error,size averaging=0 initial-grafts=3 graft=0.5 graft-cells=2 graft-features=2 graft-weight=1 " +
			"extend=2 prune=0.01 prune-node=0.1 fit-steps=4 fit-rate=0.01 fit-anneal=1 fit-games=4 fit-buffer=99 fit-depth=1 " +
			"fit-lambda=0.7 fit-discount=1 fit-margin=1",
		"encoding=sliding symmetric=false add-link=0 add-node=0 initial-grafts=4 graft-cells=2 graft-weight=1 graft-sliding=0.3 trials=2",
	},
	"cmaes": {"generations=4 population=6 trials=4 depth=1 opponents=wpc,random", "", "opponents=fame,wpc fame-every=1"},
	"train": {
		"rounds=9 round-games=8 depth=1 hidden=4 opponents=self,wpc",
		"round-games=34",
		"model=ntuple tuple-cells=4 tuples=30 steps=1 target-every=1 replay=0 opponents=self explore-games=0 symmetric=true",
		"opponents=fame fame-every=1 pretrain=GAMES teacher-features=mobility teacher-weights=1 teacher-states=50 teacher-epochs=1",
		"model=pattern tuple-cells=4 tuples=90 width=16 rounds=4 symmetric=true",
	},
}

// changes has a value for each setting that differs from the one in any of the shortRuns.
const changes = `seed=2 budget=60 play-off=0 init=START inputs=board encoding=signed symmetric=OTHER depth=2 second-best=0.5
	epsilon=0.5 opponents=random,wpc,random openings=start max-plies=30 fame=1 fame-every=3 yardstick=random
	generations=3 population=4 trials=6 objectives=win-rate per-opponent=OTHER lifetime=OTHER selection=OTHER averaging=1
	islands=3 migrate-every=3 migrants=1 graft-cells=4 graft-features=4 crossover=0.3 blend=0.1 add-link=0.6 delete-link=0.9
	toggle-link=0.9 add-node=1 graft=1 graft-weight=2 perturb=0.1 perturb-size=1 initial-weight=2 weight-bits=2 activation=tanh
	species-threshold=9 species-target=1 species-excess=0 species-disjoint=0 species-weight=5 species-survival=1
	favour=0.9 incumbent=OTHER graft-walk=OTHER graft-phase=OTHER initial-grafts=2 extend=9 prune=5 prune-node=0.9 fit-steps=2 fit-rate=0.1
	fit-anneal=0.3 fit-games=6 fit-buffer=3 fit-depth=2 fit-explore=0.9 fit-lambda=0.1 fit-discount=0.5 fit-margin=0.5
	species-stagnation=1 rounds=3 round-games=4 model=linear hidden=3 output=linear tuple-cells=2 tuples=9 phases=2
	play-depth=2 explore=0.9 explore-end=0.9 explore-games=50 reward=0.5 discount=0.5 steps=2 lambda=0.5 target-depth=2
	tolerance=0.01 step-size=0.5 assume=played positions=after double=OTHER target-every=3 buffer=2 replay=1 augment=OTHER
	learning-rate=0.1 batch=7 epochs=2 pretrain=GAMES,GAMES pretrain-epochs=1 teacher-features=corners teacher-weights=-1
	hold-out=OTHER scale-features=OTHER neighbourhoods=OTHER graft-sliding=0.9 time=1e-9 sigma=3 covariance=diagonal
	width=48 margin=0.5 solve=2 deep-after=8 teacher-states=20 teacher-hidden=3 teacher-epochs=2 teacher-batch=3`

// needsNewGame has the settings that the scripts of cmd/spar try, on a game that has no table in the recipes.
var needsNewGame = map[string]bool{"scale-features": true, "neighbourhoods": true}

// others are the values that OTHER stands for.
var others = map[string]string{"true": "false", "false": "true", "nsga2": "species", "species": "nsga2"}

func layerOf(pairs string) settings.Layer {
	layer := settings.Layer{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		layer[key] = settings.Typed(value)
	}
	return layer
}

// trace returns what a run shows: each step's games and metrics, the value of a position to each leader, and the champion's weights.
func trace(method learn.Learner) (text string, result learn.Result, err error) {
	var out strings.Builder
	position := othello.Game.NewCursor()
	must.Do(position.PushLine("f5d6c3d3c4f4f6"))
	result, err = learn.Learn(context.Background(), method, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
		leader := search.New(must.Get(p.Leader.Compile(othello.Game)), search.Options{Depth: 1}, 0)
		fmt.Fprintln(&out, p.Tally, p.Metrics, p.Leader.Depth, leader.Static(position))
		return nil
	}})
	if err == nil {
		fmt.Fprintln(&out, result.Champion.Weights())
	}
	return fmt.Sprint(out.String(), result.Games), result, err
}

func TestEachSettingChangesARunOrIsRefused(t *testing.T) {
	must.BeThorough(t, "it makes a run for each setting")
	for learner, variants := range shortRuns {
		t.Run(learner, func(t *testing.T) {
			t.Parallel()
			effective := map[string]bool{}
			for _, variant := range variants[1:] {
				walkSettings(t, learner, variants[0]+" "+variant, effective)
			}
			for _, s := range settings.Of(must.Get(must.Get(recipes.BuiltIn().Find(learner)).Load(othello.Game, recipes.Default))).List() {
				if !effective[s.Key] && s.Key != "yardstick" && s.Key != "incumbent" && !needsNewGame[s.Key] && (learner != "cmaes" || s.Key != "play-off") {
					t.Errorf("%s changed none of the short runs", s.Key)
				}
			}
		})
	}
}

// walkSettings changes each setting of a run in turn, and notes those that made a difference.
func walkSettings(t *testing.T, learner, base string, effective map[string]bool) {
	start, games := filepath.Join(t.TempDir(), "start.json"), filepath.Join(t.TempDir(), "games.txt")
	must.Do(os.WriteFile(games, []byte("e6f4e3f6g5d6e7f5c5\n"), 0o666)) // the shortest game
	fill := strings.NewReplacer("START", start, "GAMES", games)
	with := func(change settings.Layer) learn.Learner {
		method := must.Get(must.Get(recipes.BuiltIn().Find(learner)).Load(othello.Game, recipes.Default))
		must.Do(settings.Of(method).Apply(layerOf(fill.Replace(base))))
		must.Do(settings.Of(method).Apply(change))
		return method
	}
	before, result, err := trace(with(nil))
	must.Do(err)
	file := must.Get(os.Create(start))
	must.Do(result.Champion.Write(file))
	must.Do(file.Close())

	values := layerOf(fill.Replace(changes))
	for _, s := range settings.Of(with(nil)).List() {
		if s.Key == "yardstick" { // by design it teaches nothing: it changes the figures that a run reports
			continue
		}
		value := values[s.Key]
		if value == settings.Typed("OTHER") {
			value = settings.Typed(others[s.Value])
		}
		if value == nil {
			t.Fatalf("%s has no entry in changes", s.Key)
		}
		method := with(settings.Layer{s.Key: value})
		idle := learn.Idle(method, othello.Game, s.Key)
		after, _, err := trace(method)
		switch changed := after != before; {
		case err != nil: // refused
		case idle == nil && !changed && s.Key != "play-off" && s.Key != "incumbent": // only the longest of the runs can afford one
			t.Errorf("%s=%v is accepted and changes nothing, after %s", s.Key, value, base)
		case idle != nil && changed:
			t.Errorf("%v; but it changes the run, after %s", idle, base)
		case changed:
			effective[s.Key] = true
		}
	}
}
