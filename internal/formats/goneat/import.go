package goneat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// function is one of goNEAT's activations, as one of Spar's on a multiple of the sum.
type function struct {
	name       string
	activation models.Activation
	scale      float64
}

const (
	suffix = "Activation"
	steep  = 4.924273
)

var functions = []function{
	{"Linear", models.Linear, 1}, {"LinearAbs", models.Abs, 1}, {"LinearClipped", models.Clipped, 1},
	{"Tanh", models.Tanh, 0.9}, {"Sine", models.Sine, 2}, {"GaussianBipolar", models.Gaussian, 2.5},
	{"SigmoidPlain", models.Sigmoid, 1}, {"SigmoidSteepened", models.Sigmoid, steep}, {"SigmoidBipolar", models.Tanh, steep / 2},
}

// inputsOf returns what a genome sees in a game. Its file gives only the number of its inputs.
func inputsOf(game *games.Game, count int) (models.Inputs, error) {
	var counts []int
	for _, features := range [][]games.Feature{{}, game.Features()} {
		for _, board := range []models.Encoding{models.Signed, models.Planes, models.NoBoard} {
			if board != models.NoBoard && game.Planes() == 0 {
				continue
			}
			in := models.NewInputs(game, board, features)
			if n := len(in.Names(game)); n > 0 && n == count {
				return in, nil
			} else if n > 0 && !slices.Contains(counts, n) {
				counts = append(counts, n)
			}
		}
	}
	return models.Inputs{}, fmt.Errorf("the genome has %d inputs, and one for %s has one of %v", count, game.Name(), counts)
}

// importer lays a genome's nodes out in the order in which they can be computed.
type importer struct {
	graph  models.Graph
	inputs int
	nodes  map[int]node
	into   map[int][]gene
	places map[int]int // in the graph, of the nodes that have been met
}

// The places of nodes that are not in the graph.
const (
	constant = -1 - iota // a bias
	idle                 // no sensor leads to it, so goNEAT never activates it
	open                 // its sources are being laid out
)

// Model returns the network that the genome computes, as an evaluator of a game.
func (g *Genome) Model(game *games.Game) (*models.Model, error) {
	if len(g.Modules) > 0 {
		return nil, errors.New("the genome has modules, which Spar cannot compute")
	}
	m := importer{nodes: map[int]node{}, into: map[int][]gene{}, places: map[int]int{}}
	var outputs []int
	for _, n := range g.Nodes {
		if _, twice := m.nodes[n.ID]; twice || !slices.Contains(kinds, n.Kind) {
			return nil, fmt.Errorf("node %d comes twice, or is of no known type", n.ID)
		}
		m.nodes[n.ID] = n
		switch n.Kind {
		case input:
			m.places[n.ID], m.inputs = m.inputs, m.inputs+1
		case bias:
			m.places[n.ID] = constant
		case output:
			outputs = append(outputs, n.ID)
		}
	}
	in, err := inputsOf(game, m.inputs)
	if err != nil {
		return nil, err
	}
	if len(outputs) != 1 {
		return nil, fmt.Errorf("the genome has %d outputs, and an evaluator has one", len(outputs))
	}
	for _, e := range g.Genes {
		if e.Enabled {
			m.into[e.To] = append(m.into[e.To], e)
		}
	}
	if place, err := m.place(outputs[0]); err != nil {
		return nil, err
	} else if place == idle {
		return nil, errors.New("no enabled genes lead from the genome's inputs to its output")
	}
	return &models.Model{Game: game.Name(), Rules: game.Rules(), Depth: 2, Inputs: in, Graph: &m.graph}, nil
}

func (m *importer) place(id int) (int, error) {
	n, exists := m.nodes[id]
	switch place, met := m.places[id]; {
	case !exists:
		return 0, fmt.Errorf("a gene comes from node %d, which the genome lacks", id)
	case place == open:
		return 0, fmt.Errorf("the genome is recurrent: genes lead from node %d back to it", id)
	case met:
		return place, nil
	}
	i := slices.IndexFunc(functions, func(f function) bool { return strings.EqualFold(f.name+suffix, n.Activation) })
	if i < 0 {
		return 0, fmt.Errorf("node %d has %.40q, which Spar cannot compute", id, n.Activation)
	}
	m.places[id] = open
	computed, active := models.Node{Activation: functions[i].activation}, false
	var links []models.Link
	for _, e := range m.into[id] {
		from, err := m.place(e.From)
		if err != nil {
			return 0, err
		}
		weight := float32(e.Weight * functions[i].scale)
		if from == constant {
			computed.Bias += weight
		} else if from != idle {
			links = append(links, models.Link{From: from, Weight: weight})
		}
		active = active || from != idle
	}
	m.places[id] = idle
	if active {
		m.places[id], m.graph.Nodes = m.inputs+len(m.graph.Nodes), append(m.graph.Nodes, computed)
	}
	for _, link := range links {
		link.To = m.places[id]
		m.graph.Links = append(m.graph.Links, link)
	}
	return m.places[id], nil
}
