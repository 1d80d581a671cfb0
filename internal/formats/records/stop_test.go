package records

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/dev/must"
)

func TestReadingStopsWhenTold(t *testing.T) {
	for what, text := range map[string]string{
		"games on one line": "1. e4 1-0 ", "rejected games": "1. e5 1-0\n", "comments after a game": "; nothing\n",
	} {
		path := filepath.Join(t.TempDir(), "a.pgn")
		must.Do(os.WriteFile(path, []byte("1. d4 *\n"+strings.Repeat(text, 10_000)), 0o666))
		ctx, cancel := context.WithCancel(t.Context())
		var errs []error
		for _, err := range ReadFile(ctx, chess.Game, path) {
			errs = append(errs, err)
			cancel()
		}
		cancel()
		if len(errs) != 2 || !errors.Is(errs[1], context.Canceled) {
			t.Errorf("%s: it yielded %d times, and last %v", what, len(errs), errs[len(errs)-1])
		}
	}
}
