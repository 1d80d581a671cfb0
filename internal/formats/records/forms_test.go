package records

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/draughts"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/display"
)

func TestFilesAsPeopleHaveThemReadAsTheGamesThatTheyAre(t *testing.T) {
	const kings = "4k3/8/8/8/8/8/8/R3K3 w - - "
	for _, test := range []struct{ game, name, text, want string }{
		{"chess", ".pgn", "1 e4 e5 2 Nf3 Nc6* 1.d4 1... d5 1. c4 {a} 1. ... c5 0-1", "e2e4 e7e5 g1f3 b8c6 *; d2d4 d7d5 *; c2c4 c7c5 0-1"},
		{"chess", ".pgn", "e4 e5* d4 d5*", "e2e4 e7e5 *; d2d4 d7d5 *"},
		{"chess", "", "[Event \"a\nb\"]\n[Result\n\"1-0\"]\n1. e4 *", "e2e4 1-0"},
		{"chess", ".pgn", "1. a4 Z0 2. a5 1-0", `ply 2: "Z0" is a null move`},
		{"chess", ".pgn", "[Result \"1-0\"] 1. d4 0-1", "tag is 1-0, but its moves end with 0-1"},
		{"chess", ".epd", kings + `c0 "a | b # c; hmvc 1"; hmvc 98; fmvn 80; c9 "0-1";`, kings + "98 80 | 0-1"},
		{"chess", ".epd", kings + "3 7 [0.5]\n" + kings + `3 7 "1-0";`, kings + "3 7 | 1/2-1/2; " + kings + "3 7 | 1-0"},
		{"chess", "", "C60 Ruy Lopez 1. e4 e5\n1. e4 c5\tSicilian 2.c3", "e2e4 e7e5 *; e2e4 c7c5 *"},
		{"checkers", ".pdn", "1. 11-15* 23-19* 1. 9-13 *", "11-15 23-19 *; 9-13 *"},
		{"checkers", ".pdn", `/FEN "W:W18:B1"/ 18-15 *`, "W:W18:B1 | 18-15 *"},
		{"checkers", ".pdn", "1. 11-15 /W:W18:B1/ 18-15 *", "ply 2: it sets up a new position"},
		{"checkers", ".pdn", "1. f6-e5 e3f4 *\n[GameType \"21,B,8,8,A0,0\"] 1. c3-d4 *", "11-15 23-19 *; 11-15 *"},
		{"checkers", ".pdn", "1. c3-d4 *", "its squares have letters"},
		{"checkers", ".pdn", "1. 32-28 17-22 2. 28x17 12x21 3. 37-32 *", "read it as the game draughts"},
		{"draughts", ".pdn", "[GameType \"20\"] 1. 32-28 c7-d6 2-0", "32-28 17-22 1-0"},
		{"draughts", ".pdn", "[FEN \"W:W18:B1\"] *", "needs the tag"},
		{"othello", "", "[Result \"20-44\"] 1. F5 D6 20-44", "f5 d6 0-1"},
		{"othello", "", "[Variant \"hex-9\"] 1. f5 *", `a game of "hex-9"`},
		{"othello", "", "(;FF[4]GM[2]C[(;a\\])]RE[B+R];B[fe](;W[df];B[cc])(;W[ff]))\n(;GM[2];B[cd])", "f5 d6 c3 1-0; c4 *"},
		{"othello", ".sgf", "(;GM[1];B[fe])", "it is not Othello"},
		{"othello", "", "(;TY[0]RE[+0.00:l]B[f5];)", "f5 *"},
		{"othello", ".csv", "id;Moves;result\n1;f5d6;1-0\n;;\n2;\"c4 c3\";", "f5 d6 1-0; c4 c3 *"},
		{"othello", ".csv", "sep=;\rMy games\r\rid;moves\r1;f5d6\r", "f5 d6 *"},
		{"othello", ".csv", "f5,d6,c3", "f5 d6 c3 *"},
		{"othello", ".csv", "id,winner\n1,2", "must name a column"},
		{"othello", "", "% endings\nTiger = F5d6C3 % good\nf5f6  Diagonal opening", "f5 d6 c3 *; f5 f6 *"},
		{"othello", "", "f5 d6 z9 Tiger", `"z9" is not a legal move`},
		{"othello", "", "f5d6resign\nf5 Resigns.\nf5 resign 0-1\nf5 d6 White resigned\nf5 resign d6", "f5 d6 0-1; f5 1-0; f5 0-1; f5 d6 1-0"},
		{"othello", "", "(;B[f5]W[resign//2];)(;B[resign]W[f5];)", "f5 1-0"},
		{"othello", ".csv", "moves,result\nf5 resign,\nf5 resign,0-1", "f5 1-0; f5 0-1"},
		{"chess", ".pgn", "1. e4 resigns * 1. d4 White resigns 1. c4 e5 2. resign 0-1", "e2e4 1-0; d2d4 0-1; c2c4 e7e5 0-1"},
		{"checkers", ".pdn", "1. 11-15 resign", "11-15 1-0"},
		{"kalah", "", "3 resign", "3 0-1"},
		{"draughts", ".pdn", "1. 32-28 4-6 1. 33-28 resign 7-3 1. 34-30 5-5", "32-28 0-1; 33-28 1-0; 34-30 1/2-1/2"},
		{"draughts", ".pdn", `[Result "1+ - 1-"] 1. 32-28 1+ - 1- [Result "1/2 - 1 1/2"] 1. 33-28 * [Result "1.02-0.98"] 1. 34-30`, "32-28 1/2-1/2; 33-28 1/2-1/2; 34-30 1/2-1/2"},
		{"draughts", ".pdn", `[GameType "20"][Result "8-2"][FEN "W:WK8:B36"] 1. 8-2 36-41 8-2`, "W:WK8:B36 | 8-2 36-41 1-0"},
		{"draughts", ".pdn", `[GameType "20"][FEN "W:WK8:B36"] 1. 8-2`, "W:WK8:B36 | 8-2 *"},
		{"hex-5", "", "(;GM[11]PB[a]PW[b];B[a2];W[SWAP];W[c3];B[resign])", `a2 c3 0-1 # [Black "b"] [White "a"]`},
		{"hex-5", "", "(;GM[11]SZ[5:5];B[a2];W[swap-sides](;W[c3];B[forfeit])(;W[d3]))", `a2 c3 0-1 # [Termination "forfeit"]`},
		{"hex-5", "", "(;EV[hex.a]RE[W];W[ab];B[swap];W[cc])", "-O----------------------- X | c3 0-1"},
		{"hex-5", "", "a2 swap-pieces c3", "-O----------------------- X | c3 *"},
		{"hex-5", "", "(;GM[11];AB[a1][a2][a3][a4][b4]AW[e1];W[e2])", "X---OX----X----XX-------- O | e2 *"},
		{"hex-5", "", "(;GM[11];B[a2];W[a3];B[swap])", "ply 3: a swap can only be the second move"},
		{"hex-5", "", "(;GM[11];B[a2];W[resign];B[a3])", "comes after a resignation"},
		{"hex-5", "", "(;GM[11]SZ[11];B[a2])", "its board size is 11, not 5"},
		{"hex-5", "", "(;GM[1]SZ[5];B[aa])", "it is not Hex"},
		{"othello", ".csv", "# columns: id, moves\nmoves,id\nf5,1\n# the end", "f5 *"},
		{"othello", ".csv", "# saved today\n#,moves\n#1,f5\n2,c4", "f5 *; c4 *"},
		{"chess", ".txt", "eco\tname\tpgn\tepd\nB00\tKing, pawn\t1. e4\trnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -", "e2e4 *"},
		{"chess", ".csv", "FEN,Moves\n" + kings + "0 1,a1a2\n" + kings + "0 1,", kings + "0 1 | a1a2 *; " + kings + "0 1 | *"},
		{"othello", "", "f5 pas d6", `"pa" is not a legal move`},
	} {
		game := byName[test.game]
		all, err := read(game, test.name, []byte(test.text))
		var lines []string
		for _, record := range all {
			lines = append(lines, strings.TrimSpace(string(must.Get(List.Text(game, record)))))
		}
		if got := strings.Join(lines, "; "); got != test.want && (got != "" || !strings.Contains(fmt.Sprint(err), test.want)) {
			t.Errorf("%q reads as %q (%v), want %q", test.text, got, err, test.want)
		}
	}
}

