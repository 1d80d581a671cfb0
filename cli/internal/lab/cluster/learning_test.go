package cluster

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// recipe is a learner's, with some settings changed.
type recipe struct{ learner, name, changes string }

func (r recipe) begin(t testing.TB) *runs.Folder {
	env := learn.Env{Game: othello.Game}
	layer := must.Get(settings.Read(strings.NewReader(strings.ReplaceAll(r.changes, "; ", "\n"))))
	resolved := must.Get(config.Resolve(t.Context(), must.Get(recipes.BuiltIn().Find(r.learner)), r.name, env, config.Source{Layer: layer}))
	folder := must.Get(runs.Create(t.TempDir(), resolved, env))
	t.Cleanup(func() { must.Do(folder.Close()) })
	return folder
}

func TestWorkersDoTheLearningAndChangeNothingInIt(t *testing.T) {
	const islands = "islands=3; population=6; trials=4; generations=11; migrate-every=4; fame-every=3; add-node=0.3; depth=1; play-off=0; "
	for name, test := range map[string]struct {
		recipe
		hasParts bool
	}{
		"td with a lag":        {recipe{"train", "strong", `rounds=5; round-games=20; tuple-cells=4; deep-after=60; depth=1; opponents=["self", "wpc,depth=1"]`}, false},
		"td against its equal": {recipe{"train", "strong", `rounds=3; round-games=20; tuple-cells=4; depth=1; lag=false; fame-every=1; opponents=["fame"]`}, false},
		"shapes":               {recipe{"evolve", "shapes", `budget=0; generations=3; fit-games=30; tuple-cells=3; reads=16; mutants=5; depth=1; then=""`}, true},
		"islands":              {recipe{"evolve", "default", islands + "lifetime=true"}, true},
		"islands of species":   {recipe{"evolve", "default", islands + `selection="species"; opponents=["fame", "self"]`}, true},
		"islands that compare": {recipe{"evolve", "default", islands + `objectives=["score", "diversity"]`}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, a := dial(t)
			var parts, lessons atomic.Int64
			for range 2 {
				workAt(t, a, func(do func() result) {
					switch r := do(); {
					case r.Output != nil:
						parts.Add(1)
					case len(r.Outcomes) > 0 && r.Outcomes[0][0].Valuations != nil:
						lessons.Add(1)
					}
				})
			}
			learned := func(env learn.Env) []byte {
				folder := test.begin(t)
				must.Get(folder.Run(t.Context(), env, func(runs.Status) {}))
				ancestry, _ := os.ReadFile(filepath.Join(folder.Dir, "ancestry.csv")) // which only some learners have
				return append(must.Get(os.ReadFile(filepath.Join(folder.Dir, runs.ChampionFile))), ancestry...)
			}
			if !bytes.Equal(learned(learn.Env{Game: othello.Game, Venue: s.Venue(othello.Game, 1)}), learned(learn.Env{Game: othello.Game, Workers: 1})) {
				t.Error("the champions differ")
			}
			if (parts.Load() > 0) != test.hasParts || (lessons.Load() > 0) == (test.name == "default") {
				t.Errorf("the workers did %d parts and %d jobs of self-play", parts.Load(), lessons.Load())
			}
		})
	}
}
