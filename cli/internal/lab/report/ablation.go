package report

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

const (
	mostPositions  = 500 // give a figure to about a tenth of itself
	leastPositions = 30  // fewer would rank by luck
	mostWork       = 3e8 // links followed, which take about a quarter of a second
)

// Importance holds each input and hidden node of the network at its mean in turn, and measures how far
// the value moves. It returns nil for a network too large for that, one with sliding nodes, or one whose value never changes.
func (n *Network) Importance() (*Importance, error) {
	if n.model.Inputs.Board == models.Sliding {
		return nil, nil
	}
	symmetries := n.game.Symmetries()
	if !n.model.Inputs.Symmetric || n.boardInputs() == 0 {
		symmetries = symmetries[:1]
	}
	leaving := n.leaving()
	count := int(min(mostPositions, mostWork/(ablationWork(leaving)*float64(len(symmetries)))))
	if count < leastPositions {
		return nil, nil
	}
	inputs, err := n.samplePositions(count)
	if err != nil {
		return nil, err
	}
	var passes []*pass
	values := make([]float64, count)
	for _, images := range symmetries {
		p := n.forward(inputs, images, leaving)
		passes = append(passes, p)
		floats.Add(values, p.sums[n.output()])
	}
	spread := stat.PopStdDev(values, nil)
	if !(spread > 1e-9) || math.IsInf(spread, 0) {
		return nil, nil
	}

	// without takes the sources to hold still under each symmetry.
	without := func(sources func(images []int) []int) float64 {
		moves := make([]float64, count)
		for s, p := range passes {
			p.addMoves(moves, sources(symmetries[s]))
		}
		return floats.Norm(moves, 2) / math.Sqrt(float64(count)) / spread
	}
	importance := &Importance{game: n.game, features: n.inputs[n.boardInputs():], positions: count}
	for cell := range min(n.boardInputs(), len(n.game.Board().Cells)) {
		importance.Cells = append(importance.Cells, without(func(images []int) (sources []int) {
			for input := slices.Index(images, cell); input < n.boardInputs(); input += len(images) {
				sources = append(sources, input)
			}
			return sources
		}))
	}
	var others []float64
	for source := n.boardInputs(); source < n.output(); source++ {
		others = append(others, without(func([]int) []int { return []int{source} }))
	}
	importance.Features, importance.Nodes = others[:len(importance.features)], others[len(importance.features):]
	return importance, nil
}

// leaving returns the links out of each input and node.
func (n *Network) leaving() [][]models.Link {
	links := make([][]models.Link, n.output()+1)
	for _, l := range n.Links {
		links[l.From] = append(links[l.From], l)
	}
	return links
}

// ablationWork bounds the links that are followed to take out every input and node in one position.
func ablationWork(leaving [][]models.Link) float64 {
	reach, later := make([]float64, len(leaving)), 0.0
	for source, links := range slices.Backward(leaving) {
		for _, l := range links {
			reach[source] += 1 + reach[l.To]
		}
		later += float64(len(links))
		reach[source] = min(reach[source], later)
	}
	return float64(len(leaving)) + floats.Sum(reach)
}

// samplePositions returns each input's values in positions of the model's games against itself.
func (n *Network) samplePositions(count int) ([][]float64, error) {
	const (
		plies   = 1500 // some 25 games of Othello
		epsilon = 0.1  // the share of random moves, which keep the games apart
	)
	evaluator, err := n.model.Compile(n.game)
	if err != nil {
		return nil, err
	}
	player, rng, c := search.New(evaluator, search.Options{Depth: 1}, 0), random.New(0), n.game.NewCursor()
	inputs := make([][]float64, len(n.inputs))
	for len(inputs[0]) < count {
		move := c.Moves()[rng.IntN(len(c.Moves()))]
		if len(c.History()) >= n.game.OpeningPlies() && rng.Float64() >= epsilon {
			if move, err = player.Move(context.Background(), c); err != nil {
				return nil, err
			}
		}
		c.Push(move)
		if rng.IntN(plies) < count {
			for i, x := range n.encode(c.Here().At(0)) {
				inputs[i] = append(inputs[i], x)
			}
		}
		if len(c.Moves()) == 0 {
			c.Reset()
		}
	}
	return inputs, nil
}

