package arena

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

// leastImage returns the first in order of an Othello position's 8 images. It does not use the hash that
// divides the openings.
func leastImage(position string) string {
	var images []string
	for symmetry := range 8 {
		image := []byte(position)
		for cell := range 64 {
			row, column := cell/8, cell%8
			if symmetry&1 != 0 {
				row = 7 - cell/8
			}
			if symmetry&2 != 0 {
				column = 7 - column
			}
			if symmetry&4 != 0 {
				row, column = column, row
			}
			image[8*row+column] = position[cell]
		}
		images = append(images, string(image))
	}
	return slices.Min(images)
}

// drawn returns the Othello positions, less their images, at which some pairs of games begin.
func drawn(o Openings, pairs int) map[string]bool {
	c, positions := othello.Game.NewCursor(), map[string]bool{}
	for pair := range pairs {
		must.Get(o.setUp(c, 1, pair))
		positions[leastImage(c.Text())] = true
	}
	return positions
}

func openingsFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "openings.txt")
	must.Do(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// randomLines returns a list of random Othello openings.
func randomLines(count int) string {
	var text strings.Builder
	c := othello.Game.NewCursor()
	for pair := range count {
		must.Get(RandomOpenings(8).setUp(c, 2, pair))
		text.WriteString(c.Text() + "\n")
	}
	return text.String()
}

func TestTrainingDrawsNoUnseenOpeningNorItsImage(t *testing.T) {
	trained := drawn(must.Get(LoadTrainingOpenings(t.Context(), othello.Game, "random", true)), 50_000)
	check := func(t *testing.T, spec string, wantShared bool) {
		positions, shared := drawn(must.Get(LoadOpenings(t.Context(), othello.Game, spec)), 11_000), 0
		for position := range positions {
			if trained[position] {
				shared++
			}
		}
		if shared > 0 != wantShared || len(positions) < 100 {
			t.Errorf("%s: training draws %d of %d openings", spec, shared, len(positions))
		}
		t.Logf("%s: training draws %d of %d openings", spec, shared, len(positions))
	}
	list := openingsFile(t, randomLines(1000))
	check(t, "random", true)
	check(t, "unseen", false)
	check(t, list, true)
	check(t, list+",unseen", false)
	t.Run("XOT", func(t *testing.T) {
		xot := must.Data(t, "othello/openings/xot-large.txt")
		check(t, xot, true)
		check(t, xot+",unseen", false)
		check(t, xot+",unseen,plies=8", false)
		check(t, xot+",plies=8,unseen", false)
	})
}

func TestRandomOpeningsOfAnyLengthCanBeUnseen(t *testing.T) {
	openings, c := must.Get(LoadOpenings(t.Context(), othello.Game, "random:4,unseen")), othello.Game.NewCursor()
	for pair := range 50 {
		must.Get(openings.setUp(c, 1, pair))
		if len(c.History()) != 4 || shareOf(c) != heldOut {
			t.Fatalf("training may draw %v, or it has not 4 plies", c.History())
		}
	}
	for spec, saying := range map[string]string{
		"random:4,unsen":  "the only option of random openings is unseen",
		"random:0,unseen": "never unseen",
		"start,unseen":    "start takes no options",
	} {
		_, err := LoadOpenings(t.Context(), othello.Game, spec)
		must.Fail(t, err, saying)
	}
}

func TestTrainingRefusesUnseenOpenings(t *testing.T) {
	for _, spec := range []string{"unseen", "random,unseen", "random:4,unseen", openingsFile(t, randomLines(50)) + ",unseen"} {
		_, err := LoadTrainingOpenings(t.Context(), othello.Game, spec, true)
		must.Fail(t, err, "kept for measuring")
	}
}

func TestALimitThatTheOpeningUsesUpIsRefused(t *testing.T) {
	list := openingsFile(t, "f5\nf5d6c3d3c4f4f6f3\n")
	for _, spec := range []string{"random", "unseen", "random:8", list} {
		for _, limit := range []int{4, 8} {
			_, err := LoadOpenings(t.Context(), othello.Game.WithMaxPlies(limit), spec)
			must.Fail(t, err, "an opening of 8 plies uses up the limit")
		}
		must.Get(LoadOpenings(t.Context(), othello.Game.WithMaxPlies(9), spec))
	}
	_, err := LoadTrainingOpenings(t.Context(), othello.Game.WithMaxPlies(8), "start", true)
	must.Fail(t, err, "raise max-plies")
}

func TestOpeningsThatEndTheGameAreNamed(t *testing.T) {
	const mate, repetition = "f3 e5 g4 Qh4#\n", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8\n"
	for text, want := range map[string]string{
		mate + "e4 e5\n" + repetition:                                      "lines 1 and 3 end the game",
		"# a comment\n\ne4 e5\n" + mate:                                    "line 4 ends the game",
		"e4\n" + strings.Repeat(mate, 23):                                  "20, 21 and 3 more end the game",
		"[Event \"a\"]\n1. e4 *\n[Event \"b\"]\n1. f3 e5 2. g4 Qh4# 0-1\n": "game 2 ends the game",
	} {
		openings := must.Get(readOpenings(chess.Game, "", strings.NewReader(text), selection{}))
		if !strings.Contains(openings.Warning(), want) || len(*openings.list) != 1 {
			t.Errorf("%d openings are kept, with the warning %q; want %q", len(*openings.list), openings.Warning(), want)
		}
	}
}
