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

func TestPerft(t *testing.T) {
	for i, want := range []uint64{7, 49, 343, 2401, 16807, 117649, 823536, 5673234} {
		if got, err := game.NewCursor().Perft(t.Context(), i+1); got != want {
			t.Errorf("perft %d is %d, want %d (%v)", i+1, got, want, err)
		}
	}
}
