package search

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/internal/base/random"
)

// Playouts stands for no evaluator in a [Tree], which then plays random games to their end.
type Playouts struct{}

// Evaluate knows nothing of any position.
func (Playouts) Evaluate(_ *games.Batch, values []float32) { clear(values) }

// DefaultSimulations are those of a [Tree] with no limit of Nodes or Time.
const DefaultSimulations = 1000

// How far a tree explores, for rewards from -1 to 1. An evaluator's values have far less noise than a playout's.
const (
	playoutExploration   = math.Sqrt2
	evaluatedExploration = 0.35
	priorExploration     = 1.5 // which the children share
)

// IsWide reports whether a game has too many moves for a search to try each. A [Tree] then widens progressively.
func IsWide(game *games.Game) bool {
	const mostTried = 256 // between the 169 moves of the largest Hex and the 544 of the smallest Amazons
	return game.Branching() > mostTried
}

// Tree is a [Player] and an [Analyzer] that chooses by Monte Carlo tree search: UCT (Kocsis and Szepesvári,
// 2006), with the proven wins and losses of MCTS-Solver (Winands, Björnsson and Saito, 2008). With an evaluator
// it selects by PUCT (Rosin, 2011), unless the game [IsWide]. The Nodes of its Options are simulations, and their Depth plays no part.
type Tree struct {
	// Watch, if set, hears of the best line each time that the simulations have doubled.
	Watch func(Analysis)
	// Margins may be shared by all trees with one evaluator, so that its scale is measured once.
	Margins *Margins
	// Exploration is the constant of UCT or PUCT, for rewards from -1 to 1; 0 is the usual one.
	Exploration float32

	evaluator Evaluator // nil for playouts
	options   Options
	rng       random.Stream

	nodes  nodeStore
	path   []step
	values []float32
	scale  float32 // the value that is worth half a win
	widens bool    // a node opens more of its children as its visits grow
}

// step is a node on the way down from the root.
type step struct {
	node  int32
	mover games.Side // who moved into it
}

// NewTree returns a tree search whose playouts and noise come from a seed.
func NewTree(evaluator Evaluator, options Options, seed uint64) *Tree {
	t := &Tree{Margins: new(Margins), evaluator: evaluator, options: options, rng: random.Stream(seed)}
	if _, isNone := evaluator.(Playouts); isNone {
		t.evaluator = nil
	}
	if !options.limited() {
		t.options.Nodes = DefaultSimulations
	}
	return t
}

// Move returns the best move, or with the chances in its [Options] a random or the second-best one.
func (t *Tree) Move(ctx context.Context, c games.Cursor) (games.Move, error) {
	moves := c.Moves()
	switch {
	case len(moves) == 0:
		return 0, errOver
	case len(moves) == 1 || t.rng.Happens(t.options.Epsilon):
		return moves[t.rng.IntN(len(moves))], nil
	}
	place := 0
	if t.rng.Happens(t.options.SecondBest) {
		place = 1
	}
	t.grow(ctx, c)
	return t.rank(0)[place].move, failure(ctx)
}

// grow builds a new tree from an unfinished position, until a limit is reached or the root is proven.
func (t *Tree) grow(ctx context.Context, c games.Cursor) (simulations int, elapsed time.Duration) {
	if t.evaluator != nil {
		t.scale = t.Margins.Scale(c.Game(), t.evaluator)
	}
	t.widens = IsWide(c.Game())
	began := time.Now()
	t.nodes.reset()
	t.expand(c, 0)
	t.prove(0, true)
	const firstWatched = 256 // earlier lines would say nothing
	for limit := cmp.Or(t.options.Nodes, maxSimulations); simulations < limit && !t.nodes.at(0).isProven; {
		t.simulate(c)
		simulations++
		if ctx.Err() != nil || t.options.Time > 0 && time.Since(began) >= t.options.Time {
			break
		}
		if t.Watch != nil && simulations >= firstWatched && simulations&(simulations-1) == 0 {
			t.watch(simulations, time.Since(began))
		}
	}
	if t.Watch != nil {
		t.watch(simulations, time.Since(began))
	}
	return simulations, time.Since(began)
}

