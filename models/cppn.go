package models

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/spar/spar/games"
)

// CPPN is a compositional pattern-producing network. Given where a link lies on the board, it returns that link's
// weight, as in HyperNEAT (Gauci and Stanley, 2010). So it can paint a network for a board of any size.
type CPPN struct {
	Substrate string `json:"substrate"`
	Graph     *Graph `json:"graph"`
}

// The substrates: the links that a CPPN is asked about.
const (
	// Direct has a link from each cell of each plane to the output.
	Direct = "direct"
	// Layered also has a hidden node over each cell, which reads that cell and its neighbours.
	Layered = "layered"
)

// CPPNInputs is the number of a CPPN's inputs, which are the fields of a query.
const CPPNInputs = 9

// query describes a link.
type query struct {
	x, y, radius float32 // of its source: from -1 to 1 across the board, and its distance from the middle
	dx, dy       float32 // from the hidden node that it leads to, in cells
	side, kind   float32 // of the piece that it reads: +1 for the mover's and -1 for the opponent's, and from 0 up
	toHidden     float32 // 1 if it leads to a hidden node
	fromHidden   float32 // 1 if it comes from one
}

// weight asks the CPPN about a link. As in the paper, a weak link is left out.
func (c *CPPN) weight(q query) float32 {
	const threshold = 0.2
	output := c.Graph.Output([]float32{q.x, q.y, q.radius, q.dx, q.dy, q.side, q.kind, q.toHidden, q.fromHidden})
	return output - min(max(output, -threshold), threshold)
}

// Check finds what is wrong with a CPPN that came from a file.
func (c *CPPN) Check() error {
	if c.Graph == nil || c.Substrate != Direct && c.Substrate != Layered {
		return errors.New("its cppn needs a graph, and the substrate direct or layered")
	}
	if _, err := c.Graph.incoming(CPPNInputs); err != nil {
		return fmt.Errorf("its cppn: %w", err)
	}
	return nil
}

// Paint returns the network for a game, whose inputs are the board's [Planes].
func (c *CPPN) Paint(game *games.Game) *Graph {
	board := game.Board()
	places, inputs := placesOn(board), game.Planes()*len(board.Cells)
	g := new(Graph)
	var intoOutput []Link
	for cell, q := range places {
		intoOutput = append(intoOutput, c.linksFrom(game, cell, q)...)
	}
	for middle, neighbours := range board.Neighbours() {
		if c.Substrate != Layered {
			break
		}
		out, bias := places[middle], places[middle]
		out.fromHidden, bias.toHidden = 1, 1
		weight, node := c.weight(out), inputs+len(g.Nodes)
		if weight == 0 {
			continue
		}
		g.Nodes = append(g.Nodes, Node{Bias: c.weight(bias), Activation: Tanh})
		intoOutput = append(intoOutput, Link{From: node, Weight: weight})
		for _, cell := range append(neighbours, middle) {
			q, offset := places[cell], placeOf(board, middle, cell)
			q.dx, q.dy, q.toHidden = float32(offset.X)/100, float32(offset.Y)/100, 1
			g.addLinks(c.linksFrom(game, cell, q), node)
		}
	}
	g.addLinks(intoOutput, inputs+len(g.Nodes))
	g.Nodes = append(g.Nodes, Node{Activation: Linear})
	return g
}

// linksFrom returns the links from a cell in each plane. An opponent's piece has the negative of the CPPN's answer,
// so that a CPPN which ignores the side values both players alike.
func (c *CPPN) linksFrom(game *games.Game, cell int, q query) (links []Link) {
	kinds := len(game.Pieces())
	for plane := range game.Planes() {
		sign := float32(1)
		switch {
		case plane < kinds:
			q.side, q.kind = 1, float32(plane)
		case plane < 2*kinds:
			q.side, q.kind, sign = -1, float32(plane-kinds), -1
		default: // a neutral piece
			q.side, q.kind = 0, float32(plane-kinds)
		}
		if weight := c.weight(q); weight != 0 {
			links = append(links, Link{From: plane*len(game.Board().Cells) + cell, Weight: sign * weight})
		}
	}
	return links
}

func (g *Graph) addLinks(links []Link, to int) {
	for _, link := range links {
		link.To = to
		g.Links = append(g.Links, link)
	}
}

// placesOn returns a query for each cell, with its place filled in.
func placesOn(board games.Board) (places []query) {
	low, high := board.Cells[0], board.Cells[0]
	for _, cell := range board.Cells {
		low.X, low.Y = min(low.X, cell.X), min(low.Y, cell.Y)
		high.X, high.Y = max(high.X, cell.X), max(high.Y, cell.Y)
	}
	scaled := func(at, low, high float64) float64 { return (at - low + at - high) / cmp.Or(high-low, 1) }
	for _, cell := range board.Cells {
		x, y := scaled(cell.X, low.X, high.X), scaled(cell.Y, low.Y, high.Y)
		places = append(places, query{x: float32(x), y: float32(y), radius: float32(math.Sqrt(float64(x*x) + float64(y*y)))})
	}
	return places
}
