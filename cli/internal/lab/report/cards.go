package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// cards draws a network that has too many links to follow by eye, as a card for each node.
type cards struct {
	all    []card // the output's, and then those of the nodes that matter most
	footer []string
}

// card shows what one node reads, and where its value goes.
type card struct {
	title, moved string
	boards       []plane
	board        games.Board // of those: the game's, or a sliding node's window
	slides       bool
	largest      float64 // of the weights on its boards
	reads, feeds []entry
}

// plane is a node's weights from the cells of one kind of piece. A cell that it does not read has 0.
type plane struct {
	name    string
	weights []float64
}

// entry is a line of a card. One that stands for several links has a weight of NaN.
type entry struct {
	name   string
	weight float64
}

const (
	mostCards  = 36 // nine rows, about two screens
	mostReads  = 8  // lines for the features and nodes that a hidden node reads
	mostDirect = 12 // likewise for the output
	mostFeeds  = 3  // lines for the other nodes that it feeds
	cardMargin = 5
	boardShare = 0.45 // of a card's width, which leaves a clear gap between two
	cardTitle  = 13
	cardLine   = 9
)

// newCards numbers the hidden nodes by their importance, or without one by the weights that leave them.
func newCards(n *Network, importance *Importance) *cards {
	leaving, into := n.leaving(), map[int][]models.Link{}
	for _, l := range n.Links {
		into[l.To] = append(into[l.To], l)
	}
	matters := make([]float64, len(n.Nodes)-1)
	for i := range matters {
		for _, l := range leaving[len(n.inputs)+i] {
			matters[i] += strength(l)
		}
	}
	if importance != nil {
		matters = importance.Nodes
	}
	order := ranked(matters)
	names := append(slices.Clone(n.inputs), make([]string, len(n.Nodes))...)
	names[n.output()] = "value"
	for rank, i := range order {
		names[len(n.inputs)+i] = fmt.Sprint("node ", rank+1)
	}

	// A link from a hidden node to the output is on that node's card.
	direct := slices.DeleteFunc(into[n.output()], func(l models.Link) bool { return l.From >= len(n.inputs) })
	output := n.cardOf(direct, names, mostDirect)
	output.title = "value: direct links"
	if len(direct) == 0 {
		output.reads = []entry{{name: "none", weight: math.NaN()}}
	}
	d := &cards{all: []card{output}}
	for _, i := range order[:min(len(order), mostCards-1)] {
		node := len(n.inputs) + i
		c := n.cardOf(into[node], names, mostReads)
		c.title = fmt.Sprintf("%s, %s", names[node], n.Nodes[i].Activation)
		if c.slides {
			c.title += ", sliding"
		}
		if importance != nil {
			c.moved = format("%.1f", 100*matters[i]) + "%"
		}
		var toOutput []entry // which is never left out
		for _, l := range leaving[node] {
			e := entry{name: "to " + names[l.To], weight: float64(l.Weight)}
			if l.To == n.output() {
				toOutput = append(toOutput, e)
			} else {
				c.feeds = append(c.feeds, e)
			}
		}
		c.feeds = append(strongest(c.feeds, mostFeeds), toOutput...)
		d.all = append(d.all, c)
	}
	d.footer = []string{"Blue is a positive weight, and orange with a dash a negative one."}
	if importance != nil && len(order) > 0 {
		d.footer = append(d.footer, "A percentage is how far the value moves without that node,", "against its standard deviation.")
	}
	if len(order) >= mostCards {
		d.footer = append(d.footer, fmt.Sprintf("Drawn are the first %d of %s hidden nodes.", mostCards-1, Count(len(order))))
	}
	return d
}

