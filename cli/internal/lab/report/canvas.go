package report

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Drawing is a figure. Its size is in points.
type Drawing interface {
	size(room vg.Length) (width, height vg.Length)
	draw(draw.Canvas) error
}

// Format is a kind of picture file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
)

// Render returns a drawing as a file.
func (f Format) Render(d Drawing) ([]byte, error) { return f.render(d, figureWidth) }

func (f Format) render(d Drawing, room vg.Length) ([]byte, error) {
	width, height := d.size(room)
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if f == PDF {
		canvas = westernPDF{vgpdf.New(width, height)}
	}
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	if err := d.draw(draw.Crop(c, 4, -8, 4, -6)); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil || f == PDF {
		return file.Bytes(), err
	}
	// These fonts have the same widths, and most systems have one of them.
	const one, several = `"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`
	return bytes.ReplaceAll(file.Bytes(), []byte(one), []byte(several)), nil
}

// westernPDF writes text in the code page of the font that gonum embeds.
type westernPDF struct{ *vgpdf.Canvas }

func (c westernPDF) FillString(face font.Face, at vg.Point, s string) {
	s, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(s)
	c.Canvas.FillString(face, at, s)
}

// SetColor keeps a translucent colour's hue. Gonum takes the premultiplied channels for plain ones, which are far darker.
func (c westernPDF) SetColor(colour color.Color) {
	if translucent, is := colour.(color.NRGBA); is {
		colour = color.RGBA(translucent)
	}
	c.Canvas.SetColor(colour)
}

// widerFont allows for one that a browser may put in place of ours.
const widerFont = 1.15

const (
	figureWidth vg.Length = 520
	narrowWidth vg.Length = 270 // for a phone, on which a point is then a little over a pixel
	margins     vg.Length = 12  // left and right together
)

func isNarrow(width vg.Length) bool { return width <= narrowWidth }

var (
	ink  = color.Gray{0x20}
	grey = color.Gray{0x99}
	rule = color.Gray{0xe6}

	// palette is Okabe and Ito's, which colour-blind readers can tell apart.
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x00, 0x00, 0x00, 0xff},
	}
)

func lettering(size vg.Length, x text.XAlignment) text.Style {
	return text.Style{Color: ink, Font: sans(size), XAlign: x, YAlign: text.YCenter, Handler: plot.DefaultTextHandler}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

const longestLabel = 40

// label shortens a name to what a figure has room for.
func label(name string) string { return labels([]string{name}, longestLabel)[0] }

// labels shortens names to some length. The end of a path says the most, unless it is the same as another's.
func labels(names []string, most int) []string {
	cut := make([]string, len(names))
	end := func(runes []rune) string { return "…" + string(runes[max(len(runes)-most+1, 0):]) }
	for i, name := range names {
		runes := []rune(oneLine(name))
		cut[i] = string(runes)
		if len(runes) <= most {
			continue
		}
		cut[i] = end(runes)
		shared := -1 // the longest start that it shares with a name of the same end
		for _, other := range names {
			if other != name && end([]rune(oneLine(other))) == cut[i] {
				shared = max(shared, sharedStart(runes, []rune(other)))
			}
		}
		if shared >= 0 {
			from := max(shared-most/3, 0)
			cut[i] = string(runes[from:min(from+most-2, len(runes))]) + "…"
			if from > 0 {
				cut[i] = "…" + cut[i]
			}
		}
		if slices.Contains(cut[:i], cut[i]) {
			cut[i] += fmt.Sprint(" ", i+1)
		}
	}
	return cut
}

func sharedStart(a, b []rune) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func disc(c draw.Canvas, at vg.Point, radius vg.Length, fill color.Color) {
	c.DrawGlyph(draw.GlyphStyle{Color: fill, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}
