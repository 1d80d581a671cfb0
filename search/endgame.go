package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spar/spar/games"
)

// solver solves the cursor's position, which is unfinished.
type solver func(games.Cursor) (games.Solution, error)

// solveInTime goes over to the game's own solver if that is within reach of the searcher's Time: first for the winner,
// and then, if there is time, for the margin.
func (s *Searcher) solveInTime(ctx context.Context, c games.Cursor, solveLines func(games.Cursor, solver) (Analysis, error)) (Analysis, bool) {
	const (
		share     = 0.75 // of the time, which leaves enough for a fair search if the solver fails
		marginFor = 4    // times as long as the winner took, which is what the margin usually needs
	)
	hasOtherLimit := s.options.Nodes > 0 || s.options.Depth < c.Left()
	if !c.WithinReach(s.options.Time) || hasOtherLimit || !s.uses(solving) {
		return Analysis{}, false
	}
	limit := time.Duration(share * float64(s.options.Time))
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	watchClock := func(int) { // a timer may be late by more than a short move's time
		if time.Since(s.began) >= limit {
			giveUp()
		}
	}
	a, err := solveLines(c, func(c games.Cursor) (games.Solution, error) { return c.SolveWinner(ctx, watchClock) })
	s.nodes += a.Nodes
	if err != nil {
		return a, false
	}
	isSolved := a.Lines[0].Score >= 0 || len(a.Lines) > 1 // the winner alone does not choose a lost game's move
	if (1+marginFor)*time.Since(s.began) < limit {
		margins, err := solveLines(c, func(c games.Cursor) (games.Solution, error) { return c.Solve(ctx, watchClock) })
		s.nodes += margins.Nodes
		if err == nil {
			a, isSolved = margins, true
		}
	}
	a.Nodes, a.Elapsed = s.nodes, time.Since(s.began)
	if isSolved && s.Watch != nil {
		s.Watch(a)
	}
	return a, isSolved
}

// solveBest returns the line of the best move alone.
func solveBest(c games.Cursor, solve solver) (Analysis, error) {
	solution, err := solve(c)
	line := solvedLine(solution.Best, solution, c.Left())
	return Analysis{Depth: min(c.Left(), MaxDepth), Nodes: solution.Nodes, Lines: []Line{line}}, err
}

// solveEach returns the line of every move, the best first.
func solveEach(c games.Cursor, solve solver) (Analysis, error) {
	a, mover := Analysis{Depth: min(c.Left(), MaxDepth)}, c.Turn()
	for _, m := range c.Moves() {
		c.Push(m)
		solution, err := endOf(c), error(nil)
		if len(c.Moves()) > 0 {
			solution, err = solve(c)
		}
		if c.Turn() != mover {
			solution.Outcome = -solution.Outcome
			if solution.Margin != nil {
				solution.Margin = new(-*solution.Margin)
			}
		}
		if solution.Plies > 0 || len(c.Moves()) == 0 {
			solution.Plies++
		}
		c.Pop()
		a.Nodes += solution.Nodes
		if err != nil {
			return a, err
		}
		a.Lines = append(a.Lines, solvedLine(m, solution, c.Left()))
	}
	slices.SortStableFunc(a.Lines, func(x, y Line) int {
		if x.Margin != nil && y.Margin != nil && *x.Margin != *y.Margin {
			return *y.Margin - *x.Margin
		}
		return cmp.Compare(y.Score, x.Score)
	})
	return a, nil
}

// solvedLine takes the game to last for all the moves that are left, unless the solution says otherwise.
func solvedLine(m games.Move, solution games.Solution, left int) Line {
	result := games.Result{Winner: [...]games.Side{games.Second, games.Nobody, games.First}[solution.Outcome+1]}
	if solution.Margin != nil {
		result.Margin = *solution.Margin
	}
	score := finished(result, games.First, cmp.Or(solution.Plies, left))
	return Line{Move: m, Score: score, Certainty: Solved, Margin: solution.Margin}
}
