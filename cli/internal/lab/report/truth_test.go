package report

import (
	"bytes"
	"compress/zlib"
	"image/color"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

func TestFirstsPiecesAreDrawnAtTheBottom(t *testing.T) {
	for _, game := range []*games.Game{checkers.Game, chess.Game} {
		occupants, cells := games.Occupants(game.NewCursor()), Facing(game).Cells
		rowOf := func(side games.Side) float64 {
			return cells[slices.IndexFunc(occupants, func(o games.Occupant) bool { return o.Owner == side })].Y
		}
		if rowOf(games.First) < rowOf(games.Second) {
			t.Errorf("%s is upside down", game.Name())
		}
	}
	if !slices.Equal(Facing(othello.Game).Cells, othello.Game.Board().Cells) {
		t.Error("Othello, whose sides do not face each other, is turned")
	}
}

func TestABandInAPDFHasTheColourOfItsLine(t *testing.T) {
	point := func(x float64) Point { return Point{x, arena.Estimate{Value: 1, Low: 0, High: 2}} }
	pdf := must.Get(PDF.Render(Chart{Series: []Series{{Points: []Point{point(0), point(1)}}}}))
	_, stream, _ := bytes.Cut(pdf, []byte("stream\n"))
	drawn := must.Get(io.ReadAll(must.Get(zlib.NewReader(bytes.NewReader(stream)))))
	fills := regexp.MustCompile(`(?m)^\S+ \S+ \S+ rg$`).FindAllString(string(drawn), -1) // greys have one number
	if hues := slices.Compact(slices.Sorted(slices.Values(fills))); !slices.Equal(hues, []string{"0.000 0.447 0.698 rg"}) {
		t.Errorf("its colours are %q", hues)
	}
}

// A dark page inverts lightness and keeps hues, so only the hue can be what a caption names.
func TestHigherIsBluer(t *testing.T) {
	blueness := func(x float64) int {
		c := color.NRGBAModel.Convert(heat(x)).(color.NRGBA)
		return int(c.B) - int(c.R)
	}
	if blueness(0.1) >= blueness(0.5) || blueness(0.5) >= blueness(1) {
		t.Error("it is not")
	}
}

func TestATermIsExplainedOnceWhereItFirstAppears(t *testing.T) {
	p := &Page{}
	p.Say("The champion is strong.")
	p.Heading("Later")
	p.Table("sizes", NewTable("champion", "links"))
	p.Table("folded", &Table{Head: []string{"genome"}, Details: true})
	before, after, _ := strings.Cut(string(must.Get(p.HTML())), "Later</h2>")
	explained := regexp.MustCompile(`<dt>.*?</dt>`)
	if got := explained.FindAllString(before, -1); !slices.Equal(got, []string{"<dt>Champion</dt>"}) {
		t.Errorf("the first section explains %q", got)
	}
	if got := explained.FindAllString(after, -1); !slices.Equal(got, []string{"<dt>Link</dt>"}) {
		t.Errorf("the second explains %q", got)
	}
}
