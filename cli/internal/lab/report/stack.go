package report

import (
	"image/color"
	"maps"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Stack is bands that lie on top of each other, and change in height from left to right.
type Stack struct {
	X, Y    string
	Columns []StackColumn
}

// StackColumn is the height of each band at some X. The band with the lowest key lies at the bottom.
type StackColumn struct {
	X     float64
	Sizes map[int]int
}

func (Stack) size(room vg.Length) (width, height vg.Length) { return room, narrowHeight }

func (s Stack) draw(canvas draw.Canvas) error {
	tops, bottoms := map[int]plotter.XYs{}, map[int]plotter.XYs{}
	for i, column := range s.Columns {
		// A band narrows to nothing in the columns beside its first and its last.
		var keys []int
		for _, near := range s.Columns[max(i-1, 0):min(i+2, len(s.Columns))] {
			keys = slices.AppendSeq(keys, maps.Keys(near.Sizes))
		}
		slices.Sort(keys)
		height := 0.0
		for _, key := range slices.Compact(keys) {
			bottoms[key] = append(bottoms[key], plotter.XY{X: column.X, Y: height})
			height += float64(column.Sizes[key])
			tops[key] = append(tops[key], plotter.XY{X: column.X, Y: height})
		}
	}
	p := newPlot(s.X, s.Y)
	p.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	hues := palette[:len(palette)-1] // without black
	for _, key := range slices.Sorted(maps.Keys(tops)) {
		slices.Reverse(bottoms[key])
		band, err := plotter.NewPolygon(slices.Concat(tops[key], bottoms[key]))
		if err != nil {
			return err
		}
		band.Color, band.LineStyle = tint(hues[key%len(hues)], 0.7), draw.LineStyle{Color: color.White, Width: 0.5}
		p.Add(band)
	}
	p.Draw(canvas)
	return nil
}
