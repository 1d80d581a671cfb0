package tablebase

import (
	"encoding/csv"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func get(t *testing.T, game *games.Game) *Table {
	if testing.Short() {
		t.Skip("it builds a table")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	return must.Get(Get(t.Context(), game, func(int, int, string) {}))
}

// census counts the positions of each class that are won, lost and drawn, and finds the longest win.
func census(game *games.Game, table *Table, class func(games.View) string) map[string][4]int {
	counts, c := map[string][4]int{}, game.NewCursor()
	c.Endings(func() bool {
		v := c.Here().At(0)
		outcome, plies, _ := table.Probe(v)
		name := class(v)
		n := counts[name]
		n[[]int{1, 2, 0}[outcome+1]]++
		n[3] = max(n[3], outcome*plies)
		counts[name] = n
		return true
	})
	return counts
}

func TestCheckersHasThePublishedCounts(t *testing.T) {
	must.BeThorough(t, "it solves three million positions")
	table := get(t, checkers.Game)
	t.Run("clocks", func(t *testing.T) { checkCheckersClocks(t, table) })
	t.Run("induction", func(t *testing.T) { checkInduction(t, checkers.Game, table, 10_000) })
	counts := census(checkers.Game, table, func(v games.View) string {
		return string([]byte{'0' + byte(bits.OnesCount64(v.Word(0)|v.Word(1))), 'v', '0' + byte(bits.OnesCount64(v.Word(2)|v.Word(3)))})
	})
	for class, want := range map[string][3]int{"1v1": {716, 402, 2370}, "2v1": {97740, 15, 261}, "1v2": {2510, 87290, 8216}, "2v2": {793856, 174168, 1694908}} {
		if got := counts[class]; [3]int(got[:]) != want {
			t.Errorf("%s: got %v, want %v", class, got, want)
		}
	}
}

func TestChess(t *testing.T) {
	must.BeThorough(t, "it solves every ending of three pieces")
	table := get(t, chess.Game)
	t.Run("the cache holds it whole", func(t *testing.T) {
		if kept := must.Get(read(chess.Game, filepath.Join(must.Get(os.UserCacheDir()), "spar", "chess-1.table"))); !slices.Equal(kept.Values, table.Values) {
			t.Error("the cache differs")
		}
	})
	t.Run("counts", func(t *testing.T) {
		counts := census(chess.Game, table, func(v games.View) string {
			for plane, letter := range "PNBRQ pnbrq" {
				if letter != ' ' && v.Word(plane) != 0 {
					return string(letter)
				}
			}
			return ""
		})
		// The legal positions and White's wins, with each side to move, and the longest mate.
		for piece, want := range map[string][5]int{"P": {163328, 168024, 124960, 97604, 28}, "R": {175168, 223944, 175168, 201700, 16}, "Q": {144508, 223944, 144508, 200896, 10}} {
			w, b := counts[piece], counts[strings.ToLower(piece)]
			if got := [5]int{w[0] + w[1] + w[2], b[0] + b[1] + b[2], w[0], b[1], (w[3] + 1) / 2}; got != want {
				t.Errorf("K%sK: got %v, want %v", piece, got, want)
			}
		}
	})
	t.Run("clocks", func(t *testing.T) { checkChessClocks(t, table) })
	t.Run("induction", func(t *testing.T) { checkInduction(t, chess.Game, table, 5000) })
	t.Run("repetitions", func(t *testing.T) { checkRepetitions(t, table) })
	t.Run("longer wins", func(t *testing.T) { checkLongerWins(t, table) })
	t.Run("a cache without the clock's wins is refused", func(t *testing.T) {
		bare := *table
		bare.Longest, bare.Wins = nil, nil
		if bare.check(chess.Game) == nil {
			t.Error("it passed")
		}
	})
	t.Run("labels", func(t *testing.T) { checkLabels(t, table) })
	t.Run("an agent mates in the fewest moves", func(t *testing.T) {
		c, s := chess.Game.NewCursor(), search.New(table.Over(opponents.WPC(chess.Game)), search.Options{Depth: 2}, 1)
		must.Do(c.Load("8/8/8/4k3/8/8/8/R3K3 w - - 0 1"))
		want, _ := table.Solve(c)
		for len(c.Moves()) > 0 {
			c.Push(must.Get(s.Move(t.Context(), c)))
		}
		if c.Result().Winner != games.First || len(c.History()) != want.Plies {
			t.Errorf("%+v after %d plies, not %d", c.Result(), len(c.History()), want.Plies)
		}
	})
}

// checkLabels reads Bain and van Hoff's positions of king and rook against king.
func checkLabels(t *testing.T, table *Table) {
	file := must.Get(os.Open(must.Data(t, "chess/krkopt.data")))
	defer file.Close()
	rows, c := must.Get(csv.NewReader(file).ReadAll()), chess.Game.NewCursor()
	labels := strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen")
	for _, row := range rows {
		board := []byte(strings.Repeat("/11111111", 8)[1:])
		for i, piece := range []byte("KRk") {
			board[9*int('8'-row[2*i+1][0])+int(row[2*i][0]-'a')] = piece
		}
		must.Do(c.Load(fmt.Sprintf("%s b - - 0 1", board)))
		outcome, plies, _ := table.Probe(c.Here().At(0))
		if got := []string{labels[plies/2], "draw"}[outcome+1]; got != row[6] {
			t.Fatalf("%v: got %s", row, got)
		}
	}
	if len(rows) != 28056 {
		t.Errorf("there are %d rows", len(rows))
	}
}
