package dqn_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

func TestReadingForPretrainingStopsWhenTold(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rejected.pdn")
	must.Do(os.WriteFile(path, []byte("1. 11-20 1-0\n"), 0o666))
	s := small(recipes.Default, 1)
	s.Pretrain = []string{path}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := learn.Learn(ctx, s, env); !errors.Is(err, context.Canceled) {
		t.Errorf("Run: %v", err)
	}
}
