package models

import (
	"fmt"
	"maps"

	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/suggest"
)

// Activation is the function that a node applies to its sum.
type Activation string

// The activations.
const (
	Linear Activation = "linear"
	ReLU   Activation = "relu"
	Tanh   Activation = "tanh"
	// The rest have no vector code.
	Sigmoid  Activation = "sigmoid" // 1/(1+exp(-x))
	Clipped  Activation = "clipped" // x, held within ±1
	Abs      Activation = "abs"
	Gaussian Activation = "gaussian" // 2·exp(-x²)-1
	Sine     Activation = "sine"
)

var activations = map[Activation]kernel.Activation{
	Linear: kernel.Linear, ReLU: kernel.ReLU, Tanh: kernel.Tanh,
	Sigmoid: kernel.Sigmoid, Clipped: kernel.Clipped, Abs: kernel.Abs, Gaussian: kernel.Gaussian, Sine: kernel.Sine,
}

// rises reports whether a higher sum never gives a lower value, so that a search may compare the sums.
func (a Activation) rises() bool { return a != Abs && a != Gaussian && a != Sine }

// Apply returns the activation of x.
func (a Activation) Apply(x float32) float32 { return activations[a].Apply(x) }

func (a Activation) checkRises() error {
	if !a.rises() {
		return fmt.Errorf("its output cannot be %s", a)
	}
	return nil
}

func (a Activation) check() error {
	if _, ok := activations[a]; ok {
		return nil
	}
	var known []string
	for name := range maps.Keys(activations) {
		known = append(known, string(name))
	}
	return suggest.Unknown("activation", string(a), known)
}