// cardOf returns the card of a node with some links into it.
func (n *Network) cardOf(links []models.Link, names []string, mostLines int) (c card) {
	c.board = Facing(n.game)
	first, end := 0, n.boardInputs() // of the inputs that are drawn as boards
	if window := end + len(n.model.Inputs.Features); len(links) > 0 && links[0].From >= window && links[0].From < len(n.inputs) {
		first, end, c.slides = window, len(n.inputs), true
		var cells []games.Cell
		for _, place := range n.model.Inputs.Window(n.game).Places {
			cells = append(cells, games.Cell{X: float64(place.X) / 100, Y: float64(place.Y) / 100})
		}
		c.board = games.Board{Cells: facing(n.game, cells)}
	}
	weights := make([]float64, end-first)
	for _, l := range links {
		if l.From < end {
			weights[l.From-first] += float64(l.Weight)
			c.largest = max(c.largest, math.Abs(weights[l.From-first]))
		} else {
			c.reads = append(c.reads, entry{name: names[l.From], weight: float64(l.Weight)})
		}
	}
	c.reads = strongest(c.reads, mostLines)
	if c.largest > 0 {
		c.boards = n.planesOf(slices.Collect(slices.Chunk(weights, len(c.board.Cells))))
	}
	return c
}

// planesOf names the weights of each plane, and leaves out the kinds of piece that have none.
func (n *Network) planesOf(weights [][]float64) (planes []plane) {
	if n.model.Inputs.Board == models.Signed {
		return []plane{{name: "own less opposing", weights: weights[0]}}
	}
	isRead := func(weights []float64) bool { return slices.Min(weights) != 0 || slices.Max(weights) != 0 }
	kinds := len(n.game.Pieces())
	for kind := range kinds {
		if own, opposing := weights[kind], weights[kinds+kind]; isRead(own) || isRead(opposing) {
			planes = append(planes, plane{name: n.game.PlaneName(kind), weights: own}, plane{name: "opposing", weights: opposing})
		}
	}
	for p := 2 * kinds; p < len(weights); p++ {
		name := models.OffBoard
		if p < n.game.Planes() {
			name = n.game.PlaneName(p)
		}
		if isRead(weights[p]) {
			planes = append(planes, plane{name: name, weights: weights[p]})
		}
	}
	return planes
}

// strongest sorts entries, and sums up those that do not fit in some lines.
func strongest(entries []entry, lines int) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(math.Abs(b.weight), math.Abs(a.weight)) })
	if len(entries) <= lines {
		return entries
	}
	rest := entry{name: fmt.Sprintf("and %s more", Count(len(entries)-lines+1)), weight: math.NaN()}
	return append(entries[:lines-1], rest)
}

// cardWidth leaves room for a feature's name and its weight.
const cardWidth = (figureWidth - margins) / 4

func cardsAcross(width vg.Length) int { return int(width / cardWidth) }

// plan returns how a card's boards are laid out, and the height of a pair of them with their names.
func (d *cards) plan(c card) (plan boardPlan, pitch vg.Length) {
	if len(c.boards) == 0 {
		return plan, 0
	}
	square := (cardWidth - 3*cardMargin) * boardShare
	if c.slides {
		square /= 2
	}
	plan = planBoard(c.board, square)
	return plan, cardLine + plan.height + 2
}

func (d *cards) rowHeight(row []card) (height vg.Length) {
	for _, c := range row {
		_, pitch := d.plan(c)
		boards := pitch * vg.Length((len(c.boards)+1)/2)
		height = max(height, boards+cardLine*vg.Length(len(c.reads)+len(c.feeds)))
	}
	return cardTitle + height + 3*cardMargin
}

func (d *cards) size(room vg.Length) (width, height vg.Length) {
	for row := range slices.Chunk(d.all, cardsAcross(room)) {
		height += d.rowHeight(row)
	}
	return room, height + 11*vg.Length(len(d.footer)) + 12
}

