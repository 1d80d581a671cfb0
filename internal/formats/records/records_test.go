package records

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	theirs "github.com/corentings/chess/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/draughts"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/display"
)

var byName = map[string]*games.Game{
	"hex-5": hex.Games[0], "othello": othello.Game, "checkers": checkers.Game, "chess": chess.Game, "draughts": draughts.Game, "kalah": kalah.Game,
}

func read(game *games.Game, name string, data []byte) (all []Record, failures error) {
	reader, err := NewReader(game, name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for record, err := range reader.All() {
		failures = errors.Join(failures, err)
		if err == nil {
			all = append(all, record)
		}
	}
	return all, failures
}

func TestRealFilesRead(t *testing.T) {
	for name, want := range map[string]struct {
		games, rejected int
		saying          string
	}{
		"othello/games/WTH_1977.wtb": {games: 12}, "othello/games/WTH_1985.wtb": {games: 954},
		"othello/games/egaroucid-selfplay-0000002.txt": {games: 1000},
		"othello/games/test.ggf":                       {games: 1}, "othello/games/test2.ggf": {2, 1, "game 1: it is another variant: its board size is 4"},
		"checkers/games/tinsley.pdn": {723, 1, "game 541: ply 123"}, "checkers/games/OCA_2.0.pdn": {games: 43},
		"checkers/games/goulds.pdn": {games: 262}, "checkers/games/beginner.pdn": {games: 58}, "checkers/games/Principles of Strategy.pdn": {games: 16},
		"checkers/other-variants/Cat.B1.pdn": {0, 37, "another variant"}, "checkers/other-variants/wk2003.pdn": {0, 23, "its GameType is 20"},
		"chess/games/Capablanca.pgn": {games: 597}, "chess/games/Morphy.pgn": {games: 211}, "chess/games/Reshevsky.pgn": {games: 1267},
		"chess/games/variations.pgn": {games: 1}, "chess/games/utf8-bom.pgn": {games: 2}, "chess/games/lichess_multiple_command.pgn": {games: 1},
	} {
		all, err := read(byName[strings.Split(name, "/")[0]], name, must.Get(os.ReadFile(must.Data(t, name))))
		if len(all) != want.games || (err == nil) != (want.rejected == 0) || err != nil && strings.Count(err.Error(), want.saying) != want.rejected {
			t.Errorf("%s has %d games, and %v", name, len(all), err)
		}
	}
}

func TestPGNReadsAsTheChessLibraryReadsIt(t *testing.T) {
	data := must.Get(os.ReadFile(must.Data(t, "chess/games/Morphy.pgn")))
	scanner, c := theirs.NewScanner(bytes.NewReader(data)), chess.Game.WithoutDraws().NewCursor()
	for i, record := range must.Get(read(chess.Game, "", data)) {
		var want []string
		for _, m := range must.Get(scanner.ParseNext()).Moves() {
			want = append(want, m.String())
		}
		must.Do(c.Replay(record.Transcript))
		if !slices.Equal(display.History(c), want) {
			t.Errorf("game %d differs", i+1)
		}
	}
}

func TestWhatIsWrittenReadsBackTheSame(t *testing.T) {
	rng := random.New(1)
	for _, game := range []*games.Game{othello.Game, checkers.Game, chess.Game, kalah.Game, draughts.Game, amazons.Games[0]} {
		for _, format := range formats {
			if !format.suits(game) || format.write == nil {
				continue
			}
			var want []Record
			var text []byte
			for n, c := 0, game.WithMaxPlies(150).NewCursor(); n < 30; n++ {
				for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
					if len(c.History()) == n && n%2 == 1 && c.Text() != "" && c.Transcript().Start == "" {
						must.Do(c.Load(c.Text()))
					}
				}
				r := Record{Transcript: c.Transcript(), Result: new(c.Result())}
				if format != List || Usual(game) == List {
					r.Players = [2]string{`"Zoë" \ (1-0)`, "b\n;)"}
				}
				want, text = append(want, r), append(text, must.Get(format.Text(game, r))...)
			}
			got := must.Get(read(game, "", bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))))
			if !slices.EqualFunc(got, want, func(a, b Record) bool {
				return reflect.DeepEqual(a.Transcript, b.Transcript) && a.Result.Winner == b.Result.Winner && a.Players[0] == b.Players[0]
			}) {
				t.Errorf("%s as %s differs:\n%s", game.Name(), format.name, text)
			}
		}
	}
}

