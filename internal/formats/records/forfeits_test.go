package records

import (
	"bytes"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/internal/dev/must"
)

// eachWritten writes a game of one ply, which First has won, in each format of each game.
func eachWritten(change func(*Record), check func(game *games.Game, f *Format, text []byte)) {
	for _, game := range builtin.Games {
		record := Record{Result: &games.Result{Winner: games.First}}
		record.Moves = game.NewCursor().Moves()[:1]
		change(&record)
		for _, f := range formats {
			if f.write != nil && f.suits(game) {
				check(game, f, must.Get(f.Text(game, record)))
			}
		}
	}
}

func TestEveryFormatKeepsAForfeit(t *testing.T) {
	for _, tags := range [][]Tag{nil, {Infraction}} {
		eachWritten(func(r *Record) { r.Tags = tags }, func(game *games.Game, f *Format, text []byte) {
			again := must.Get(read(game, f.extension, text))[0]
			if again.Result == nil || again.Forfeited() != (tags != nil) || again.HasOutcome() == (tags != nil) {
				t.Errorf("%s in %s: the tags %v are written as %s", game.Name(), f.name, tags, text)
			}
		})
	}
}

func TestOtherProgramsForfeitsAreKnown(t *testing.T) {
	for _, test := range []struct {
		game, name, text string
		isForfeit        bool
	}{
		{"chess", ".pgn", `[Termination "Time forfeit"] 1. e4 1-0`, true},
		{"chess", ".pgn", `[Termination "stalled connection"] 1. e4 1-0`, true},
		{"chess", ".pgn", `[Termination "Normal"] 1. e4 1-0`, false},
		{"chess", ".pgn", `[Termination "adjudication"] 1. e4 1-0`, false},
		{"chess", ".pgn", `[Termination "time forfeit"] 1. f3 e5 2. g4 Qh4# 1-0`, false},
		{"othello", ".ggf", "(;RE[+64.00:t]B[f5];)", true},
		{"othello", ".ggf", "(;RE[+64.00:r]B[f5];)", false},
		{"othello", ".sgf", "(;GM[2]RE[B+Time];B[fe])", true},
		{"othello", ".sgf", "(;GM[2]RE[B+F];B[fe])", true},
		{"othello", ".sgf", "(;GM[2]RE[B+R];B[fe])", false},
		{"othello", ".csv", "moves,result,termination\nf5,1-0,abandoned", true},
	} {
		record := must.Get(read(byName[test.game], test.name, []byte(test.text)))[0]
		if record.HasOutcome() == test.isForfeit {
			t.Errorf("%s: has an outcome: %v", test.text, record.HasOutcome())
		}
	}
}

func TestANameKeepsItsBytesInAnyEncoding(t *testing.T) {
	for _, name := range []string{"René", "Ren\xe9", "\xc0 J\xf6rg\xa0\x85"} { // UTF-8, Latin-1 and Windows-1252
		eachWritten(func(r *Record) { r.Players[0] = name }, func(game *games.Game, f *Format, text []byte) {
			if f == List && Usual(game) != List {
				return // which has no players
			}
			again := must.Get(f.Text(game, must.Get(read(game, f.extension, text))[0]))
			if !bytes.Contains(again, []byte(name)) {
				t.Errorf("%s in %s: %q is lost from %q", game.Name(), f.name, name, again)
			}
		})
	}
}