func TestTheOtherVariantsAreInternationalDraughts(t *testing.T) {
	for name, count := range map[string]int{"Cat.B1.pdn": 37, "wk2003.pdn": 23} {
		all, err := read(draughts.Game, name, must.Get(os.ReadFile(must.Data(t, "checkers/other-variants/"+name))))
		if len(all) != count || err != nil {
			t.Errorf("%s has %d games, and %v", name, len(all), err)
		}
	}
}

func TestConvertingKeepsTheTags(t *testing.T) {
	all := must.Get(read(checkers.Game, "", []byte(`[Site "Here"] [BlackElo "2400"] [Round "3"] 1. 11-15 *`)))
	text := string(must.Get(Usual(checkers.Game).Text(checkers.Game, all[0])))
	for _, tag := range []string{`[Site "Here"]`, `[BlackElo "2400"]`, `[Round "3"]`} {
		if !strings.Contains(text, tag) {
			t.Errorf("%s is lost from\n%s", tag, text)
		}
	}
}

func TestAlgebraicNotationMarksJustTheChecks(t *testing.T) {
	c, rng := chess.Game.NewCursor(), random.New(1)
	inCheck := slices.IndexFunc(chess.Game.Features(), func(f games.Feature) bool { return f.Name == "in-check" })
	for range 30 {
		must.Do(c.Load("r3k2r/1PP3P1/8/8/2pP4/8/1pp3p1/R3K2R b kq d3 0 1"))
		_, spell, err := spellAlgebraically(c)
		must.Do(err)
		for len(c.Moves()) > 0 && len(c.History()) < 30 {
			m := c.Moves()[rng.IntN(len(c.Moves()))]
			text := must.Get(spell(m))
			isSame := must.Get(c.ParseMove(text)) == m
			c.Push(m)
			if !isSame || strings.ContainsAny(text, "+#") != (c.Here().At(0).Feature(inCheck) == 1) {
				t.Fatalf("%v ends with %s", display.History(c), text)
			}
		}
	}
}
