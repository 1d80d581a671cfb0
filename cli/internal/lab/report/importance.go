package report

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
)

var _ Drawing = (*Importance)(nil)

// Importance is how far a network's value moves without each of its parts: the root mean square of the
// move, over the value's standard deviation. As a [Drawing] it shows features as bars and cells as a board.
type Importance struct {
	Cells    []float64 // none if the network does not see the board
	Features []float64
	Nodes    []float64 // the hidden ones

	game      *games.Game
	features  []string
	positions int
}

// Caption says what the drawing shows.
func (m *Importance) Caption() string {
	caption := fmt.Sprintf("Which inputs matter: how far the value moves when one is held at its mean, "+
		"as a percentage of the value's standard deviation, before the last activation. "+
		"It is measured in %d positions of the model's games against itself.", m.positions)
	if len(m.Cells) > 0 && len(m.Features) > 0 {
		caption += " A cell's figure leaves out what it adds to the features."
	}
	return caption
}

// Table returns the numbers in the drawing.
func (m *Importance) Table() *Table {
	t := &Table{Head: []string{"input", "% moved"}, Details: true}
	for _, f := range ranked(m.Features) {
		t.Add(Text(m.features[f]), Number("%.1f", 100*m.Features[f]))
	}
	for cell, moved := range m.Cells {
		t.Add(Text(m.game.Board().Cells[cell].Name), Number("%.1f", 100*moved))
	}
	return t
}

// ranked returns the places of some numbers, the largest first.
func ranked(numbers []float64) []int {
	places := make([]int, len(numbers))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(numbers[b], numbers[a]) })
	return places
}

const (
	barPitch = 16
	mostBars = 30 // the table has the rest
)

func (m *Importance) size(room vg.Length) (width, height vg.Length) {
	height = barPitch * vg.Length(min(len(m.Features), mostBars))
	if len(m.Cells) > 0 && isNarrow(room) {
		height += planBoard(Facing(m.game), panelBoard).height + panelTitle
	} else if len(m.Cells) > 0 {
		height = max(height, planBoard(Facing(m.game), panelBoard).height)
	}
	return room, height + panelTitle + 12
}

func (m *Importance) draw(c draw.Canvas) error {
	if len(m.Cells) > 0 {
		corner := vg.Point{X: c.Min.X, Y: c.Max.Y - panelTitle}
		c.FillText(lettering(10, text.XLeft), corner.Add(vg.Point{Y: panelTitle / 2}), "cells, %")
		var percents []float64
		for _, moved := range m.Cells {
			percents = append(percents, 100*moved)
		}
		plan := planBoard(Facing(m.game), panelBoard)
		plan.drawNumbers(c, corner, percents, max(slices.Max(percents), 1e-9), "%.1f")
		if isNarrow(c.Size().X) {
			c = draw.Crop(c, 0, 0, 0, -plan.height-panelTitle)
		} else {
			c = draw.Crop(c, panel, 0, 0, 0)
		}
	}
	if len(m.Features) > 0 {
		m.drawBars(c)
	}
	return nil
}

func (m *Importance) drawBars(c draw.Canvas) {
	const gap, numberWidth = 4, 28
	shown := ranked(m.Features)[:min(len(m.Features), mostBars)]
	names, margin := lettering(9, text.XLeft), vg.Length(0)
	for _, f := range shown {
		margin = max(margin, names.Width(label(m.features[f])))
	}
	left := c.Min.X + margin*widerFont + gap
	scale := (c.Max.X - left - numberWidth) / vg.Length(max(m.Features[shown[0]], 1e-9))
	c.FillText(lettering(10, text.XLeft), vg.Point{X: left, Y: c.Max.Y - panelTitle/2}, "features, %")
	for row, f := range shown {
		y := c.Max.Y - panelTitle - barPitch*(vg.Length(row)+0.5)
		right := left + scale*vg.Length(m.Features[f])
		c.FillText(names, vg.Point{X: c.Min.X, Y: y}, label(m.features[f]))
		fill(c, vg.Rectangle{Min: vg.Point{X: left, Y: y - barPitch/3}, Max: vg.Point{X: right, Y: y + barPitch/3}}, palette[0])
		c.FillText(lettering(9, text.XLeft), vg.Point{X: right + gap, Y: y}, format("%.1f", 100*m.Features[f]))
	}
}