// simulate is one pass of MCTS.
func (t *Tree) simulate(c games.Cursor) {
	// Selection, with the expansion of a leaf that has been visited before.
	t.path = append(t.path[:0], step{node: 0, mover: c.Turn()})
	at, isFresh := int32(0), false
	for t.nodes.at(at).count > 0 && !t.nodes.at(at).isProven && !isFresh {
		if t.hasPriors() {
			at = t.selectByPUCT(at)
		} else {
			at = t.selectByUCT(at)
		}
		mover := c.Turn()
		t.path = append(t.path, step{node: at, mover: mover})
		c.Push(t.nodes.at(at).move)
		switch leaf := t.nodes.at(at); {
		case leaf.isProven || leaf.count > 0:
		case len(c.Moves()) == 0:
			leaf.isProven, leaf.proof = true, finished(c.Result(), mover, 1)
		case leaf.visits > 0 && t.hasRoom(len(c.Moves())):
			t.expand(c, at)
			isFresh = t.evaluator != nil // which has valued all its children
		}
	}

	// Simulation, and backpropagation.
	last := t.path[len(t.path)-1]
	t.prove(at, c.Turn() == last.mover)
	reward, isProven := t.reward(c, last), t.nodes.at(at).isProven
	for i := len(t.path) - 1; i > 0; i-- {
		here := t.path[i]
		t.nodes.at(here.node).visit(reward)
		c.Pop()
		movesAgain := t.path[i-1].mover == here.mover
		if !movesAgain {
			reward = -reward
		}
		isProven = isProven && t.prove(t.path[i-1].node, movesAgain)
	}
	t.nodes.at(0).visit(reward)
}

// reward returns what the leaf at which the cursor stands is worth to the side that moved into it.
func (t *Tree) reward(c games.Cursor, leaf step) float32 {
	n := t.nodes.at(leaf.node)
	switch {
	case n.isProven:
		return n.provenReward()
	case t.evaluator == nil:
		outcome, _ := c.PlayOut(t.rng.Uint64()).For(leaf.mover)
		return float32(outcome)
	case n.count == 0: // the tree is full
		return n.mean
	}
	best := float32(-1)
	for _, child := range t.children(leaf.node) {
		best = max(best, child.mean)
	}
	if c.Turn() != leaf.mover {
		return -best
	}
	return best
}

// selectByPUCT returns the child whose mean and prior are highest together, of those that are not proven to lose.
func (t *Tree) selectByPUCT(parent int32) int32 {
	children := t.children(parent)
	width := cmp.Or(t.Exploration, priorExploration) * float32(math.Sqrt(float64(t.nodes.at(parent).visits)))
	best, highest := 0, float32(math.Inf(-1))
	for i := range children {
		child := &children[i]
		bound := child.mean + width*child.prior/float32(child.visits) // its static value was its first visit
		if bound > highest && child.proof >= 0 {
			best, highest = i, bound
		}
	}
	return t.nodes.at(parent).first + int32(best)
}

// selectByUCT returns the child with the highest upper confidence bound, of the open ones that are not proven to lose.
func (t *Tree) selectByUCT(parent int32) int32 {
	children, usual := t.children(parent), float32(evaluatedExploration)
	if t.evaluator == nil {
		usual = playoutExploration
	}
	width := cmp.Or(t.Exploration, usual) * float32(math.Sqrt(portable.Log(float64(t.nodes.at(parent).visits))))
	best, highest := 0, float32(math.Inf(-1))
	open := len(children)
	if t.widens { // progressive widening (Coulom, 2007)
		open = 1 + int(math.Sqrt(float64(t.nodes.at(parent).visits)))
	}
	for i := 0; i < len(children) && open > 0; i++ {
		child := &children[i]
		if child.visits == 0 {
			best = i
			break
		}
		if child.proof >= 0 {
			open--
		}
		bound := child.mean + width/float32(math.Sqrt(float64(child.visits)))
		if bound > highest && child.proof >= 0 {
			best, highest = i, bound
		}
	}
	return t.nodes.at(parent).first + int32(best)
}
