package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

var _ Drawing = (*Worth)(nil)

// Worth is what an evaluator makes of each piece on each cell. As a [Drawing] it is a heat map for each kind
// of piece, in each stage of the game.
type Worth struct {
	game   *games.Game
	Stages []string    // their names, or one empty name for the whole game
	Cells  [][]float64 // for each stage and kind of piece; NaN where none can stand
}

// worthPositions in each stage give a worth to about a sixth of how it varies between positions.
const worthPositions = 40

// NewWorth puts each piece on each cell of some positions of random games, and asks the evaluator how much that
// adds. It has stages if the evaluator has phases. It returns nil for a game with no board or a very large one.
func NewWorth(game *games.Game, evaluator search.Evaluator, hasPhases, isSymmetric bool) *Worth {
	const mostCells, panels = 2_000, 4 // which fit on a screen
	cells, kinds, stages := len(game.Board().Cells), len(game.Pieces()), 1
	if cells == 0 || cells*kinds > mostCells {
		return nil
	}
	if hasPhases {
		stages = max(panels/kinds, 1)
	}
	w := &Worth{game: game}
	for stage := range slices.Chunk(samplePositions(game, stages*worthPositions), worthPositions) {
		name := ""
		if stages > 1 {
			name = fmt.Sprintf("%d to %d pieces", stage[0].pieces, stage[len(stage)-1].pieces)
		}
		w.Stages = append(w.Stages, name)
		for kind := range kinds {
			row := measureWorth(game, evaluator, stage, kind)
			if isSymmetric { // as if each position had been tried in each of its images
				row = overSymmetries(game, row)
			}
			w.Cells = append(w.Cells, row)
		}
	}
	return w
}

type sample struct {
	games.Transcript
	pieces int
}

// samplePositions returns an unfinished position from each of some random games, those with the fewest pieces first.
func samplePositions(game *games.Game, count int) (samples []sample) {
	c, rng := game.NewCursor(), random.New(0)
	for i := range count {
		for c.Reset(); len(c.Moves()) > 0; {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
		for range 1 + i*len(c.History())/count {
			c.Pop()
		}
		pieces := slices.DeleteFunc(games.Occupants(c), games.Occupant.IsEmpty)
		samples = append(samples, sample{Transcript: c.Transcript(), pieces: len(pieces)})
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return a.pieces - b.pieces })
	return samples
}

// measureWorth returns the mean gain to its owner of a piece on each cell, as that owner sees the board.
func measureWorth(game *games.Game, evaluator search.Evaluator, samples []sample, kind int) []float64 {
	c, turned := game.NewCursor(), game.Board().Turned
	sums, counts := make([]float64, len(turned)), make([]float64, len(turned))
	var values []float32
	value := func(cell int, at games.Occupant) float64 {
		b := c.Changed(cell, at)
		if b == nil {
			return math.NaN()
		}
		values = slices.Grow(values[:0], b.Stride())[:b.Stride()]
		evaluator.Evaluate(b, values)
		return float64(values[0])
	}
	for _, s := range samples {
		_ = c.Replay(s.Transcript) // it was played under these rules
		for seen := range turned {
			for owner, cell := range [...]int{games.First: seen, games.Second: turned[seen]} {
				gain := value(cell, games.Occupant{Owner: games.Side(owner), Kind: kind}) - value(cell, games.Occupant{Owner: games.Nobody})
				if games.Side(owner) != c.Turn() {
					gain = -gain
				}
				if !math.IsNaN(gain) {
					sums[seen] += gain
					counts[seen]++
				}
			}
		}
	}
	floats.Div(sums, counts)
	return sums
}

func overSymmetries(game *games.Game, row []float64) []float64 {
	means := make([]float64, len(row))
	for _, images := range game.Symmetries() {
		for cell, image := range images {
			means[cell] += row[image] / float64(len(game.Symmetries()))
		}
	}
	return means
}

// title names a row of the Cells.
func (w *Worth) title(row int) string {
	kinds := w.game.Pieces()
	return strings.TrimSuffix(kinds[row%len(kinds)].Name+", "+w.Stages[row/len(kinds)], ", ")
}

// Caption says what the drawing shows.
func (w *Worth) Caption() string {
	caption := fmt.Sprintf("What a piece is worth on each square, as %s sees the board: how much the model's value rises, before its last "+
		"activation, when the piece is put there. It is the mean over %d positions of random games.", w.game.SideName(games.First), worthPositions)
	if !w.game.HasPlace() && len(w.game.Features()) > 0 {
		caption += " It leaves out what the piece adds to the features, since the game has no Place."
	}
	return caption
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

// panelsAcross returns how many boards fit side by side in a figure.
func panelsAcross(width vg.Length) int {
	if width < figureWidth-margins {
		return 1
	}
	return 2
}

func (w *Worth) size(room vg.Length) (width, height vg.Length) {
	across, rows := panelsAcross(room), planBoard(Facing(w.game), panelBoard).height+panelTitle+8
	return room, rows*vg.Length((len(w.Cells)+across-1)/across) + 8
}

func (w *Worth) draw(c draw.Canvas) error {
	largest := 1e-9
	for _, worth := range slices.Concat(w.Cells...) {
		if math.Abs(worth) > largest {
			largest = math.Abs(worth)
		}
	}
	decimals := min(max(2-int(math.Floor(math.Log10(largest))), 0), 2)
	plan, across := planBoard(Facing(w.game), panelBoard), panelsAcross(c.Size().X)
	verb := fmt.Sprintf("%%.%df", decimals)
	for i, row := range w.Cells {
		corner := vg.Point{X: c.Min.X + panel*vg.Length(i%across), Y: c.Max.Y - (plan.height+panelTitle+8)*vg.Length(i/across) - panelTitle}
		c.FillText(lettering(10, text.XLeft), corner.Add(vg.Point{Y: panelTitle / 2}), label(w.title(i)))
		plan.drawNumbers(c, corner, row, largest, verb)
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

// tint mixes a share of a colour into near white.
func tint(full color.NRGBA, share float64) color.Color {
	mix := func(channel uint8) uint8 { return uint8(247 + share*(float64(channel)-247)) }
	return color.NRGBA{mix(full.R), mix(full.G), mix(full.B), 0xff}
}
