package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// tangle returns a random network in which hidden nodes read inputs and each other.
func tangle(game *games.Game, board models.Encoding, features []games.Feature, hidden int) *Network {
	m := &models.Model{Game: game.Name(), Depth: 1, Inputs: models.NewInputs(game, board, features), Graph: new(models.Graph)}
	m.Inputs.Symmetric = true
	inputs, rng := len(m.Inputs.Names(game)), random.New(1)
	link := func(from, to int) {
		m.Graph.Links = append(m.Graph.Links, models.Link{From: from, To: to, Weight: float32(rng.Normal(0.5))})
	}
	for node := inputs; node < inputs+hidden; node++ {
		activation := []models.Activation{models.ReLU, models.Tanh}[node%2]
		m.Graph.Nodes = append(m.Graph.Nodes, models.Node{Bias: 0.1, Activation: activation})
		for range 8 {
			link(rng.IntN(node), node)
		}
		link(node, inputs+hidden)
	}
	m.Graph.Nodes = append(m.Graph.Nodes, models.Node{Activation: models.Linear})
	link(inputs-1, inputs+hidden)
	return NewNetwork(game, m)
}

func tangles(hidden int) map[string]*Network {
	return map[string]*Network{
		"planes":   tangle(othello.Game, models.Planes, othello.Game.Features(), hidden),
		"signed":   tangle(checkers.Game, models.Signed, nil, hidden),
		"kings":    tangle(checkers.Game, models.Planes, checkers.Game.Features(), hidden),
		"features": tangle(othello.Game, models.NoBoard, othello.Game.Features()[2:], hidden),
		"no board": tangle(kalah.Game, models.NoBoard, kalah.Game.Features(), hidden),
	}
}

// slowValue returns the mean of a network's output over the symmetries of the board.
func slowValue(n *Network, inputs []float64) (value float64) {
	symmetries := n.game.Symmetries()
	for _, images := range symmetries {
		seen := make([]float32, len(inputs))
		for i := range seen {
			seen[i] = float32(inputs[i])
			if i < n.boardInputs() {
				seen[i] = float32(inputs[i-i%len(images)+images[i%len(images)]])
			}
		}
		value += float64(n.Output(seen))
	}
	return value / float64(len(symmetries))
}

func TestTheInputsThatAreMeasuredAreThoseThatTheModelSees(t *testing.T) {
	for name, n := range tangles(4) {
		evaluator, c := must.Get(n.model.Compile(n.game)), n.game.NewCursor()
		for ply := 0; len(c.Moves()) > 0; ply++ {
			values := make([]float32, c.Here().Stride())
			evaluator.Evaluate(c.Here(), values)
			if got := slowValue(n, n.encode(c.Here().At(0))); math.Abs(got-float64(values[0])) > 1e-3*(1+math.Abs(got)) {
				t.Fatalf("%s, ply %d: %v, not %v", name, ply, got, values[0])
			}
			c.Push(c.Moves()[ply%len(c.Moves())])
		}
	}
}

func TestImportanceIsHowFarTheValueMovesWithAnInputAtItsMean(t *testing.T) {
	for name, n := range tangles(6) {
		importance := must.Get(n.Importance())
		samples := must.Get(n.samplePositions(importance.positions))
		slow := func(isHeld func(input int) bool) float64 {
			means := map[int]float64{}
			for i := range samples {
				if isHeld(i) {
					means[i] = stat.Mean(samples[i], nil)
				}
			}
			var values, squares []float64
			for position := range importance.positions {
				var inputs []float64
				for _, sample := range samples {
					inputs = append(inputs, sample[position])
				}
				value := slowValue(n, inputs)
				for i, mean := range means {
					inputs[i] = mean
				}
				move := slowValue(n, inputs) - value
				values, squares = append(values, value), append(squares, move*move)
			}
			return math.Sqrt(stat.Mean(squares, nil)) / stat.PopStdDev(values, nil)
		}
		check := func(got, want float64) {
			if got == 0 || math.Abs(got-want) > 1e-3 {
				t.Errorf("%s: the value moves by %v, not %v", name, got, want)
			}
		}
		if cells := importance.Cells; len(cells) > 0 {
			cell := ranked(cells)[0]
			check(cells[cell], slow(func(i int) bool { return i < n.boardInputs() && i%len(cells) == cell }))
		}
		if features := importance.Features; len(features) > 0 {
			feature := ranked(features)[0]
			check(features[feature], slow(func(i int) bool { return i == n.boardInputs()+feature }))
		}
	}
}

func TestTheNodeThatMovesTheValueComesBeforeADeadOneWithALargerWeight(t *testing.T) {
	const a1, h8, dead, alive, output = 0, 63, 64, 65, 66
	n := NewNetwork(othello.Game, &models.Model{
		Game: "othello", Depth: 1, Inputs: models.NewInputs(othello.Game, models.Signed, nil),
		Graph: &models.Graph{
			Nodes: []models.Node{{Bias: -5, Activation: models.ReLU}, {Activation: models.ReLU}, {Activation: models.Tanh}},
			Links: []models.Link{
				{From: a1, To: dead, Weight: 1}, {From: dead, To: output, Weight: 9},
				{From: h8, To: alive, Weight: -1}, {From: alive, To: output, Weight: 0.5},
			},
		},
	})
	first := newCards(n, must.Get(n.Importance())).all[1]
	if first.moved != "100.0%" || first.boards[0].weights[h8] != -1 || !slices.Equal(first.feeds, []entry{{"to value", 0.5}}) {
		t.Errorf("the first card is %+v", first)
	}
}

func TestALargeNetworkOfAnyInputsIsDrawn(t *testing.T) {
	for name, n := range tangles(mostCards + 4) {
		importance := must.Get(n.Importance())
		must.Get(SVG.Render(importance))
		for _, order := range []*Importance{importance, nil} {
			drawing, _ := n.Drawing(order)
			must.Get(PDF.Render(drawing))
			if svg := string(must.Get(SVG.Render(drawing))); !strings.Contains(svg, "first 35 of 40 hidden nodes") {
				t.Errorf("%s: the drawing does not say what it leaves out", name)
			}
		}
	}
}
