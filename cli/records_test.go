package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/records"
)

func TestReadingStopsAmongRejectedGames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.txt")
	must.Do(os.WriteFile(path, []byte("f5\nf5a1\nf5a1\n"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var read recordsResult
	err := read.each(ctx, othello.Game, []string{path}, func(records.Record) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || read.Rejections > 0 {
		t.Errorf("it went on through %d rejected games, and gave %v", read.Rejections, err)
	}
}
