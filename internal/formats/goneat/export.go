package goneat

import (
	"errors"
	"maps"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// sum is the weight of each goNEAT node in a value.
type sum map[int]float64

func (s sum) add(other sum, weight float64) {
	for id, w := range other {
		s[id] += float64(w * weight)
	}
}

const biasID = 1 // the inputs follow it

// FromModel returns a genome that computes what a sound model does. goNEAT knows no symmetries, so the
// hidden nodes are copied for each.
func FromModel(game *games.Game, m *models.Model) (*Genome, error) {
	graph, inputs := m.Network(), len(m.Inputs.Names(game))
	if graph == nil {
		return nil, errors.New("its model has tables, and no nodes or links")
	}
	if m.Inputs.Board == models.Sliding {
		return nil, errors.New("its nodes slide over the board, which goNEAT's cannot")
	}
	in, err := inputsOf(game, inputs)
	hasSameName := func(a, b games.Feature) bool { return a.Name == b.Name }
	if err != nil || in.Board != m.Inputs.Board || !slices.Equal(in.PieceValues, m.Inputs.PieceValues) ||
		!slices.EqualFunc(in.Features, m.Inputs.Features, hasSameName) {
		return nil, errors.New("a genome gives only the number of its inputs, so these would be read back as other ones")
	}
	g := &Genome{ID: 1, Traits: []trait{{ID: 1}}, Nodes: []node{{biasID, 0, bias, "Null" + suffix}}}
	for range inputs {
		g.Nodes = append(g.Nodes, node{len(g.Nodes) + 1, 0, input, "Null" + suffix})
	}
	into := make([][]models.Link, len(graph.Nodes))
	for _, link := range graph.Links {
		into[link.To-inputs] = append(into[link.To-inputs], link)
	}
	symmetries, cells, last, mean := game.Symmetries(), len(game.Board().Cells), len(graph.Nodes)-1, sum{}
	if !m.Inputs.Symmetric || m.Inputs.Board == models.NoBoard {
		symmetries = symmetries[:1]
	}
	for _, images := range symmetries {
		var values []sum
		for i := range inputs {
			if f := i - in.BoardInputs(game); f >= 0 { // a genome's features have the game's scales
				values = append(values, sum{biasID + 1 + i: float64(in.Features[f].Scale / m.Inputs.Features[f].Scale)})
			} else {
				values = append(values, sum{biasID + 1 + i - i%cells + images[i%cells]: 1})
			}
		}
		for i, n := range graph.Nodes {
			total := sum{biasID: float64(n.Bias)}
			for _, link := range into[i] {
				total.add(values[link.From], float64(link.Weight))
			}
			if i == last {
				mean.add(total, 1/float64(len(symmetries)))
			} else {
				values = append(values, g.compute(hidden, n.Activation, total))
			}
		}
	}
	if activation := graph.Nodes[last].Activation; activation == models.ReLU {
		g.compute(output, models.Linear, g.compute(hidden, activation, mean))
	} else {
		g.compute(output, activation, mean)
	}
	return g, nil
}

// compute adds the nodes for an activation of a sum, and returns its value.
func (g *Genome) compute(kind string, activation models.Activation, total sum) sum {
	if activation == models.ReLU { // which goNEAT lacks: it is the mean of x and |x|
		value := sum{}
		value.add(g.compute(kind, models.Linear, total), 0.5)
		value.add(g.compute(kind, models.Abs, total), 0.5)
		return value
	}
	f, id := functions[slices.IndexFunc(functions, func(f function) bool { return f.activation == activation })], len(g.Nodes)+1
	g.Nodes = append(g.Nodes, node{id, 0, kind, f.name + suffix})
	for _, from := range slices.Sorted(maps.Keys(total)) {
		weight := total[from] / f.scale
		g.Genes = append(g.Genes, gene{From: from, To: id, Weight: weight, Trait: 1, Innovation: len(g.Genes) + 1, Mutation: weight, Enabled: true})
	}
	return sum{id: 1}
}
