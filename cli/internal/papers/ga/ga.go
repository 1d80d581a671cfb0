// Package ga is the plain genetic algorithm that the chess experiments share.
package ga

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Rank sorts a population by a fitness that it measures on all cores, the highest first.
func Rank[T any](ctx context.Context, a *arena.Arena, population []T, fitness func(c games.Cursor, i int) float64) error {
	values := make([]float64, len(population))
	err := a.Each(ctx, len(population), func(_ context.Context, c games.Cursor, i int) error {
		values[i] = -fitness(c, i)
		return nil
	})
	order, unsorted := make([]int, len(population)), slices.Clone(population)
	floats.ArgsortStable(values, order)
	for place, i := range order {
		population[place] = unsorted[i]
	}
	return err
}

// Breed returns the generation after a ranked one. Its best few survive, and the rest are children of
// the winners of tournaments.
func Breed[T any](ranked []T, survivors, tournament int, rng *random.Stream, child func(a, b T) T) []T {
	parent := func() T {
		best := len(ranked)
		for range tournament {
			best = min(best, rng.IntN(len(ranked)))
		}
		return ranked[best]
	}
	next := slices.Clone(ranked[:survivors])
	for len(next) < len(ranked) {
		next = append(next, child(parent(), parent()))
	}
	return next
}
