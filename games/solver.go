package games

import (
	"context"
	"errors"
)

// Solution is the result of perfect play, for the side to move.
type Solution struct {
	Outcome int  // +1, 0 or -1 for a win, draw or loss
	Margin  *int // the widest lead that can be forced, if the solver says
	Plies   int  // to the end of a decided game, if the solver says
	Best    Move // in an unfinished game
	Nodes   int
}

// Solver is a game's own way to play to the end.
type Solver[P any] struct {
	// Solve is exact if no draw rule can apply. It calls progress now and then.
	Solve func(ctx context.Context, p P, progress func(nodes int)) (Solution, error)
	// Left returns the most moves, other than passes, that a game can go on for.
	Left func(p P) int
}

func (c *cursor[P]) Left() int {
	left := c.game.maxPlies - len(c.history)
	if c.spec.Solver.Left != nil {
		return min(left, c.spec.Solver.Left(c.top().position))
	}
	return left
}

func (c *cursor[P]) Solve(ctx context.Context, progress func(nodes int)) (Solution, error) {
	p, solver := c.top().position, c.spec.Solver
	if solver.Solve == nil || !c.PathIndependent(2*solver.Left(p)) {
		return Solution{}, errors.ErrUnsupported
	}
	return solver.Solve(ctx, p, progress)
}