func (d *cards) draw(c draw.Canvas) error {
	top := c.Max.Y
	for row := range slices.Chunk(d.all, cardsAcross(c.Size().X+1)) {
		bottom := top - d.rowHeight(row)
		for column, card := range row {
			left := c.Min.X + cardWidth*vg.Length(column)
			right := left + cardWidth - cardMargin
			frame := vg.Rectangle{Min: vg.Point{X: left, Y: bottom + cardMargin}, Max: vg.Point{X: right, Y: top}}
			d.drawCard(draw.Canvas{Canvas: c.Canvas, Rectangle: frame}, card)
		}
		top = bottom
	}
	for i, line := range d.footer {
		c.FillText(lettering(8, text.XLeft), vg.Point{X: c.Min.X, Y: top - 11*(vg.Length(i)+0.5)}, line)
	}
	return nil
}

func (d *cards) drawCard(c draw.Canvas, card card) {
	fill(c, draw.Crop(c, 0, 0, c.Size().Y-cardTitle, 0).Rectangle, rule)
	c.SetLineStyle(draw.LineStyle{Color: grey, Width: 0.4})
	c.Stroke(c.Path())
	c = draw.Crop(c, cardMargin, -cardMargin, 0, 0)
	y := c.Max.Y - cardTitle/2.0
	c.FillText(lettering(8, text.XLeft), vg.Point{X: c.Min.X, Y: y}, card.title)
	c.FillText(lettering(8, text.XRight), vg.Point{X: c.Max.X, Y: y}, card.moved)

	y = c.Max.Y - cardTitle - 2
	plan, pitch := d.plan(card)
	for pair := range slices.Chunk(card.boards, 2) {
		for i, board := range pair {
			corner := vg.Point{X: c.Min.X + vg.Length(i)*c.Size().X*(1-boardShare), Y: y - cardLine}
			c.FillText(lettering(7, text.XLeft), corner.Add(vg.Point{Y: cardLine / 2.0}), label(board.name))
			plan.drawWeights(c, corner, board.weights, card.largest)
		}
		y -= pitch
	}
	drawEntries(c, y, card.reads)
	if len(card.feeds) > 0 {
		y = c.Min.Y + 2 + cardLine*vg.Length(len(card.feeds))
		c.StrokeLine2(draw.LineStyle{Color: rule, Width: 0.6}, c.Min.X, y+1, c.Max.X, y+1)
		drawEntries(c, y, card.feeds)
	}
}

func (b boardPlan) drawWeights(c draw.Canvas, corner vg.Point, weights []float64, largest float64) {
	const faintest = 0.25 // so that a weak link is not taken for none
	b.drawLines(c, corner)
	var unread, minuses vg.Path
	for cell, weight := range weights {
		square := b.square(corner, cell)
		if weight == 0 {
			unread = append(unread, square.Path()...)
			continue
		}
		fill(c, square, tint(signColour(weight), faintest+(1-faintest)*math.Abs(weight)/largest))
		if weight < 0 {
			side := square.Size().X
			minuses.Move(square.Min.Add(vg.Point{X: side / 4, Y: side / 2}))
			minuses.Line(square.Min.Add(vg.Point{X: side * 3 / 4, Y: side / 2}))
		}
	}
	c.SetColor(color.Gray{0xee})
	c.Fill(unread)
	c.SetLineStyle(draw.LineStyle{Color: ink, Width: 0.5})
	c.Stroke(minuses)
}

func drawEntries(c draw.Canvas, top vg.Length, entries []entry) {
	for i, e := range entries {
		y := top - cardLine*(vg.Length(i)+0.5)
		name, weight := lettering(7.5, text.XLeft), lettering(7.5, text.XRight)
		weight.Color = signColour(e.weight)
		number := Number("%+.2f", e.weight).String()
		if room, width := c.Size().X-weight.Width(number)-2, name.Width(label(e.name)); width > room {
			name.Font.Size *= max(room/width, 0.5)
		}
		c.FillText(name, vg.Point{X: c.Min.X, Y: y}, label(e.name))
		c.FillText(weight, vg.Point{X: c.Max.X, Y: y}, number)
	}
}

func signColour(weight float64) color.NRGBA {
	if weight < 0 {
		return palette[1]
	}
	return palette[0]
}
