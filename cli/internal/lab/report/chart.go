package report

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/arena"
)

// Chart is lines with bands, and dots, on two axes.
type Chart struct {
	X, Y   string
	LogX   bool // if the points span a factor of ten, and all are positive
	LogY   bool
	Counts bool // Y is whole numbers from 0, and the chart half as high
	Series []Series
}

// Series is one line of a chart.
type Series struct {
	Name   string
	Points []Point
	Dots   bool // it has no line
	Rings  bool // its dots are large and open, to show around those of another
}

// Point is an estimate at some X. Its interval, if it has one, is drawn as a band, or through a dot as a bar.
type Point struct {
	X float64
	arena.Estimate
}

// Add adds a point with no interval. NaN adds none.
func (s *Series) Add(x, y float64) {
	if !math.IsNaN(y) {
		s.Points = append(s.Points, Point{x, arena.Estimate{Value: y, Low: math.NaN(), High: math.NaN()}})
	}
}

// Last returns the value at the end of the line, or NaN if it has no points.
func (s *Series) Last() float64 {
	if len(s.Points) == 0 {
		return math.NaN()
	}
	return s.Points[len(s.Points)-1].Value
}

// Table returns the points of the chart.
func (c Chart) Table() *Table {
	t := &Table{Head: []string{"series", c.X, c.Y}, Details: true}
	for _, s := range c.Series {
		for _, p := range s.Points {
			t.Add(Text(s.Name), Number("%.8g", p.X), Range("%.4g", p.Estimate))
		}
	}
	return t
}

// Chart adds a chart that has any points, and those as a table of details.
func (p *Page) Chart(name string, c Chart, caption string) {
	if t := c.Table(); len(t.Rows) > 0 {
		p.Figure(name, c, caption)
		p.Table(name, t)
	}
}

// legendRow is the height of a series in the legend.
const legendRow vg.Length = 14

// narrowHeight has room for a label such as "score against mcts,nodes=100" along the side.
const narrowHeight vg.Length = 225

func (c Chart) size(room vg.Length) (width, height vg.Length) {
	switch {
	case c.Counts && isNarrow(room):
		return room, 140 + legendRow*vg.Length(len(c.Series))
	case c.Counts:
		return room, 140
	case isNarrow(room) && len(c.Series) > 1:
		return room, narrowHeight + legendRow*vg.Length(len(c.Series))
	case isNarrow(room):
		return room, narrowHeight
	}
	return room, max(250, 15*vg.Length(len(c.Series)+2))
}

func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = oneLine(x), oneLine(y)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(10), sans(9)
		axis.Label.Padding, axis.Tick.Length, axis.Tick.Marker = 5, 4, plot.TickerFunc(roundTicks)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = rule, rule
	p.Add(grid)
	return p
}

