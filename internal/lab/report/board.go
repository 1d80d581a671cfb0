package report

import (
	"image/color"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
)

// boardPlan places the cells of a board below and to the right of a corner.
type boardPlan struct {
	cells     []games.Cell
	left, top float64
	side      vg.Length // of a cell
	height    vg.Length
}

// planBoard fits a board that has cells into a square.
func planBoard(game *games.Game, square vg.Length) boardPlan {
	b := boardPlan{cells: game.Board().Cells}
	var xs, ys []float64
	for _, cell := range b.cells {
		xs, ys = append(xs, cell.X), append(ys, cell.Y)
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
	side := b.side - min(b.side/10, 1)
	return vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: side, Y: side})}
}

// drawNumbers draws a heat map, with each cell's name and number.
func (b boardPlan) drawNumbers(c draw.Canvas, corner vg.Point, numbers []float64, largest float64, verb string) {
	name := lettering(min(b.side/5.5, 6), text.XLeft)
	name.Color = color.Gray{0x55}
	for i, cell := range b.cells {
		square := b.square(corner, i)
		fill(c, square, heat(numbers[i]/largest))
		middle := square.Min.Add(vg.Point{X: b.side / 2, Y: b.side * 0.42})
		c.FillText(lettering(min(b.side/3.4, 9), text.XCenter), middle, Number(verb, numbers[i]).String())
		c.FillText(name, square.Min.Add(vg.Point{X: 1.5, Y: b.side * 0.85}), label(cell.Name))
	}
}

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}
