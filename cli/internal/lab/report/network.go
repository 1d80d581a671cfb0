package report

import (
	"bytes"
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

// Network is a model as nodes and links.
type Network struct {
	*models.Graph
	game   *games.Game
	model  *models.Model
	inputs []string
}

// NewNetwork returns the network of a sound model, or nil if the model is not a network.
func NewNetwork(game *games.Game, m *models.Model) *Network {
	graph := m.Network()
	if graph == nil {
		return nil
	}
	return &Network{Graph: graph, game: game, model: m, inputs: m.Inputs.Names(game)}
}

// mostDiagramLinks is as many lines as the eye can follow.
const mostDiagramLinks = 48

// Drawing returns a picture of the network, and its caption: every link of a small one, and the nodes of a
// larger one in the order of their importance, which may be nil.
func (n *Network) Drawing(importance *Importance) (d Drawing, caption string) {
	caption = fmt.Sprintf("The network has %s, %s and %s. ",
		Counted(len(n.inputs), "input"), Counted(len(n.Nodes)-1, "hidden node"), Counted(len(n.Links), "link"))
	if n.model.Inputs.Symmetric && n.boardInputs() > 0 && len(n.game.Symmetries()) > 1 {
		caption += "It is symmetric, so an input on one square also stands for that square's mirror images. "
	}
	if len(n.Links) <= mostDiagramLinks {
		return newDiagram(n), caption + "Drawn are the links on paths to the output: solid where the weight is positive, dashed " +
			"where it is negative, and as wide as it is large. Left out are the biases, and the inputs that lead nowhere."
	}
	caption += "Each card is a node, with what it reads and, at its foot, the weight with which it goes on. "
	if importance == nil {
		caption += "Those with the largest such weights come first."
	} else {
		caption += "Those that matter most come first."
	}
	caption += " Left out are the biases, and where a card says so its weaker links."
	if n.model.Inputs.Board == models.Sliding {
		caption += " A sliding node reads a cell and its neighbours, and is applied at every cell."
	}
	return newCards(n, importance), caption
}

func strength(l models.Link) float64 { return math.Abs(float64(l.Weight)) }

func (n *Network) output() int { return len(n.inputs) + len(n.Nodes) - 1 }

// boardInputs returns the number of inputs that come before the features.
func (n *Network) boardInputs() int { return n.model.Inputs.BoardInputs(n.game) }

// diagram draws a network as dots and lines.
type diagram struct {
	*Network
	shown   []models.Link // on paths to the output, in the order of the nodes that they lead to
	columns [][]int       // of the nodes that those links join, the inputs first
}

func newDiagram(network *Network) *diagram {
	n := &diagram{Network: network}
	links := slices.Clone(n.Links)
	slices.SortStableFunc(links, func(a, b models.Link) int { return a.To - b.To })
	leadsOut := map[int]bool{n.output(): true}
	for _, l := range slices.Backward(links) {
		leadsOut[l.From] = leadsOut[l.From] || leadsOut[l.To]
	}
	n.shown = slices.DeleteFunc(links, func(l models.Link) bool { return !leadsOut[l.To] })
	n.arrange()
	return n
}

// arrange puts each node one column beyond the furthest that it reads.
func (n *diagram) arrange() {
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

func (n *diagram) size(room vg.Length) (width, height vg.Length) {
	rows := 0
	for _, column := range n.columns {
		rows = max(rows, len(column))
	}
	return room, 40 + 11*vg.Length(rows)
}

func (n *diagram) draw(c draw.Canvas) error {
	names, margin := lettering(8, text.XLeft), vg.Length(0)
	for _, input := range n.columns[0] {
		margin = max(margin, names.Width(label(n.inputs[input])))
	}
	area, places := draw.Crop(c, margin*widerFont+8, -36, 0, 0), map[int]vg.Point{}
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
			c.FillText(names, vg.Point{X: c.Min.X, Y: at.Y}, label(n.inputs[node]))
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