// roundTicks marks about six multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	power := math.Floor(math.Log10((high - low) / 8))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 8 {
			step *= factor
		}
	}
	decimals := int(max(0, -math.Floor(math.Log10(step)+1e-9)))
	for i := range 10 {
		if x := (math.Ceil(low/step-1e-9) + float64(i)) * step; x <= high+step/1e6 {
			tick := plot.Tick{Value: min(max(x, low), high), Label: strconv.FormatFloat(x, 'f', decimals, 64)}
			if decimals == 0 {
				tick.Label = Count(int(math.Round(x))).String()
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// wholeTicks is roundTicks for an axis of counts.
func wholeTicks(low, high float64) []plot.Tick {
	return slices.DeleteFunc(roundTicks(low, max(high, low+5)), func(t plot.Tick) bool { return t.Value > high })
}

// logTicks marks 1, 2 and 5 times each power of ten.
func logTicks(low, high float64) (ticks []plot.Tick) {
	for power := math.Pow(10, math.Floor(math.Log10(low))); power <= high; power *= 10 {
		for _, x := range []float64{power, 2 * power, 5 * power} {
			if x >= low && x <= high {
				ticks = append(ticks, plot.Tick{Value: x, Label: plain(x)})
			}
		}
	}
	return ticks
}

func widen(axis *plot.Axis) {
	margin := max((axis.Max-axis.Min)/25, math.Abs(axis.Max)/1e4, 1e-4)
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

// outline returns the points of a series, and the polygon around their intervals.
func (s *Series) outline() (centre, band plotter.XYs) {
	var upper, lower plotter.XYs
	for _, point := range s.Points {
		centre = append(centre, plotter.XY{X: point.X, Y: point.Value})
		if !math.IsNaN(point.Low) {
			upper = append(upper, plotter.XY{X: point.X, Y: point.High})
			lower = append(lower, plotter.XY{X: point.X, Y: point.Low})
		}
	}
	slices.Reverse(lower)
	return centre, slices.Concat(upper, lower)
}

// bars returns a line for each point's interval.
func (s *Series) bars(colour color.NRGBA) (lines []plot.Plotter) {
	colour.A = 0x70
	for _, point := range s.Points {
		if !math.IsNaN(point.Low) {
			lines = append(lines, &plotter.Line{
				XYs:       plotter.XYs{{X: point.X, Y: point.Low}, {X: point.X, Y: point.High}},
				LineStyle: draw.LineStyle{Color: colour, Width: 1},
			})
		}
	}
	return lines
}

// dashes tell lines apart without colour.
var dashes = [][]vg.Length{nil, {6, 2}, {1.5, 2}, {6, 2, 1.5, 2}}

func (c Chart) draw(canvas draw.Canvas) error {
	p := newPlot(c.X, c.Y)
	legend := newLegend()
	var names []string
	for _, s := range c.Series {
		names = append(names, s.Name)
	}
	names = labels(names, longestLabel)
	var marks []plot.Plotter // above all bands
	for i, s := range c.Series {
		centre, band := s.outline()
		line, dots, err := plotter.NewLinePoints(centre)
		if err != nil {
			return err
		}
		colour := palette[i%len(palette)]
		line.LineStyle = draw.LineStyle{Color: colour, Width: 1.5, Dashes: dashes[i%len(dashes)]}
		dots.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: 2.8, Shape: plotutil.Shape(i + 5)}
		if s.Rings {
			dots.Radius = 5
			dots.Shape = draw.RingGlyph{}
		}
		if s.Dots || len(centre) == 1 {
			marks = append(marks, dots)
			legend.Add(names[i], dots)
		} else if len(centre) > 1 {
			marks = append(marks, line)
			legend.Add(names[i], line)
		}
		if s.Dots || len(centre) == 1 {
			p.Add(s.bars(colour)...)
		} else if len(band) > 0 {
			colour.A = 0x30
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{band}, Color: colour})
		}
	}
	p.Add(marks...)
	c.fitAxes(p)
	if isNarrow(canvas.Size().X) {
		p.X.Tick.Marker = everyOther{p.X.Tick.Marker}
	}
	if len(c.Series) > 1 && isNarrow(canvas.Size().X) {
		legend.Draw(canvas)
		canvas = draw.Crop(canvas, 0, 0, 0, -legendRow*vg.Length(len(c.Series)))
	} else if len(c.Series) > 1 {
		width := legend.Rectangle(canvas).Size().X * widerFont
		legend.Draw(draw.Crop(canvas, canvas.Size().X-width, 0, 0, 0))
		canvas = draw.Crop(canvas, 0, -width-12, 0, 0)
	}
	p.Draw(canvas)
	return nil
}

// everyOther thins the labels of an axis that has little room.
type everyOther struct{ plot.Ticker }

func (e everyOther) Ticks(low, high float64) []plot.Tick {
	const room = 4
	ticks := e.Ticker.Ticks(low, high)
	for i := 1; len(ticks) > room && i < len(ticks); i += 2 {
		ticks[i].Label = ""
	}
	return ticks
}

func newLegend() plot.Legend {
	legend := plot.NewLegend()
	legend.Top, legend.Left = true, true
	legend.Padding = 4
	legend.ThumbnailWidth = 24
	legend.TextStyle.Font = sans(9)
	return legend
}

// fitAxes chooses the ticks, and leaves room around the points.
func (c Chart) fitAxes(p *plot.Plot) {
	switch {
	case c.LogY:
		p.Y.Scale = plot.LogScale{}
		p.Y.Tick.Marker = plot.LogTicks{Prec: -1}
		p.Y.Min /= 1.5
		p.Y.Max *= 1.5
	case c.Counts:
		p.Y.Tick.Marker = plot.TickerFunc(wholeTicks)
		p.Y.Min, p.Y.Max = 0, max(p.Y.Max, 1)
		widen(&p.Y)
	case p.Y.Max > 1 && c.isWhole(func(point Point) float64 { return point.Value }): // and so no scores
		p.Y.Tick.Marker = plot.TickerFunc(wholeTicks)
		widen(&p.Y)
	default:
		widen(&p.Y)
	}
	if c.LogX && p.X.Min > 0 && p.X.Max >= 10*p.X.Min {
		p.X.Scale = plot.LogScale{}
		p.X.Tick.Marker = plot.TickerFunc(logTicks)
		p.X.Min /= 1.2
		p.X.Max *= 1.2
		return
	}
	if c.isWhole(func(point Point) float64 { return point.X }) {
		p.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	if c.Series[0].Dots || p.X.Min == p.X.Max {
		widen(&p.X)
	}
}

// isWhole reports whether a coordinate of every point is a whole number.
func (c Chart) isWhole(coordinate func(Point) float64) bool {
	for _, s := range c.Series {
		for _, point := range s.Points {
			if coordinate(point) != math.Trunc(coordinate(point)) {
				return false
			}
		}
	}
	return true
}
