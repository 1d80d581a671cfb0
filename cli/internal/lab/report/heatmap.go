package report

import (
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var _ Drawing = Heatmap{}

// Heatmap is a score for each pair of values of two settings.
type Heatmap struct {
	X, Y          string
	Columns, Rows []string
	Scores        [][]float64 // by row and column; NaN is blank
}

// Table returns the same scores.
func (h Heatmap) Table() *Table {
	t := &Table{Head: []string{h.Y}, Details: true}
	for _, column := range h.Columns {
		t.Head = append(t.Head, h.X+"="+column)
	}
	for r, name := range h.Rows {
		row := []Cell{Text(name)}
		for _, score := range h.Scores[r] {
			row = append(row, Number("%.3f", score))
		}
		t.Add(row...)
	}
	return t
}

const heatmapRow vg.Length = 28

func (h Heatmap) size(room vg.Length) (width, height vg.Length) {
	return room, heatmapRow*vg.Length(len(h.Rows)) + 54
}

func (h Heatmap) draw(c draw.Canvas) error {
	h.Rows, h.Columns = labels(h.Rows, longestLabel/2), labels(h.Columns, longestLabel/2)
	names, centred := lettering(10, text.XRight), lettering(10, text.XCenter)
	margin := names.Width(label(h.Y))
	low, high := math.Inf(1), math.Inf(-1)
	for r, row := range h.Scores {
		margin = max(margin, names.Width(label(h.Rows[r])))
		for _, score := range row {
			if !math.IsNaN(score) {
				low, high = min(low, score), max(high, score)
			}
		}
	}
	left, top := c.Min.X+margin+10, c.Max.Y-40
	width := min((c.Max.X-left)/vg.Length(len(h.Columns)), 110)
	c.FillText(centred, vg.Point{X: left + width*vg.Length(len(h.Columns))/2, Y: top + 30}, label(h.X))
	c.FillText(names, vg.Point{X: left - 8, Y: top + 10}, label(h.Y))
	for column, name := range h.Columns {
		style := centred
		style.Font.Size *= min(1, (width-4)/max(style.Width(label(name)), 1))
		c.FillText(style, vg.Point{X: left + width*(vg.Length(column)+0.5), Y: top + 10}, label(name))
	}
	for r, row := range h.Scores {
		bottom := top - heatmapRow*vg.Length(r+1)
		c.FillText(names, vg.Point{X: left - 8, Y: bottom + heatmapRow/2}, label(h.Rows[r]))
		for column, score := range row {
			if math.IsNaN(score) {
				continue
			}
			corner := vg.Point{X: left + width*vg.Length(column), Y: bottom}
			cell := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width - 1, Y: heatmapRow - 1})}
			fill(c, cell, heat(0.1+0.9*(score-low)/max(high-low, 1e-9)))
			c.FillText(centred, corner.Add(vg.Point{X: width / 2, Y: heatmapRow / 2}), format("%.3f", score))
		}
	}
	return nil
}
