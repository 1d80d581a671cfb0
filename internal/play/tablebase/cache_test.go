package tablebase

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/dev/must"
)

// race is a game in which each side moves one counter on by 1 or 2 cells, and loses if it cannot.
type race struct {
	left games.Move
	turn games.Side
}

func (p race) Turn() games.Side { return p.turn }
func (p race) Moves(buf []games.Move) []games.Move {
	return append(buf, 1, 2)[:len(buf)+int(min(p.left, 2))]
}
func (p race) Play(m games.Move) race { return race{p.left - m, p.turn.Other()} }
func (p race) Result() games.Result   { return games.Result{Winner: p.turn.Other()} }
func (p race) Planes(dst []uint64)    { dst[0], dst[1] = 1<<p.left, 0 }

func TestADamagedCacheIsRebuilt(t *testing.T) {
	game := games.Define(games.Spec[race]{Name: "race", Board: games.Grid(4, 1), Start: race{left: 3}, Ending: games.Ending[race]{
		Pieces: 1, Positions: slices.Values([]race{{left: 0}, {left: 1}, {left: 2}, {left: 3}}),
	}})
	want := []value{0, decided(-1, 0), decided(1, 1), decided(1, 1), decided(-1, 2)}
	get(t, game)
	path := filepath.Join(must.Get(os.UserCacheDir()), "spar", "race-1.table")
	data := must.Get(os.ReadFile(path))
	data[len(data)/2] ^= 1
	must.Do(os.WriteFile(path, data, 0o600))
	if _, err := read(game, path); err == nil {
		t.Fatal("the damage went unnoticed")
	}
	clear(loaded)
	must.Get(Get(t.Context(), game, func(int, int, string) {}))
	if got := must.Get(read(game, path)).Values; !slices.Equal(got, want) {
		t.Errorf("the new cache holds %v, want %v", got, want)
	}
}
