package recipes_test

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// shortRuns are, for each algorithm, a short run and then variants of it, which between them switch every part on and off.
var shortRuns = map[string][]string{
	"neat": {
		"generations=8 population=6 trials=4 add-node=0.5 add-link=0.1 " + plainGenomes,
		"",
		"activation=relu,abs change-activation=0.5 founders=random growth=false toggle-link=0.5",
		"substrate=layered inputs=board symmetric=false generations=4 averaging=0 add-node=0.9 toggle-link=0.5 delete-link=0.5",
		"crossover=0 add-node=0 weight-bits=4 opponents=wpc inputs=features",
		"islands=2 migrate-every=2 opponents=fame,wpc fame-every=1 graft=0.5 graft-cells=2 graft-features=2 graft-weight=1",
		"selection=species population=16 species-threshold=2.5 species-target=8 add-link=1 delete-link=0.5 trials=3",
	},
	"lamarck": {
		"generations=8 " + plainGenomes + " population=3 trials=0 objectives=error,size averaging=0 add-node=0.5 add-link=0.1 " +
			"toggle-link=0.5 initial-grafts=3 graft=0.5 graft-cells=2 graft-features=2 graft-weight=1 extend=2 prune=0.01 prune-node=0.1 " +
			"fit-steps=4 fit-rate=0.01 fit-anneal=1 fit-games=4 fit-buffer=99 fit-depth=1 fit-lambda=0.7 fit-discount=1 fit-margin=1",
		"",
		"encoding=sliding symmetric=false add-link=0 add-node=0 graft-sliding=0.3 opponents=self",
	},
	"shapes": {
		"generations=6 population=3 tuple-cells=3 reads=24 tuples=60 phases=1 mutants=4 exchanges=1 fit-rate=0.004 crossover=0.9 shapes-from=both then= time-share=0.5 budget-share=0.5 " +
			"fit-games=14 fit-buffer=99 fit-positions=9999 fit-lambda=0.7 fit-discount=1 fit-margin=1",
		"",
		"symmetric=false neighbourhoods=true reads=60 opponents=fame,wpc fame-every=1",
	},
	"cmaes": {"generations=4 population=6 trials=4", "", "opponents=fame,wpc fame-every=1"},
	"dqn": {
		"rounds=9 round-games=8 hidden=4 opponents=self,wpc",
		"round-games=34",
		"model=ntuple tuple-cells=4 tuples=30 steps=1 target-every=1 replay=0 opponents=self explore-games=0 symmetric=true",
		"opponents=fame fame-every=1 pretrain=GAMES",
	},
	"td": {
		"rounds=4 round-games=8 tuple-cells=4 tuples=90 width=16 opponents=self explore=0.3 lambda=0.7",
		"symmetric=true",
		"opponents=fame,wpc fame-every=1 pretrain=GAMES tuples=20",
	},
}

const plainGenomes = "graft=0 prune-node=0 delete-link=0.03 toggle-link=0.01 incumbent=false graft-cells=0 graft-weight=0"

// changes has a value for each setting that differs from the one in any of the shortRuns.
const changes = `seed=2 budget=60 play-off=0 init=START inputs=OTHER encoding=signed symmetric=OTHER depth=2 second-best=0.5
	epsilon=0.5 opponents=random,wpc,random openings=start max-plies=30 fame=1 fame-every=3 yardstick=random
	generations=3 population=4 trials=6 objectives=win-rate per-opponent=OTHER lifetime=OTHER selection=OTHER averaging=1
	islands=3 migrate-every=3 migrants=1 graft-cells=4 graft-features=4 crossover=0.3 blend=0.1 add-link=0.6 delete-link=0.9
	toggle-link=0.9 add-node=1 graft=1 graft-weight=2 perturb=0.1 perturb-size=1 initial-weight=2 weight-bits=2 activation=tanh,sine
	growth=OTHER speciation=OTHER keep-weights=0.9 replace-weight=0.9 inherit-disabled=0.3 change-activation=0.9 species-mating=0.9
	shapes-from=snakes reads=16 mutants=9 exchanges=3 fit-positions=1000 shapes=SHAPES founders=fixed founder-nodes=2 substrate=direct
	species-threshold=9 species-target=1 species-excess=0 species-disjoint=0 species-weight=5 species-survival=1
	favour=0.9 incumbent=OTHER graft-walk=OTHER graft-phase=OTHER initial-grafts=2 extend=9 prune=5 prune-node=0.9 fit-steps=2 fit-rate=0.1
	fit-anneal=0.3 fit-games=6 fit-buffer=3 fit-depth=2 fit-explore=0.9 fit-lambda=0.1 fit-discount=0.5 fit-margin=0.5
	species-stagnation=1 lag=true rounds=3 round-games=4 model=linear hidden=3 output=linear tuple-cells=2 tuples=9 phases=2
	play-depth=2 explore=0.9 explore-end=0.9 explore-games=50 reward=0.5 discount=0.5 steps=2 lambda=0.5 target-depth=2
	tolerance=0.01 step-size=0.5 assume=played positions=after double=OTHER target-every=3 buffer=2 replay=1 augment=OTHER
	learning-rate=0.1 batch=7 epochs=2 pretrain=GAMES,GAMES pretrain-epochs=1
	hold-out=OTHER scale-features=OTHER neighbourhoods=OTHER graft-sliding=0.9 time=1e-9 sigma=3 covariance=diagonal active=OTHER
	width=48 margin=0.3 solve=2 deep-after=8`

// others are the values that OTHER stands for.
var others = map[string]string{
	"true": "false", "false": "true", "nsga2": "species", "species": "nsga2", "both": "board", "features": "board", "board": "both",
}

