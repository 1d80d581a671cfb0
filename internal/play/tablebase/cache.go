package tablebase

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
)

var (
	loading sync.Mutex
	loaded  = map[string]*Table{} // by the path of the cache
)

// Get returns a game's table from the cache. One that is missing or damaged is built, and kept if it can be.
func Get(ctx context.Context, game *games.Game, progress Progress) (*Table, error) {
	if game.EndingPieces() == 0 {
		return nil, fmt.Errorf("%s has no endgame tables: it needs a game whose Spec has an Ending, such as checkers", game.Name())
	}
	loading.Lock()
	defer loading.Unlock()
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	path := filepath.Join(dir, "spar", game.Name()+"-1.table") // a new layout takes a new number
	if loaded[path] != nil {
		return loaded[path], nil
	}
	t, err := read(game, path)
	if err != nil {
		if t, err = Build(ctx, game, progress); err != nil {
			return nil, err
		}
		if err := t.write(path); err != nil {
			progress(1, 1, "the table cannot be kept for next time: "+err.Error())
		}
	}
	loaded[path] = t
	return t, nil
}

func (t *Table) write(path string) error {
	var data bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	if err := errors.Join(gob.NewEncoder(zipped).Encode(t), zipped.Close(), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return files.Write(path, data.Bytes())
}

func read(game *games.Game, path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(unzipped, 4*maxValues)) // to its end, where the checksum is
	if err != nil {
		return nil, err
	}
	t := newTable(game)
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(t); err != nil {
		return nil, err
	}
	return t, t.check(game)
}

// check holds the first positions against their children, which finds a table of other rules.
func (t *Table) check(game *games.Game) (err error) {
	c, left := game.WithoutDraws().NewCursor(), 20_000
	c.Endings(func() bool {
		outcome, plies, found := t.Probe(c.Here().At(0))
		if s, solved := t.Solve(c); !found || len(c.Moves()) > 0 && (!solved || s.Outcome != outcome || s.Plies != plies) {
			err = errors.New("the table does not fit the rules")
		}
		left--
		return err == nil && left > 0
	})
	return err
}
