package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spar/spar/games"
)

// ErrTooDeep is the error for a position whose result lies beyond [MaxDepth].
var ErrTooDeep = fmt.Errorf("its result lies more than %d plies ahead", MaxDepth)

var errNodes = errors.New("the solver has used up its nodes")

// Solve returns the result of perfect play, or an error: never a guess. It uses the game's own solver
// if it has one. From time to time it tells progress how many nodes it has visited, unless
// that is nil.
func Solve(ctx context.Context, c games.Cursor, progress func(nodes int)) (games.Solution, error) {
	if progress == nil {
		progress = func(int) {}
	}
	return solve(ctx, c, 0, progress)
}

// SolveOrMove returns the move of perfect play if half of the Time and Nodes in some options are enough to find it.
// Otherwise a player chooses, with what the solver has left of them.
func SolveOrMove(ctx context.Context, c games.Cursor, player Player, o Options) (games.Move, error) {
	ctx, solving, cancel := shareTime(ctx, o.Time)
	defer cancel()
	solution, err := solve(solving, c, (o.Nodes+1)/2, func(int) {})
	if err == nil {
		return solution.Best, nil
	}
	if s, searches := player.(*Searcher); searches {
		defer s.leaveNodes(solution.Nodes)()
	}
	return player.Move(ctx, c)
}

// SolveOrAnalyze is SolveOrMove for every move.
func SolveOrAnalyze(ctx context.Context, c games.Cursor, analyzer Analyzer, o Options) (Analysis, error) {
	began := time.Now()
	ctx, solving, cancel := shareTime(ctx, o.Time)
	defer cancel()
	nodesEach := ceilDivide(o.Nodes, 2*len(c.Moves()))
	a, err := solveEach(c, func(c games.Cursor) (games.Solution, error) { return solve(solving, c, nodesEach, func(int) {}) })
	if err == nil {
		a.Elapsed = time.Since(began)
		return a, nil
	}
	if s, searches := analyzer.(*Searcher); searches {
		defer s.leaveNodes(a.Nodes)()
	}
	return analyzer.Analyze(ctx, c)
}

// shareTime returns a context that stops a search after some time, unless that is 0, and one that ends after half.
func shareTime(ctx context.Context, limit time.Duration) (whole, half context.Context, cancel func()) {
	if limit == 0 {
		return ctx, ctx, func() {}
	}
	whole, cancelWhole := context.WithTimeoutCause(ctx, limit, ErrStop)
	half, cancelHalf := context.WithTimeout(whole, limit/2)
	return whole, half, func() { cancelHalf(); cancelWhole() }
}

// leaveNodes lowers a searcher's limit by the nodes that a solver has spent, until restore is called.
func (s *Searcher) leaveNodes(spent int) (restore func()) {
	nodes := s.options.Nodes
	if nodes > 0 {
		s.options.Nodes = max(nodes-spent, 1)
	}
	return func() { s.options.Nodes = nodes }
}

// endOf returns the solution of a finished game.
func endOf(c games.Cursor) games.Solution {
	outcome, margin := c.Result().For(c.Turn())
	return games.Solution{Outcome: outcome, Margin: new(margin * outcome * outcome)} // a draw has none
}

// solve gives up after maxNodes, unless that is 0.
func solve(ctx context.Context, c games.Cursor, maxNodes int, progress func(nodes int)) (games.Solution, error) {
	if len(c.Moves()) == 0 {
		return endOf(c), nil
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	count := func(nodes int) {
		progress(nodes)
		if maxNodes > 0 && nodes >= maxNodes {
			giveUp()
		}
	}
	if solution, err := c.Solve(ctx, count); !errors.Is(err, errors.ErrUnsupported) {
		return solution, err
	}

	// One searcher takes every unfinished position for a loss of the mover's, and one for a win.
	// Where they agree, those positions do not matter.
	var searchers [2]*Searcher
	for i, fearful := range []games.Side{c.Turn(), c.Turn().Other()} {
		searchers[i] = New(pessimist(fearful), Options{Depth: MaxDepth, Table: 4 * DefaultTable, Nodes: maxNodes}, 0)
		searchers[i].impose(ctx, (maxNodes+1)/2, 0)
		searchers[i].Table.open(searchers[i].options, searchers[i].evaluator)
	}
	for depth := 1; depth <= MaxDepth; depth++ {
		var best [2]rank
		for i, s := range searchers {
			best[i] = s.deepRoot(c, s.order(c, 0), depth, false)
		}
		nodes := searchers[0].nodes + searchers[1].nodes
		if searchers[0].stopped || searchers[1].stopped {
			return games.Solution{Nodes: nodes}, cmp.Or(ctx.Err(), errNodes)
		}
		if score := best[0].score(); score == best[1].score() {
			outcome, plies, _ := score.Outcome()
			return games.Solution{Outcome: outcome, Plies: plies, Best: c.Moves()[best[0].index()], Nodes: nodes}, nil
		}
		progress(nodes)
	}
	return games.Solution{}, ErrTooDeep
}

// pessimist takes every position to be bad for a side.
type pessimist games.Side

func (p pessimist) Evaluate(b *games.Batch, values []float32) {
	value := float32(1)
	if b.Turn() == games.Side(p) {
		value = -1
	}
	for i := range b.Len() {
		values[i] = value
	}
	for _, e := range b.Exceptions() {
		values[e.Index] = -value
	}
}
