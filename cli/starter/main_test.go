package main

import (
	"testing"

	"github.com/spar/spar/games/gametest"
)

func TestKeepsThePromisesOfAGame(t *testing.T) {
	if _, err := gametest.Check(t.Context(), game, 100, 1); err != nil {
		t.Fatal(err)
	}
}
