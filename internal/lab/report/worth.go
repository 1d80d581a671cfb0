package report

import (
	"fmt"
	"image/color"
	"math"
	"math/bits"
	"slices"
	"strings"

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
// heat map for each kind of piece, in each stage of the game.
type Worth struct {
	game      *games.Game
	Stages    []string    // their names, or one empty name for the whole game
	Cells     [][]float64 // for each stage and kind of piece; NaN where none was seen to come or go
	Explained float64     // the share of the evaluator's variance that it accounts for
}

// sample is a position of a random game, with its value.
type sample struct {
	terms []term
	value float64
}

// NewWorth fits a counter to an evaluator's values of the positions of random games, by least squares. It
// fits one to each stage of the game if the evaluator has phases. It returns nil for a game with no board
// or a very large one.
func NewWorth(game *games.Game, evaluator search.Evaluator, hasPhases bool) *Worth {
	const (
		positions    = 10_000 // in each stage
		mostUnknowns = 2_000
		panels       = 4 // which fit on a screen
	)
	cells, kinds, stages := len(game.Board().Cells), len(game.Pieces()), 1
	if cells == 0 || cells*kinds > mostUnknowns {
		return nil
	}
	if hasPhases {
		stages = max(panels/kinds, 1)
	}
	samples := sampleValues(game, evaluator, stages*positions)
	slices.SortStableFunc(samples, func(a, b sample) int { return len(a.terms) - len(b.terms) })
	w := &Worth{game: game}
	for stage := range slices.Chunk(samples, positions) {
		weights, explained := fitCounter(stage, cells*kinds)
		if weights == nil {
			return nil
		}
		name := ""
		if stages > 1 {
			name = fmt.Sprintf("%d to %d pieces", len(stage[0].terms), len(stage[positions-1].terms))
		}
		w.Stages = append(w.Stages, name)
		w.Cells = slices.AppendSeq(w.Cells, slices.Chunk(weights, cells))
		w.Explained += explained / float64(stages)
	}
	return w
}

func sampleValues(game *games.Game, evaluator search.Evaluator, count int) (samples []sample) {
	c, rng := game.NewCursor(), random.New(0)
	for range count {
		if len(c.Moves()) == 0 {
			c.Reset()
		}
		here := c.Here()
		values := make([]float32, here.Stride())
		evaluator.Evaluate(here, values)
		samples = append(samples, sample{terms: pieces(nil, game, here.At(0)), value: float64(values[0])})
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	return samples
}

// fitCounter returns n weights, or nil, and the share of the variance that they explain.
func fitCounter(samples []sample, n int) (weights []float64, explained float64) {
	const ridge, fewest = 0.1, 10 // a piece that was seen fewer times gets no weight
	normal, moments := make([]float64, (n+1)*(n+1)), make([]float64, n+1)
	var squares float64
	for _, s := range samples {
		terms := append(slices.Clip(s.terms), term{n, 1}) // one more unknown, for having the move
		for _, a := range terms {
			moments[a.unknown] += a.sign * s.value
			for _, b := range terms {
				normal[a.unknown*(n+1)+b.unknown] += a.sign * b.sign
			}
		}
		squares += s.value * s.value
	}
	for i := range n {
		normal[i*(n+2)] += ridge
	}
	var fit mat.VecDense
	if fit.SolveVec(mat.NewDense(n+1, n+1, normal), mat.NewVecDense(n+1, moments)) != nil || math.IsNaN(squares-squares) {
		return nil, 0
	}
	weights = fit.RawVector().Data
	constant := moments[n] * moments[n] / float64(len(samples))
	explained = (floats.Dot(weights, moments) - constant) / max(squares-constant, 1e-9)
	for i := range n {
		if normal[i*(n+2)] < fewest {
			weights[i] = math.NaN()
		}
	}
	return weights[:n], explained
}

// title names a row of the Cells.
func (w *Worth) title(row int) string {
	kinds := w.game.Pieces()
	return strings.TrimSuffix(kinds[row%len(kinds)].Name+", "+w.Stages[row/len(kinds)], ", ")
}

type term struct {
	unknown int
	sign    float64
}

// pieces appends a term for each piece, on its cell as its owner sees the board.
func pieces(terms []term, game *games.Game, v games.View) []term {
	board, kinds, perPlane := game.Board(), len(game.Pieces()), game.Bit(1, 0)/64
	for w := range 2 * kinds * perPlane {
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
	for i, row := range w.Cells {
		for cell, worth := range row {
			t.Add(Text(w.title(i)), Text(w.game.Board().Cells[cell].Name), Number("%.3f", worth))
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
	for i, row := range w.Cells {
		corner := vg.Point{X: c.Min.X + panel*vg.Length(i%2), Y: c.Max.Y - (panel+panelTitle)*vg.Length(i/2) - panelTitle}
		c.FillText(lettering(10, text.XLeft), corner.Add(vg.Point{Y: panelTitle / 2}), label(w.title(i)))
		planBoard(w.game.Board().Cells, panelBoard).drawNumbers(c, corner, row, largest, verb)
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