func layerOf(pairs string) settings.Layer {
	layer := settings.Layer{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		layer[key] = settings.Typed(value)
	}
	return layer
}

var errDeparted = errors.New("the run has departed from the earlier one")

// trace returns what a run shows: each step's games and metrics, the value of a position to each leader, and the champion's weights.
// Given an earlier trace, it stops at the first step that differs from it.
func trace(game *games.Game, method learn.Learner, earlier string) (text string, result learn.Result, err error) {
	var out strings.Builder
	position := game.NewCursor()
	for range 5 {
		position.Push(position.Moves()[0])
	}
	result, err = learn.Learn(context.Background(), method, learn.Env{Game: game, Report: func(p learn.Progress) error {
		leader := search.New(must.Get(p.Leader.Compile(game)), search.Options{Depth: 1}, 0)
		fmt.Fprintln(&out, p.Tally, p.Metrics, p.Leader.Depth, leader.Static(position))
		if earlier != "" && !strings.HasPrefix(earlier, out.String()) {
			return errDeparted
		}
		return nil
	}})
	if errors.Is(err, errDeparted) {
		return out.String(), result, nil
	}
	if err == nil {
		weights := sha256.New()
		must.Do(binary.Write(weights, binary.LittleEndian, result.Champion.Weights()))
		fmt.Fprintf(&out, "%x\n", weights.Sum(nil))
	}
	return fmt.Sprint(out.String(), result.Games), result, err
}

// unwalked are the settings that no short run can show. The yardstick teaches nothing by design, and the tests of
// package learn hold the play-off to its work.
// The scripts of cmd/spar try those of a second stage.
var unwalked = []string{"yardstick", "play-off", "incumbent", "then", "budget-share", "time-share"}

func TestEachSettingChangesARunOrIsRefused(t *testing.T) {
	must.BeThorough(t, "it makes a run for each setting")
	var mutex sync.Mutex
	isEffective := map[string]bool{}
	t.Cleanup(func() {
		for key, is := range isEffective {
			if !is && key != "scale-features" { // which needs a new game: the scripts of cmd/spar have one
				t.Errorf("%s changed none of the short runs", key)
			}
		}
	})
	for _, learner := range recipes.BuiltIn() {
		for _, algorithm := range learner.Algorithms {
			for _, game := range []*games.Game{othello.Game, kalah.Game} {
				t.Run(algorithm.Name+"/"+game.Name(), func(t *testing.T) {
					t.Parallel()
					recipe, variants := must.Get(learner.Recipe(game, recipes.Default)), shortRuns[algorithm.Name]
					for _, variant := range variants[1:] {
						if game == kalah.Game && needsBoard.MatchString(variants[0]+variant) {
							continue
						}
						base := "depth=1 opponents=wpc,random " + variants[0] + " " + variant
						changed := walkSettings(t, game, must.Get(recipe.Settings(algorithm.Name)), base)
						mutex.Lock()
						for key, has := range changed {
							isEffective[key] = isEffective[key] || has
						}
						mutex.Unlock()
					}
				})
			}
		}
	}
}

var needsBoard = regexp.MustCompile(`sliding|ntuple|substrate|shapes-from`)

// randomGames returns a file of some games, of which some begin with an unseen opening.
func randomGames(t *testing.T, game *games.Game) string {
	var text strings.Builder
	c, rng := game.NewCursor(), random.New(1)
	for range 12 {
		for c.Reset(); len(c.Moves()) > 0; {
			move := c.Moves()[rng.IntN(len(c.Moves()))]
			text.WriteString(c.MoveText(move) + " ")
			c.Push(move)
		}
		text.WriteString("\n")
	}
	path := filepath.Join(t.TempDir(), "games.txt")
	must.Do(os.WriteFile(path, []byte(text.String()), 0o666))
	return path
}

// walkSettings changes each setting of a run in turn, and returns whether that made a difference.
func walkSettings(t *testing.T, game *games.Game, recipe learn.Learner, base string) (changed map[string]bool) {
	start := filepath.Join(t.TempDir(), "start.json")
	shapes := filepath.Join(t.TempDir(), "shapes.txt")
	must.Do(os.WriteFile(shapes, []byte("a1 b2"), 0o666))
	fill := strings.NewReplacer("START", start, "SHAPES", shapes, "GAMES", randomGames(t, game))
	with := func(change settings.Layer) learn.Learner {
		method := settings.Clone(recipe)
		must.Do(settings.Of(method).Apply(layerOf(fill.Replace(base))))
		must.Do(settings.Of(method).Apply(change))
		return method
	}
	before, result, err := trace(game, with(nil), "")
	must.Do(err)
	file := must.Get(os.Create(start))
	must.Do(result.Champion.Write(file))
	must.Do(file.Close())

	changed = map[string]bool{}
	values := layerOf(fill.Replace(changes))
	for _, s := range settings.Of(with(nil)).List() {
		if slices.Contains(unwalked, s.Key) {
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
		idle := learn.Idle(method, game, s.Key)
		after, _, err := trace(game, method, before)
		changed[s.Key] = err == nil && after != before
		switch {
		case err != nil: // refused
		case idle == nil && !changed[s.Key]:
			t.Errorf("%s=%v is accepted and changes nothing, after %s", s.Key, value, base)
		case s.Key == "symmetric" && len(game.Symmetries()) == 1: // it is refused, and would change only which random numbers are drawn
		case idle != nil && changed[s.Key]:
			t.Errorf("%v; but it changes the run, after %s", idle, base)
		}
	}
	return changed
}
