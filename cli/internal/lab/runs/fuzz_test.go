package runs

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// tiny are runs of one step, with every part of each learner's state in use.
var tiny = []struct{ learner, config string }{
	{"evolve", "generations=1\npopulation=3\ntrials=1\nislands=2\naveraging=2\nadd-node=1.0\ninputs='features'"},
	{"evolve", "generations=1\npopulation=3\ntrials=1\nselection='species'\ninputs='features'"},
	{"train", "rounds=1\nround-games=2\nhidden=[2]\ninputs='features'"},
	{"train", "rounds=1\nround-games=2\nmodel='ntuple'\ntuples=1\ntuple-cells=1\nphases=1"},
}

func configured(learner, text string) (learn.Learner, error) {
	layer, err := settings.Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	plain := must.Get(must.Get(recipes.BuiltIn().Find(learner)).Load(othello.Game, recipes.Default))
	s := plain.Settings
	s.Depth, s.MaxPlies, s.Opponents, s.FameEvery = 1, 12, []string{learn.Fame}, 1
	return plain.Algorithm, settings.Of(plain.Algorithm).Apply(layer)
}

// FuzzSettings wants any config file to be refused, or to be written back as it was read.
func FuzzSettings(f *testing.F) {
	for _, run := range tiny {
		f.Add(run.learner == "train", run.config)
	}
	f.Fuzz(func(t *testing.T, train bool, config string) {
		learner := map[bool]string{false: "evolve", true: "train"}[train]
		resolved, err := configured(learner, config)
		if err != nil {
			return
		}
		written := must.Get(settings.Of(resolved).TOML())
		if again := must.Get(settings.Of(must.Get(configured(learner, string(written)))).TOML()); !bytes.Equal(again, written) {
			t.Fatalf("%s became %s", written, again)
		}
	})
}

// FuzzLearnerState wants any state to be refused, or to lead to a champion.
func FuzzLearnerState(f *testing.F) {
	for i, run := range tiny {
		must.Get(learn.Learn(f.Context(), must.Get(configured(run.learner, run.config)), learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
			f.Add(uint(i), must.Get(p.Checkpoint()))
			return nil
		}}))
	}
	f.Fuzz(func(t *testing.T, i uint, state []byte) {
		run := tiny[i%uint(len(tiny))]
		resolved := must.Get(configured(run.learner, string(bytes.Replace([]byte(run.config), []byte("=1"), []byte("=2"), 1))))
		if result, err := learn.Learn(t.Context(), resolved, learn.Env{Game: othello.Game, Workers: 1, Resume: state}); err == nil && result.Champion == nil {
			t.Fatal("there is no champion")
		}
	})
}

// FuzzCheckpoint wants any checkpoint with a right checksum to be refused, or to give its metrics.
func FuzzCheckpoint(f *testing.F) {
	folder := must.Get(Create(f.TempDir(), must.Get(resolve(tiny[1].learner, tiny[1].config)), env))
	defer folder.Close()
	must.Get(folder.Run(f.Context(), learn.Env{Game: othello.Game}, func(Status) {}))
	f.Add(must.Get(io.ReadAll(must.Get(gzip.NewReader(bytes.NewReader(must.Get(os.ReadFile(folder.path(checkpointFile)))))))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var file bytes.Buffer
		zipped := must.Get(gzip.NewWriterLevel(&file, gzip.NoCompression))
		must.Get(zipped.Write(data))
		must.Do(zipped.Close())
		run := Snapshot{Info: folder.Info}
		if run.decode(bytes.NewReader(file.Bytes())) != nil {
			return
		}
		if len(run.metrics().CSV()) == 0 {
			t.Fatal("there are no metrics")
		}
	})
}
