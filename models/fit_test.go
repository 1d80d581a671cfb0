package models

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

// lesson returns a model, and random boards whose target is who holds a1.
func lesson(output Activation, count int) (*Model, []Example) {
	in, rng := Inputs{Board: Planes, Features: othello.Game.Features()[:2]}, random.New(1)
	examples := make([]Example, count)
	for i := range examples {
		mine, features := rng.Uint64(), make([]float32, len(othello.Game.Features()))
		features[1] = float32(rng.Uniform(8))
		examples[i] = Example{
			Planes: []uint64{mine, rng.Uint64() &^ mine}, Features: features,
			Target: float32(mine&1) - 0.5, Weight: float32(0.5 + rng.Float64()),
		}
	}
	return &Model{Inputs: in, MLP: must.Get(NewMLP(130, []int{20, 6}, output, 1))}, examples
}

// plainLoss is the mean loss in float64, in which finite differences are exact enough.
func plainLoss(d *dense, params []float64, examples []Example) (loss float64) {
	for _, e := range examples {
		var p pass
		d.encode(&p, e.Planes, e.Features, 1, 0, e.Symmetry)
		values := make([]float64, d.count)
		for _, term := range p.inputs {
			values[term.Row] = float64(term.Value)
		}
		for layer, s := range d.spans {
			sums := append([]float64(nil), params[s.start:][:s.width]...)
			for w, weight := range params[s.start+s.width:][:s.inputs*s.width] {
				if x := values[w/s.width]; layer == 0 || x > 0 {
					sums[w%s.width] += weight * x
				}
			}
			values = sums
		}
		z, target := values[0], float64(e.Target)
		if d.output == Tanh {
			loss += float64(e.Weight) * (math.Log(math.Cosh(z)) - target*z)
		} else {
			loss += float64(e.Weight) * (z - target) * (z - target) / 2
		}
	}
	return loss / float64(len(examples))
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, output := range []Activation{Linear, Tanh} {
		model, examples := lesson(output, shardSize+3)
		for i := range examples {
			examples[i].Symmetry = i % 8
		}
		d := must.Get(model.trainable(othello.Game, examples))
		got, _ := (&gradient{dense: d, workers: 2}).of(examples)
		params := make([]float64, len(d.params))
		for i, w := range d.params {
			params[i] = float64(w)
		}
		for layer, s := range d.spans {
			moving, nodes := 0, len(model.MLP.Layers[layer].Biases)
			for row := range min(1+s.inputs, 12) { // the biases, then the weights of the first inputs
				const h = 1e-6
				i := s.start + row*s.width + row%nodes
				params[i] += h
				above := plainLoss(d, params, examples)
				params[i] -= 2 * h
				want := (above - plainLoss(d, params, examples)) / (2 * h)
				if params[i] += h; math.Abs(float64(got[i])-want) > 1e-5+1e-3*math.Abs(want) {
					t.Errorf("%s, layer %d, row %d: the gradient is %v, want %v", output, layer, row, got[i], want)
				} else if math.Abs(want) > 1e-3 {
					moving++
				}
			}
			if moving < 3 {
				t.Errorf("%s, layer %d: the gradients are too small to tell", output, layer)
			}
		}
	}
}

func TestFittingGeneralisesAndDoesNotDependOnTheWorkers(t *testing.T) {
	model, examples := lesson(Tanh, 30_000)
	taught, heldOut := examples[500:], examples[:500]
	fit := func(rate float64, workers int) (*Model, error) {
		fitted, _, err := NewFitter(model).Fit(t.Context(), othello.Game, model, taught, FitOptions{Rate: rate, Batch: 300, Workers: workers})
		return fitted, err
	}
	fitted := must.Get(fit(0.02, 1))
	for i, value := range must.Get(fitted.Predict(othello.Game, heldOut)) {
		if value*heldOut[i].Target <= 0 {
			t.Fatalf("it gives %v, want %v", value, heldOut[i].Target)
		}
	}
	if !reflect.DeepEqual(fitted, must.Get(fit(0.02, 3))) {
		t.Error("three workers fit another model")
	}
	if _, err := fit(1e12, 1); !errors.Is(err, ErrDiverged) {
		t.Errorf("a huge rate gives %v", err)
	}
}
