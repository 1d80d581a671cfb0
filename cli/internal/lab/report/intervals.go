package report

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/arena"
)

// Intervals is a row for each of some estimates, with the samples behind it.
type Intervals struct {
	X    string
	Rows []Interval
}

// Interval is one row.
type Interval struct {
	Name string
	arena.Estimate
	Samples []float64
}

func (f Intervals) size(room vg.Length) (width, height vg.Length) {
	return room, 55 + 22*vg.Length(len(f.Rows))
}

func (f Intervals) draw(canvas draw.Canvas) error {
	p := newPlot(f.X, "")
	most := longestLabel
	if isNarrow(canvas.Size().X) {
		most /= 2
		p.X.Tick.Marker = everyOther{p.X.Tick.Marker}
		p.X.Label.TextStyle.Font = sans(9)
	}
	var texts []string
	for _, row := range f.Rows {
		texts = append(texts, row.Name)
	}
	texts = labels(texts, most)
	var names []plot.Tick
	for i, row := range f.Rows {
		y := -float64(i)
		names = append(names, plot.Tick{Value: y, Label: texts[i] + " "})
		samples := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: ink, Radius: 2.2, Shape: draw.RingGlyph{}}}
		for _, x := range row.Samples {
			samples.XYs = append(samples.XYs, plotter.XY{X: x, Y: y - 0.28})
		}
		p.Add(samples, &plotter.Scatter{
			XYs:        plotter.XYs{{X: row.Value, Y: y}},
			GlyphStyle: draw.GlyphStyle{Color: palette[0], Radius: 3.5, Shape: draw.CircleGlyph{}},
		})
		if !math.IsNaN(row.Low) {
			p.Add(&plotter.Line{
				XYs:       plotter.XYs{{X: row.Low, Y: y}, {X: row.High, Y: y}},
				LineStyle: draw.LineStyle{Color: palette[0], Width: 1.8},
			})
		}
	}
	widen(&p.X)

	// The other axis is only the rows' names.
	p.Y.Min, p.Y.Max = 0.4-float64(len(f.Rows)), 0.5
	p.Y.Width, p.Y.Tick.Length = 0, 0
	p.Y.Tick.Marker = plot.ConstantTicks(names)
	p.Y.Tick.Label = lettering(10, text.XRight)
	p.Draw(canvas)
	return nil
}
