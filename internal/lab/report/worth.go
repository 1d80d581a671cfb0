package report

import (
	"fmt"
	"image/color"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

var _ Drawing = (*Worth)(nil)

// Worth is the weighted piece counter that comes nearest to an evaluator. As a [Drawing] it is a
// heat map for each kind of piece.
type Worth struct {
	game      *games.Game
	Cells     [][]float64 // for each kind of piece; NaN where none was seen to come or go
	Explained float64     // the share of the evaluator's variance that it accounts for
}

// NewWorth fits a counter to an evaluator's values of the positions of random games, by least
// squares. It returns nil for a game with no board or a very large one.
func NewWorth(game *games.Game, evaluator search.Evaluator) *Worth {
	const positions, mostUnknowns, ridge = 10_000, 2_000, 0.1
	cells := len(game.Board().Cells)
	n := cells * len(game.Pieces()) // and one more unknown, for having the move
	if n == 0 || n > mostUnknowns {
		return nil
	}
	normal, moments := make([]float64, (n+1)*(n+1)), make([]float64, n+1)
	var squares float64
	var terms []term
	c, rng := game.NewCursor(), random.New(0)
	for range positions {
		if len(c.Moves()) == 0 {
			c.Reset()
		}
		here := c.Here()
		values := make([]float32, here.Stride())
		evaluator.Evaluate(here, values)
		value := float64(values[0])
		terms = append(pieces(terms[:0], game, here.At(0)), term{n, 1})
		for _, a := range terms {
			moments[a.unknown] += a.sign * value
			for _, b := range terms {
				normal[a.unknown*(n+1)+b.unknown] += a.sign * b.sign
			}
		}
		squares += value * value
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	for i := range n {
		normal[i*(n+2)] += ridge
	}
	var fit mat.VecDense
	if fit.SolveVec(mat.NewDense(n+1, n+1, normal), mat.NewVecDense(n+1, moments)) != nil || math.IsNaN(squares-squares) {
		return nil
	}
	weights, constant := fit.RawVector().Data, moments[n]*moments[n]/positions
	w := &Worth{game: game, Explained: (floats.Dot(weights, moments) - constant) / max(squares-constant, 1e-9)}
	for i := range n {
		if normal[i*(n+2)] < 10 {
			weights[i] = math.NaN()
		}
		if i%cells == 0 {
			w.Cells = append(w.Cells, weights[i:i+cells])
		}
	}
	return w
}

type term struct {
	unknown int
	sign    float64
}

// pieces appends a term for each piece, on its cell as its owner sees the board.
func pieces(terms []term, game *games.Game, v games.View) []term {
	board, kinds, perPlane := game.Board(), len(game.Pieces()), game.Bit(1, 0)/64
	for w := range game.Words() {
		for word := v.Word(w); word != 0; word &= word - 1 {
			plane, cell := w/perPlane, w%perPlane*64+bits.TrailingZeros64(word)
			if plane < kinds {
				terms = append(terms, term{plane*len(board.Cells) + cell, 1})
			} else {
				terms = append(terms, term{(plane-kinds)*len(board.Cells) + board.Turned[cell], -1})
			}
		}
	}
	return terms
}

// Caption says what the drawing shows.
func (w *Worth) Caption() string {
	return fmt.Sprintf("What a piece is worth on each square, as %s sees the board and before the model's last activation. This is the "+
		"weighted piece counter nearest to the model on random games, and explains %.0f%% of the variance of its values.",
		w.game.SideName(games.First), 100*w.Explained)
}

// Table returns the numbers in the drawing.
func (w *Worth) Table() *Table {
	t := &Table{Head: []string{"piece", "square", "worth"}, Details: true}
	for kind, row := range w.Cells {
		for cell, worth := range row {
			t.Add(Text(w.game.Pieces()[kind].Name), Text(w.game.Board().Cells[cell].Name), Number("%.3f", worth))
		}
	}
	return t
}

const (
	panel      = figureWidth / 2
	panelBoard = panel - 16
	panelTitle = 20
)

func (w *Worth) size() (width, height vg.Length) {
	return panel * vg.Length(min(len(w.Cells), 2)), (panel + panelTitle) * vg.Length((len(w.Cells)+1)/2)
}

func (w *Worth) draw(c draw.Canvas) error {
	largest := 1e-9
	for _, worth := range slices.Concat(w.Cells...) {
		if math.Abs(worth) > largest {
			largest = math.Abs(worth)
		}
	}
	decimals := min(max(2-int(math.Floor(math.Log10(largest))), 0), 2)
	verb := fmt.Sprintf("%%.%df", decimals)
	for kind, row := range w.Cells {
		corner := vg.Point{X: c.Min.X + panel*vg.Length(kind%2), Y: c.Max.Y - (panel+panelTitle)*vg.Length(kind/2) - panelTitle}
		c.FillText(lettering(10, text.XLeft), corner.Add(vg.Point{Y: panelTitle / 2}), label(w.game.Pieces()[kind].Name))
		planBoard(w.game, panelBoard).drawNumbers(c, corner, row, largest, verb)
	}
	return nil
}

// heat is orange at -1, pale at 0 and blue at 1.
func heat(x float64) color.Color {
	if math.IsNaN(x) {
		return rule
	}
	return tint(signColour(x), 0.65*math.Abs(x))
}

// tint mixes a share of a colour into near white. It is opaque, since a PDF greys what is translucent.
func tint(full color.NRGBA, share float64) color.Color {
	mix := func(channel uint8) uint8 { return uint8(247 + share*(float64(channel)-247)) }
	return color.NRGBA{mix(full.R), mix(full.G), mix(full.B), 0xff}
}
