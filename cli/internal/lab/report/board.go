package report

import (
	"image/color"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
)

// boardPlan places the cells of a board below and to the right of a corner.
type boardPlan struct {
	cells     []games.Cell
	lines     [][2]int
	left, top float64
	side      vg.Length // of a cell
	pitch     vg.Length // of the rows, as a share of that: hexagons lie closer
	height    vg.Length
}

// Facing returns a game's board as the page for playing shows it at first: with First's pieces at the bottom.
func Facing(game *games.Game) games.Board {
	board := game.Board()
	board.Cells = facing(game, board.Cells)
	return board
}

func facing(game *games.Game, cells []games.Cell) []games.Cell {
	if game.Near() != games.Second {
		return cells
	}
	turned := slices.Clone(cells)
	for i, cell := range cells {
		turned[i].X, turned[i].Y = -cell.X, -cell.Y
	}
	return turned
}

// planBoard fits a board into a square.
func planBoard(board games.Board, square vg.Length) boardPlan {
	b := boardPlan{cells: board.Cells, lines: board.Lines}
	var xs, ys []float64
	for _, cell := range b.cells {
		xs, ys = append(xs, cell.X), append(ys, cell.Y)
	}
	b.pitch = 1
	if _, rows := board.Axes(); len(rows) > 1 {
		b.pitch = vg.Length(min(max(rows[1]-rows[0], 0.8), 1))
	}
	b.left, b.top = floats.Min(xs), floats.Min(ys)
	columns, rows := floats.Max(xs)-b.left+1, floats.Max(ys)-b.top+1
	b.side = square / vg.Length(max(columns, rows))
	b.height = b.side * vg.Length(rows)
	return b
}

// square returns the place of a cell, with a gap to its neighbours.
func (b boardPlan) square(corner vg.Point, cell int) vg.Rectangle {
	at := corner.Add(vg.Point{X: b.side * vg.Length(b.cells[cell].X-b.left), Y: -b.side * vg.Length(b.cells[cell].Y-b.top+1)})
	gap := min(b.side/10, 1)
	return vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: b.side - gap, Y: b.side*b.pitch - gap})}
}

// drawLines draws those of a board of points and lines. Its cells go on top.
func (b boardPlan) drawLines(c draw.Canvas, corner vg.Point) {
	middle := func(cell int) vg.Point {
		square := b.square(corner, cell)
		return square.Min.Add(square.Size().Scale(0.5))
	}
	for _, line := range b.lines {
		c.StrokeLines(draw.LineStyle{Color: grey, Width: 0.6}, []vg.Point{middle(line[0]), middle(line[1])})
	}
}

// drawNumbers draws a heat map, with each cell's name, and its number if that would be legible.
func (b boardPlan) drawNumbers(c draw.Canvas, corner vg.Point, numbers []float64, largest float64, verb string) {
	const roomForNumber = 22
	name := lettering(7, text.XLeft)
	name.Color = color.Gray{0x55}
	b.drawLines(c, corner)
	for i, cell := range b.cells {
		square := b.square(corner, i)
		fill(c, square, heat(numbers[i]/largest))
		if b.side >= roomForNumber {
			middle := square.Min.Add(vg.Point{X: b.side / 2, Y: b.side * 0.36})
			c.FillText(lettering(min(b.side/3, 9), text.XCenter), middle, Number(verb, numbers[i]).String())
		}
		c.FillText(name, square.Min.Add(vg.Point{X: 1, Y: square.Size().Y - 4}), label(cell.Name))
	}
}

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}
