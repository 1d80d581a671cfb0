package models_test

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

const mobility = `{"format":1,"game":"othello","depth":2,
	"inputs":{"board":"none","features":[{"name":"mobility","scale":8}]},
	"graph":{"nodes":[{"bias":0,"activation":"linear"}],"links":[{"from":0,"to":1,"weight":1}]}}`

func ExampleRead() {
	model, err := models.Read(strings.NewReader(mobility))
	if err != nil {
		log.Fatal(err)
	}
	evaluator, err := model.Compile(othello.Game)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(search.New(evaluator, search.Options{}, 0).Static(othello.Game.NewCursor()).Value(evaluator))
	// Output: 0.5
}

// everyInputs lists each way in which a model can see a game.
func everyInputs(game *games.Game) (all []models.Inputs) {
	for _, board := range []models.Encoding{models.NoBoard, models.Planes, models.Signed} {
		for _, features := range [][]games.Feature{nil, game.Features(), game.Features()[len(game.Features())/2:]} {
			for _, symmetric := range []bool{false, true} {
				in := models.Inputs{Board: board, Features: features, Symmetric: symmetric}
				if board == models.Signed {
					in.PieceValues = []float32{1, 3}[:len(game.Pieces())]
				}
				if len(in.Names(game)) > 0 {
					all = append(all, in)
				}
			}
		}
	}
	return all
}

// encode lists a position's inputs under a symmetry, as the doc comments of Inputs describe them.
func encode(game *games.Game, in models.Inputs, v games.View, images []int) (inputs []float32) {
	kinds := len(game.Pieces())
	bit := func(plane, cell int) float32 { return map[bool]float32{true: 1}[v.Has(plane, cell)] }
	for plane := range map[models.Encoding]int{models.Planes: 2 * kinds, models.Signed: 1}[in.Board] {
		for _, cell := range images {
			x := bit(plane, cell)
			if in.Board == models.Signed {
				x = 0
				for kind, value := range in.PieceValues {
					x += value * (bit(kind, cell) - bit(kinds+kind, cell))
				}
			}
			inputs = append(inputs, x)
		}
	}
	for i, feature := range in.Features {
		inputs = append(inputs, v.Feature(len(game.Features())-len(in.Features)+i)/feature.Scale)
	}
	return inputs
}

// checkCompiled holds a model's evaluator against a plain function of its inputs, along a random game.
func checkCompiled(t *testing.T, game *games.Game, model *models.Model, plain func([]float32) float32) {
	t.Helper()
	evaluator, symmetries := must.Get(model.Compile(game)), game.Symmetries()
	if !model.Inputs.Symmetric {
		symmetries = symmetries[:1]
	}
	for c, rng := game.NewCursor(), random.New(1); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
		batch := c.Children()
		values := make([]float32, batch.Stride())
		evaluator.Evaluate(batch, values)
		i, want := rng.IntN(batch.Len()), 0.0
		for _, images := range symmetries {
			want += float64(plain(encode(game, model.Inputs, batch.At(i), images))) / float64(len(symmetries))
		}
		if math.Abs(float64(values[i])-want) > 1e-3*(1+math.Abs(want)) {
			t.Fatalf("%s with %+v after %v: compiled %v, plain %v", game.Name(), model.Inputs, c.History(), values[i], want)
		}
	}
}

func randomGraph(rng *random.Stream, inputs int) *models.Graph {
	graph := new(models.Graph)
	for node := range 1 + rng.IntN(9) {
		activation := []models.Activation{models.Linear, models.ReLU, models.Tanh}[rng.IntN(3)]
		graph.Nodes = append(graph.Nodes, models.Node{Bias: float32(rng.Uniform(1)), Activation: activation})
		for from := range inputs + node {
			if rng.Happens(0.3) || from >= inputs && rng.Happens(0.5) { // so that some nodes lead nowhere
				graph.Links = append(graph.Links, models.Link{From: from, To: inputs + node, Weight: float32(rng.Uniform(1))})
			}
		}
	}
	graph.Nodes[len(graph.Nodes)-1].Activation = models.Linear
	return graph
}

var allGames = []*games.Game{othello.Game, testgames.TicTacToe, kalah.Game}

func TestACompiledGraphEqualsALoopOverItsLinks(t *testing.T) {
	rng := random.New(1)
	for _, game := range allGames {
		for _, in := range everyInputs(game) {
			graph := randomGraph(rng, len(in.Names(game)))
			checkCompiled(t, game, &models.Model{Game: game.Name(), Depth: 1, Inputs: in, Graph: graph}, graph.Output)
		}
	}
}

func TestSymmetryLeavesTenKindsOfSquareInOthello(t *testing.T) {
	if distinct := must.Get(models.Inputs{Board: models.Planes, Symmetric: true}.Distinct(othello.Game)); len(distinct) != 2*10 {
		t.Errorf("the distinct inputs are %v", distinct)
	}
}

func TestAFileKeepsWeightsExactly(t *testing.T) {
	model := &models.Model{Game: "othello", Depth: 3, Inputs: models.Inputs{Board: models.Planes}, Graph: randomGraph(random.New(1), 128)}
	var file bytes.Buffer
	must.Do(model.Write(&file))
	if back := must.Get(models.Read(&file)); !reflect.DeepEqual(back, model) {
		t.Error("it read back differently")
	}
}

func TestAnUnsoundFileIsRefusedWithItsFault(t *testing.T) {
	for _, c := range []struct{ old, spoiled, want string }{
		{`"format":1`, `"format":99`, "newer"},
		{`"format":1,`, ``, "names no format"},
		{`}]}}`, `}]`, "damaged"},
		{`"depth"`, `"deep"`, `unknown field "deep"`},
		{`"othello"`, `"chess"`, `plays "chess"`},
		{`"depth":2`, `"depth":0`, "depth is 0"},
		{`"mobility"`, `"mobilty"`, `did you mean "mobility"`},
		{`"scale":8`, `"scale":0`, "positive scale"},
		{`"from":0`, `"from":1`, "does not lead forward"},
		{`"to":1`, `"to":7`, "does not lead forward"},
		{`"weight":1`, `"weight":1e30`, "limit"},
		{`"linear"`, `"cubic"`, "unknown activation"},
		{`"none"`, `"signed"`, "inputs.piece_values"},
		{`"weight":1`, `"weight":[1]`, "graph.links.weight must have a number, not this array"},
		{`"weight":1`, `"weight":NaN`, `\"weight\":N"`},
		{`"depth":2`, `"depth":2.5`, "line 1: depth must have a whole number"},
	} {
		model, err := models.Read(strings.NewReader(strings.Replace(mobility, c.old, c.spoiled, 1)))
		if err == nil {
			_, err = model.Compile(othello.Game)
		}
		must.Fail(t, err, c.want)
	}
}