// encode returns the network's inputs in a position.
func (n *Network) encode(v games.View) []float64 {
	in, cells, kinds := n.model.Inputs, len(n.game.Board().Cells), len(n.game.Pieces())
	inputs := make([]float64, n.boardInputs(), len(n.inputs))
	for i := range inputs {
		if in.Board == models.Planes {
			if v.Has(i/cells, i%cells) {
				inputs[i] = 1
			}
			continue
		}
		for kind, value := range in.PieceValues {
			if v.Has(kind, i) {
				inputs[i] += float64(value)
			}
			if v.Has(kinds+kind, i) {
				inputs[i] -= float64(value)
			}
		}
	}
	for _, feature := range in.Features {
		row := slices.IndexFunc(n.game.Features(), func(f games.Feature) bool { return f.Name == feature.Name })
		inputs = append(inputs, float64(v.Feature(row)/feature.Scale))
	}
	return inputs
}

// pass is the network at work on the sampled positions, under one symmetry. Its tables have a row for
// each input and node, and a column for each position.
type pass struct {
	network      *Network
	leaving      [][]models.Link
	sums, values [][]float64 // before and after the activation
	shifts       [][]float64 // scratch: how far each sum has moved
}

func (n *Network) forward(inputs [][]float64, images []int, leaving [][]models.Link) *pass {
	p := &pass{network: n, leaving: leaving, values: slices.Clone(inputs)}
	for i := range n.boardInputs() {
		cell := i % len(images)
		p.values[i] = inputs[i-cell+images[cell]]
	}
	count := len(inputs[0])
	p.sums, p.shifts = make([][]float64, len(inputs)), make([][]float64, len(inputs))
	for _, node := range n.Nodes {
		p.sums = append(p.sums, slices.Repeat([]float64{float64(node.Bias)}, count))
		p.shifts = append(p.shifts, make([]float64, count))
	}
	for source, links := range leaving {
		if source >= len(inputs) {
			values := slices.Clone(p.sums[source])
			p.activate(source, values)
			p.values = append(p.values, values)
		}
		for _, l := range links {
			floats.AddScaled(p.sums[l.To], float64(l.Weight), p.values[source])
		}
	}
	return p
}

// activate replaces sums by what a node makes of them.
func (p *pass) activate(node int, sums []float64) {
	activation := p.network.Nodes[node-len(p.network.inputs)].Activation
	if activation == models.ReLU { // the usual one, and many times faster here than by its name
		for i, sum := range sums {
			sums[i] = max(sum, 0)
		}
		return
	}
	for i, sum := range sums {
		sums[i] = float64(activation.Apply(float32(sum)))
	}
}

// addMoves adds how far the output's sum moves in each position, when some inputs or one node are held at
// their means. Only the nodes that they reach are worked out again.
func (p *pass) addMoves(moves []float64, sources []int) {
	reached, change := make([]bool, len(p.values)), make([]float64, len(moves))
	send := func(source int) {
		for _, l := range p.leaving[source] {
			floats.AddScaled(p.shifts[l.To], float64(l.Weight), change)
			reached[l.To] = true
		}
	}
	for _, source := range sources {
		floats.ScaleTo(change, -1, p.values[source])
		floats.AddConst(stat.Mean(p.values[source], nil), change)
		send(source)
	}
	output := p.network.output()
	for node := range output {
		if reached[node] {
			floats.AddTo(change, p.sums[node], p.shifts[node])
			p.activate(node, change)
			floats.Sub(change, p.values[node])
			send(node)
			clear(p.shifts[node])
		}
	}
	floats.Add(moves, p.shifts[output])
	clear(p.shifts[output])
}
