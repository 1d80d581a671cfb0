package models_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

func newMLP(game *games.Game, in models.Inputs, hidden ...int) *models.Model {
	mlp := must.Get(models.NewMLP(len(in.Names(game)), hidden, models.Linear, 1))
	for _, layer := range mlp.Layers {
		copy(layer.Biases, layer.Weights)
	}
	return &models.Model{Game: game.Name(), Depth: 1, Inputs: in, MLP: mlp}
}

func plainMLP(m *models.MLP, values []float32) float32 {
	for i, layer := range m.Layers {
		sums := slices.Clone(layer.Biases)
		for w, weight := range layer.Weights {
			x := values[w/len(sums)]
			if i > 0 {
				x = max(x, 0)
			}
			sums[w%len(sums)] += weight * x
		}
		values = sums
	}
	return values[0]
}

func TestACompiledMLPEqualsAPlainOne(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, kalah.Game} {
		for i, in := range everyInputs(game) {
			model := newMLP(game, in, [][]int{{}, {20}, {48, 5, 17}}[i%3]...)
			checkCompiled(t, game, model, func(inputs []float32) float32 { return plainMLP(model.MLP, inputs) })
		}
	}
}

func TestAnMLPReadsBackExactlyAndADamagedOneIsRefused(t *testing.T) {
	model := newMLP(checkers.Game, models.Inputs{Board: models.Planes}, 8)
	var file bytes.Buffer
	must.Do(model.Write(&file))
	if !reflect.DeepEqual(must.Get(models.Read(&file)), model) {
		t.Error("it changed")
	}
	compile := func() error { _, err := model.Compile(checkers.Game); return err }
	model.MLP.Layers[1].Weights[0] = float32(math.NaN())
	must.Fail(t, compile(), "weight of NaN")
	model.MLP.Layers = model.MLP.Layers[:1]
	must.Fail(t, compile(), "one node")
	model.MLP.Layers[0].Biases = nil
	must.Fail(t, compile(), "layer 1")
	_, err := models.NewMLP(100, []int{4096, 4096}, models.Tanh, 1)
	must.Fail(t, err, "past the limit")
}
