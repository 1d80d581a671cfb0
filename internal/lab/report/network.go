package report

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

var _ Drawing = (*Network)(nil)

// Network is a model as nodes and links. As a [Drawing] it shows the strongest links.
type Network struct {
	*models.Graph
	inputs  []string
	shown   []models.Link
	columns [][]int // of the nodes that those links join, the inputs first
}

// NewNetwork returns the network of a sound model, or nil if the model is not a network.
func NewNetwork(game *games.Game, m *models.Model) *Network {
	n := &Network{Graph: m.Network(), inputs: m.Inputs.Names(game)}
	if n.Graph == nil {
		return nil
	}
	n.choose()
	n.arrange()
	return n
}

// Caption says what the drawing shows.
func (n *Network) Caption() string {
	return fmt.Sprintf("The network has %s inputs, %s hidden nodes and %s links. Drawn are the %d strongest on paths to the output: "+
		"solid where the weight is positive, dashed where it is negative, and as wide as it is large.",
		Count(len(n.inputs)), Count(len(n.Nodes)-1), Count(len(n.Links)), len(n.shown))
}

func strength(l models.Link) float64 { return math.Abs(float64(l.Weight)) }

func (n *Network) output() int { return len(n.inputs) + len(n.Nodes) - 1 }

// choose grows the drawing back from the output. A hidden node brings its own strongest link with it.
func (n *Network) choose() {
	const most = 48
	into := map[int][]models.Link{}
	for _, l := range n.Links {
		into[l.To] = append(into[l.To], l)
	}
	var frontier []models.Link
	var show func(models.Link)
	reach := func(node int) {
		links := into[node]
		delete(into, node)
		if len(links) > 0 {
			slices.SortStableFunc(links, func(a, b models.Link) int { return cmp.Compare(strength(b), strength(a)) })
			frontier = append(frontier, links[1:min(len(links), most)]...)
			show(links[0])
		}
	}
	show = func(l models.Link) {
		n.shown = append(n.shown, l)
		if len(n.shown) < 2*most {
			reach(l.From)
		}
	}
	reach(n.output())
	for len(n.shown) < most && len(frontier) > 0 {
		next := slices.MaxFunc(frontier, func(a, b models.Link) int { return cmp.Compare(strength(a), strength(b)) })
		frontier = slices.DeleteFunc(frontier, func(l models.Link) bool { return l == next })
		show(next)
	}
	slices.SortStableFunc(n.shown, func(a, b models.Link) int { return a.To - b.To })
}

// arrange puts each node one column beyond the furthest that it reads.
func (n *Network) arrange() {
	column := map[int]int{n.output(): 1}
	for _, l := range n.shown {
		if l.From < len(n.inputs) {
			column[l.From] = 0
		} else {
			column[l.From] = max(column[l.From], 1)
		}
		column[l.To] = max(column[l.To], column[l.From]+1)
	}
	n.columns = make([][]int, column[n.output()]+1)
	for _, node := range slices.Sorted(maps.Keys(column)) {
		n.columns[column[node]] = append(n.columns[column[node]], node)
	}
}

func (n *Network) size() (width, height vg.Length) {
	rows := 0
	for _, column := range n.columns {
		rows = max(rows, len(column))
	}
	return figureWidth, 40 + 11*vg.Length(rows)
}

func (n *Network) draw(c draw.Canvas) error {
	names, margin := lettering(8, text.XRight), vg.Length(0)
	for _, input := range n.columns[0] {
		margin = max(margin, names.Width(label(n.inputs[input])))
	}
	area, places := draw.Crop(c, margin+10, -36, 0, 0), map[int]vg.Point{}
	for x, nodes := range n.columns {
		for y, node := range nodes {
			place := (float64(y) + 0.5) / float64(len(nodes))
			if len(nodes) == 1 && x > 0 && node != n.output() {
				place = 0.25 + 0.5*float64(x%2) // off the line to the output
			}
			places[node] = vg.Point{X: area.X(float64(x) / float64(len(n.columns)-1)), Y: area.Y(1 - place)}
		}
	}
	strongest := 1e-9
	for _, l := range n.shown {
		strongest = max(strongest, strength(l))
	}
	for _, l := range n.shown {
		colour, style := palette[0], draw.LineStyle{Width: vg.Length(0.3 + 2.2*strength(l)/strongest)}
		if l.Weight < 0 {
			colour, style.Dashes = palette[1], []vg.Length{4, 2}
		}
		colour.A = 0xb0
		style.Color = colour
		c.StrokeLines(style, []vg.Point{places[l.From], places[l.To]})
	}
	for _, node := range slices.Concat(n.columns...) {
		at := places[node]
		if node < len(n.inputs) {
			disc(c, at, 2.2, ink)
			c.FillText(names, at.Add(vg.Point{X: -6}), label(n.inputs[node]))
		} else {
			disc(c, at, 4.5, ink)
		}
	}
	c.FillText(lettering(10, text.XLeft), places[n.output()].Add(vg.Point{X: 8}), "value")
	return nil
}

// DOT returns the whole network in Graphviz's language.
func (n *Network) DOT() []byte {
	var dot bytes.Buffer
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	dot.WriteString("digraph {\n\trankdir=LR\n")
	linked := map[int]bool{}
	for _, l := range n.Links {
		linked[l.From] = true
	}
	for i, name := range n.inputs {
		if linked[i] {
			fmt.Fprintf(&dot, "\tn%d [shape=box, label=\"%s\"]\n", i, escape.Replace(oneLine(name)))
		}
	}
	for i, node := range n.Nodes {
		fmt.Fprintf(&dot, "\tn%d [label=\"%s\\n%+.3g\"]\n", len(n.inputs)+i, node.Activation, node.Bias)
	}
	for _, l := range n.Links {
		fmt.Fprintf(&dot, "\tn%d -> n%d [label=\"%+.3g\"]\n", l.From, l.To, l.Weight)
	}
	dot.WriteString("}\n")
	return dot.Bytes()
}
