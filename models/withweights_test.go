package models

import (
	"fmt"
	"testing"
)

func TestWithWeightsSaysHowManyItNeeds(t *testing.T) {
	model := &Model{MLP: &MLP{Layers: []Layer{{Biases: []float32{0}, Weights: []float32{0}}}}}
	for _, count := range []int{1, 3} {
		func() {
			defer func() {
				want := fmt.Sprintf("WithWeights was given %d weights, and the model has 2", count)
				if got := recover(); got != want {
					t.Errorf("got the panic %v, want %q", got, want)
				}
			}()
			model.WithWeights(make([]float32, count))
		}()
	}
}
