package report

import (
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
)

var _ Drawing = ShapeSheet{}

// ShapeSheet is groups of small boards, each with some of its cells marked.
type ShapeSheet struct {
	Board  games.Board
	Groups []ShapeGroup
}

// ShapeGroup is shapes under a title, which may be empty.
type ShapeGroup struct {
	Title  string
	Shapes []Shape
}

// Shape is some cells, with two lines of text to go below them.
type Shape struct {
	Cells []int
	Lines []string
}

const (
	shapeBoard vg.Length = 70
	shapeWidth           = shapeBoard + 14
	shapeLine  vg.Length = 11
	shapeTitle vg.Length = 18
)

// layOut visits the top left of each title and each board, from the top left of the sheet. It returns their height.
func (s ShapeSheet) layOut(width vg.Length, title func(vg.Point, string), board func(vg.Point, Shape)) (height vg.Length) {
	across, rowHeight := max(int(width/shapeWidth), 1), planBoard(s.Board, shapeBoard).height+3*shapeLine
	for _, group := range s.Groups {
		if group.Title != "" {
			title(vg.Point{Y: -height}, group.Title)
			height += shapeTitle
		}
		for row := range slices.Chunk(group.Shapes, across) {
			for i, shape := range row {
				board(vg.Point{X: shapeWidth * vg.Length(i), Y: -height}, shape)
			}
			height += rowHeight
		}
	}
	return height
}

func (s ShapeSheet) size(room vg.Length) (width, height vg.Length) {
	return room, s.layOut(room-margins, func(vg.Point, string) {}, func(vg.Point, Shape) {}) + 4
}

func (s ShapeSheet) draw(c draw.Canvas) error {
	origin, plan := vg.Point{X: c.Min.X, Y: c.Max.Y}, planBoard(s.Board, shapeBoard)
	s.layOut(c.Size().X, func(at vg.Point, title string) {
		c.FillText(lettering(10, text.XLeft), origin.Add(at).Add(vg.Point{Y: -shapeTitle / 2}), title)
	}, func(at vg.Point, shape Shape) {
		corner := origin.Add(at)
		plan.drawLines(c, corner)
		for cell := range s.Board.Cells {
			fill(c, plan.square(corner, cell), rule)
		}
		for _, cell := range shape.Cells {
			fill(c, plan.square(corner, cell), palette[0])
		}
		for i, line := range shape.Lines {
			c.FillText(lettering(8, text.XLeft), corner.Add(vg.Point{Y: -plan.height - shapeLine*(0.6+vg.Length(i))}), line)
		}
	})
	return nil
}
