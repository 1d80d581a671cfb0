package records

import (
	"bufio"
	"bytes"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/spar/spar/games/checkers"
)

// doubtful has a jump that can go two ways, and kings whose shuffle fits both.
const (
	doubtful = `[FEN "B:W6,7,14,15,K29:B2,K4"] 2x18 `
	shuffle  = "29-25 4-8 25-29 8-4 "
)

func TestFourTimesTheTextTakesAboutFourTimesTheMemory(t *testing.T) {
	const fen = "4k3/8/8/8/8/8/8/R3K3 w - - "
	board := strings.Repeat("-", 27) + "OX------XO" + strings.Repeat("-", 27)
	for _, test := range []struct{ what, game, name, head, repeated, tail string }{
		{"games on one line", "chess", "a.pgn", "", `[Event "x"] 1. e4 e5 2. Nf3 Nc6 1-0 `, ""},
		{"games on one line", "checkers", "a.pdn", "", `[Event "x"] 1. 11-15 23-19 1-0 `, ""},
		{"games on one line", "othello", "a.ggf", "", "(;GM[Othello]B[F5]W[D6];)", ""},
		{"comments", "chess", "a.pgn", "1. e4 ", "{good} $1 ", "*"},
		{"a long comment", "chess", "a.pgn", "1. e4 {", "and so on ", "} *"},
		{"a long comment", "othello", "a.ggf", "(;GM[Othello]C[", "(and so on) ", "];)"},
		{"deep variations", "chess", "a.pgn", "1. e4 ", "(1. d4 d5 ", "*"},
		{"a long token", "chess", "a.pgn", "1. ", "e4e4e4e4", " *"},
		{"a long token", "checkers", "a.pdn", "1. 11", "x15x11", " *"},
		{"a long token", "othello", "a.txt", "", "f5d6c3", ""},
		{"a long doubt", "checkers", "a.pdn", doubtful, shuffle, "*"},
		{"a long game", "chess", "a.txt", "", "Nf3 Nf6 Ng1 Ng8 ", "*"},
		{"positions", "chess", "a.epd", "", fen + "bm Ra7;\n", ""},
		{"a long position", "chess", "a.epd", fen, `c0 "x"; `, ""},
		{"positions", "othello", "a.obf", "", board + " X; F5:+0;\n", ""},
	} {
		allocated := func(times int) uint64 {
			text := []byte(test.head + strings.Repeat(test.repeated, times) + test.tail)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			reader, err := NewReader(byName[test.game], test.name, bytes.NewReader(text))
			if err != nil {
				t.Fatal(err)
			}
			reader.All()(func(Record, error) bool { return true })
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		// A quadratic reader takes sixteen times as much, and a slice that grows by steps a little over four.
		if short, long := allocated(250), allocated(1000); long > 8*short {
			t.Errorf("%s in %s: %d bytes, and then %d", test.what, test.name, short, long)
		}
	}
}

func TestALongDoubtIsSettledByItsLastMove(t *testing.T) {
	for last, jump := range map[string]string{"7-3": "2x9x18", "6-1": "2x11x18"} {
		all, err := read(checkers.Game, "a.pdn", []byte(doubtful+strings.Repeat(shuffle, 10)+last+" *"))
		if err != nil || len(all) != 1 || len(all[0].Moves) != 42 {
			t.Fatalf("%s: got %v, %v", last, all, err)
		}
		c := checkers.Game.NewCursor()
		if err := c.Load(all[0].Start); err != nil || c.MoveText(all[0].Moves[0]) != jump {
			t.Errorf("%s: the jump is %s, %v", last, c.MoveText(all[0].Moves[0]), err)
		}
	}
}

func TestALineThatArrivesSlowlyIsSearchedOnce(t *testing.T) {
	long := strings.Repeat("x", 5000)
	text, searched := long+"\r\n\nb\rc", 0
	s := bufio.NewScanner(iotest.OneByteReader(strings.NewReader(text)))
	s.Split(splitWith(func(data []byte) int {
		searched += len(data)
		return bytes.IndexAny(data, "\r\n")
	}))
	var lines []string
	for s.Scan() {
		lines = append(lines, s.Text())
	}
	if strings.Join(lines, "|") != long+"||b|c" || searched > 2*len(text) {
		t.Errorf("it searched %d bytes of %d, for %d lines", searched, len(text), len(lines))
	}
}