func TestLaterMovesSettleAShortJump(t *testing.T) {
	const start = `[FEN "B:W6,7,14,15,32:B2."] 1. 2x18 ` // over 6 and 14, or over 7 and 15
	for then, want := range map[string]string{"15-11": "2x9x18", "32-28 2. 18-22 14-9 *": "2x11x18"} {
		c := checkers.Game.NewCursor()
		must.Do(c.Replay(must.Get(read(checkers.Game, "", []byte(start+then)))[0].Transcript))
		if got := display.History(c)[0]; got != want {
			t.Errorf("before %s it is %s", then, got)
		}
	}
	_, err := read(checkers.Game, "", []byte(start+"32-28"))
	must.Fail(t, err, `ply 1: "2x18" is ambiguous`)
}

func TestABadGameIsNamedAndTheRestAreKept(t *testing.T) {
	for _, test := range []struct{ game, text, saying string }{
		{"othello", "f5d6 33-31\nf5f5\nF5 D6 C3", `game 2: line 2: ply 2: "f5"`},
		{"othello", "(;B[f5];)(;TY[8a]B[f5];)\n1 (;B[F5]W[d6];)", "game 2: it is another variant"},
		{"othello", "(;B[f5];)(;B[f5]W[d(;B[f5];)", "game 2: it is cut short"},
		{"chess", "[Event \"a\"] 1.e4 (1.d4 {)}) e5 $1 * [Event \"b\"] 1. e5 1-0 1. 0-0? *\n1. d4 *", `game 2: ply 1: "e5"`},
		{"chess", "[Event \"a\"]\n1. e4 {oops\n[Event \"b\"]\n1. e4\n[Event \"c\"]", "game 1: a comment or a variation is never closed"},
		{"chess", "[Event \"a\"] * [Variant \"Chess960\"] * [Event \"c\"] *", "game 2: it is another variant"},
		{"checkers", "[Event \"a\"] \n11 - 15! 1-0 [Event \"b\"] 1. 22-18 * [Event \"c\"] 9X13 *", "game 2: it is another variant"},
	} {
		all, err := read(byName[test.game], "file", []byte(test.text))
		must.Fail(t, err, "file, "+test.saying)
		if len(all) != 2 {
			t.Errorf("%q has %d games", test.text, len(all))
		}
	}
}

// shortWTHOR is a file of one short game.
var shortWTHOR = append([]byte{4: 1, 12: 8, 22: 32, 24: 56, 25: 64, 26: 33}, make([]byte, 57)...)

// FuzzRead holds that any text gives games or errors, and that its games can be written and read again.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		string(shortWTHOR), "f5d6c3 +2\n", "(;GM[Othello]PB[a]RE[+2.0:r]B[f5//1]W[D6];)", "[FEN \"B:W6,7,14,15,32:B2.\"]\n1. 2x18 {a} (1-0) 15-11 0-1",
		"[White \"\\\"\"]\n1. e4 e5 2. Nf3 $1 ; x\n1/2-1/2", "8/P7/8/8/8/8/8/K6k w - - 0 1 | a8=Q+ 1-0",
		"(;GM[2]C[a\\]]AB[aa:bb];B[cd](;W[cc])(;W[ce]))", "id;moves\n1;f5d6", "Tiger: f5d6c3 # [Black \"a\"]", "[Event\n\"a\"] /W:W31:B1/ 1 31-26* 1. 32-28",
		`4k3/8/8/8/8/8/8/R3K3 w - - hmvc 9; c0 "a|b"; c9 "1-0";`,
		"(;GM[11]SZ[5];B[a2];W[swap-pieces];B[c3];W[resign])(;AW[a1:b2]PL[W];W[cc])", "a2 swap c3 White resigns 1-0", "# a\n#,fen,pgn\n1,,a1 resign",
		"[Result \"7-3\"] 1. 32-28 resign 7-3 1. 33-28 1+ - 1-",
	} {
		for format := range formats {
			f.Add(uint8(format), []byte(seed))
		}
	}
	f.Fuzz(func(t *testing.T, n uint8, data []byte) {
		format := formats[int(n)%len(formats)]
		for _, game := range byName {
			if !format.suits(game) {
				continue
			}
			all, _ := read(game, format.extension, data)
			for _, record := range all {
				text := must.Get(Usual(game).Text(game, record))
				if again := must.Get(read(game, "", text)); len(again) != 1 || !slices.Equal(again[0].Moves, record.Moves) {
					t.Fatalf("%s reads as %+v", text, again)
				}
			}
		}
	})
}

func BenchmarkWTHOR(b *testing.B) {
	data := must.Get(os.ReadFile(must.Data(b, "othello/games/WTH_1985.wtb")))
	for b.Loop() {
		parts := []io.Reader{bytes.NewReader(data)}
		for range 104 { // for 100,170 games
			parts = append(parts, bytes.NewReader(data[16:]))
		}
		for _, err := range must.Get(NewReader(othello.Game, ".wtb", io.MultiReader(parts...))).All() {
			must.Do(err)
		}
	}
}
