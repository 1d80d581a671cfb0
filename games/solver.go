package games

import (
	"context"
	"errors"
	"time"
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

	// With these two, an agent that plays against a clock goes over to solving by itself. Winner is a quicker
	// Solve that need not find the margin, nor the Best move of a lost game. Reach returns the moves Left from
	// which that usually ends within some time.
	Winner func(ctx context.Context, p P, progress func(nodes int)) (Solution, error)
	Reach  func(time.Duration) int
}

func (c *cursor[P]) Left() int {
	left := c.game.maxPlies - len(c.history)
	if c.spec.Solver.Left != nil {
		return min(left, c.spec.Solver.Left(c.top().position))
	}
	return left
}

func (c *cursor[P]) Solve(ctx context.Context, progress func(nodes int)) (Solution, error) {
	if !c.isSolvable() {
		return Solution{}, errors.ErrUnsupported
	}
	return c.spec.Solver.Solve(ctx, c.top().position, progress)
}

func (c *cursor[P]) SolveWinner(ctx context.Context, progress func(nodes int)) (Solution, error) {
	if !c.isSolvable() || c.spec.Solver.Winner == nil {
		return Solution{}, errors.ErrUnsupported
	}
	return c.spec.Solver.Winner(ctx, c.top().position, progress)
}

func (c *cursor[P]) WithinReach(limit time.Duration) bool {
	return limit > 0 && c.spec.Solver.Reach != nil && c.isSolvable() && c.Left() <= c.spec.Solver.Reach(limit)
}

func (c *cursor[P]) isSolvable() bool {
	return c.spec.Solver.Solve != nil && c.PathIndependent(2*c.spec.Solver.Left(c.top().position))
}
