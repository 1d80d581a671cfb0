package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/spar/spar/games"
)

// node is a position in a [Tree]. Its values are for the side that moved into it; the root's are for its mover.
type node struct {
	move     games.Move
	first    int32 // the place of its children, which lie together
	visits   int32
	mean     float32 // reward
	prior    float32 // its share of its parent's exploration, in a tree that has priors
	proof    Score   // if it isProven, with the plies counted from its parent
	count    uint16  // of its children; 0 until it is expanded
	isProven bool
}

const (
	// DefaultTree is the megabytes of a tree whose Options give no Table. It holds a million simulations of Othello.
	DefaultTree = 128
	// maxSimulations keeps the visits of a node, with the one that its evaluation counts for, in 32 bits.
	maxSimulations = math.MaxInt32 - 1
)

func (n *node) visit(reward float32) {
	n.visits = min(n.visits, maxSimulations) + 1
	n.mean += (reward - n.mean) / float32(n.visits)
}

func (n *node) provenReward() float32 { return float32(cmp.Compare(n.proof, 0)) }

func (t *Tree) children(parent int32) []node { return t.nodes.childrenOf(t.nodes.at(parent)) }

// hasRoom reports whether the tree may grow by some nodes. A full one goes on simulating from its leaves.
func (t *Tree) hasRoom(nodes int) bool {
	return t.nodes.placeFor(nodes)+nodes <= cmp.Or(t.options.Table, DefaultTree)<<20/nodeBytes
}

// expand gives a node its children, in random order. The evaluator gives them priors, or if the tree widens their order.
func (t *Tree) expand(c games.Cursor, parent int32) {
	first := t.nodes.add(c.Moves())
	n := t.nodes.at(parent)
	n.first, n.count = first, uint16(len(c.Moves()))
	children := t.children(parent)
	if t.evaluator != nil || parent == 0 { // so that even a short search never misses a win in one
		t.lookAt(c, children)
	}
	for i := len(children) - 1; i > 0; i-- {
		other := t.rng.IntN(i + 1)
		children[i], children[other] = children[other], children[i]
	}
	switch {
	case t.hasPriors():
		setPriors(children)
	case t.evaluator != nil:
		slices.SortStableFunc(children, func(a, b node) int { return cmp.Compare(b.mean, a.mean) })
	}
}

// hasPriors reports whether the tree selects by PUCT. Among thousands of moves, widening plays better.
func (t *Tree) hasPriors() bool { return t.evaluator != nil && !t.widens }

// setPriors shares a whole among some children, by how near each one's static value is to the best. The shares fall
// with a fourth power, which is quicker than a softmax and leaves more for a move that is misjudged.
func setPriors(children []node) {
	const reach = 0.4 // the gap in reward at which a move has a sixteenth of the best one's share
	best, total := float32(-1), float32(0)
	for i := range children {
		best = max(best, children[i].mean)
	}
	for i := range children {
		nearness := reach / (reach + best - children[i].mean)
		square := nearness * nearness
		children[i].prior = float32(square * square)
		total += children[i].prior
	}
	for i := range children {
		children[i].prior /= total
	}
}

// lookAt proves the children that end the game, and gives the others their static value as a first visit.
func (t *Tree) lookAt(c games.Cursor, children []node) {
	batch := c.Children()
	if t.evaluator != nil {
		t.evaluator.Evaluate(batch, resize(&t.values, batch.Stride()))
		for i := range children {
			children[i].visit(-t.squash(t.values[:batch.Len()][i]))
		}
	}
	for _, e := range batch.Exceptions() {
		child := &children[e.Index]
		child.mean = -child.mean // its mover goes again
		if e.Over {
			child.isProven, child.proof = true, finished(e.Result, c.Turn(), 1)
			child.visits, child.mean = 1, child.provenReward()
		}
	}
}

// squash turns a value into a reward. Unlike tanh, it still tells large values apart.
func (t *Tree) squash(value float32) float32 {
	value = evaluated(value).evaluation() // which bounds it
	return value / (max(value, -value) + t.scale)
}

// prove reports whether a node is proven. It is once a child wins, or all are proven.
func (t *Tree) prove(parent int32, movesAgain bool) bool {
	n := t.nodes.at(parent)
	if n.isProven || n.count == 0 {
		return n.isProven
	}
	best, allProven := -infinity, true
	for _, child := range t.children(parent) {
		allProven = allProven && child.isProven
		if child.isProven {
			best = max(best, child.proof)
		}
	}
	if best <= 0 && !allProven {
		return false
	}
	n.isProven, n.proof = true, best.later(1)
	if !movesAgain {
		n.proof = -n.proof
	}
	return true
}

// rank sorts a node's children with the best first: proven wins, then the most visited, and last proven losses.
func (t *Tree) rank(parent int32) []node {
	children := t.children(parent)
	slices.SortStableFunc(children, func(a, b node) int {
		return cmp.Or(cmp.Compare(b.proof, a.proof), cmp.Compare(b.visits, a.visits), cmp.Compare(b.mean, a.mean))
	})
	return children
}

// line returns a move of the root, with the most visited moves after it.
func (t *Tree) line(child node) Line {
	line := Line{Move: child.move, Score: evaluated(child.mean)}
	switch {
	case child.isProven:
		line.Score, line.Certainty = child.proof, Solved
	case t.evaluator != nil: // undo the squashing
		line.Score = evaluated(t.scale * child.mean / (1 - max(child.mean, -child.mean)))
	}
	for child.count > 0 {
		child = slices.MaxFunc(t.nodes.childrenOf(&child), func(a, b node) int {
			return cmp.Or(cmp.Compare(a.proof, b.proof), cmp.Compare(a.visits, b.visits))
		})
		line.Then = append(line.Then, child.move)
	}
	return line
}

// analysis leaves the tree as it is, so that watching a search does not change it.
func (t *Tree) analysis(simulations int, elapsed time.Duration) Analysis {
	a, before := Analysis{Nodes: simulations, Elapsed: elapsed}, slices.Clone(t.children(0))
	for _, child := range t.rank(0) {
		a.Lines = append(a.Lines, t.line(child))
	}
	copy(t.children(0), before)
	a.Depth = 1 + len(a.Lines[0].Then)
	return a
}

func (t *Tree) watch(simulations int, elapsed time.Duration) {
	a := t.analysis(simulations, elapsed)
	a.Lines = a.Lines[:1]
	t.Watch(a)
}

// Analyze returns every legal move, in the order in which the search prefers them. The value of one
// with few visits is rough. With [Playouts] it is the mean result, from -1 to 1.
func (t *Tree) Analyze(ctx context.Context, c games.Cursor) (Analysis, error) {
	if len(c.Moves()) == 0 {
		return Analysis{}, nil
	}
	return t.analysis(t.grow(ctx, c)), failure(ctx)
}

// Best returns the move that the search prefers.
func (t *Tree) Best(ctx context.Context, c games.Cursor) (Line, error) {
	if len(c.Moves()) == 0 {
		return Line{}, errOver
	}
	t.grow(ctx, c)
	best := t.line(t.rank(0)[0])
	best.Then = nil
	return best, failure(ctx)
}

// Score returns the score of that move.
func (t *Tree) Score(ctx context.Context, c games.Cursor) (Score, error) {
	if len(c.Moves()) == 0 {
		return t.Static(c), nil
	}
	best, err := t.Best(ctx, c)
	return best.Score, err
}

// Static returns the score of the position without looking ahead.
func (t *Tree) Static(c games.Cursor) Score {
	if t.evaluator == nil {
		return New(Playouts{}, Options{}, 0).Static(c)
	}
	return New(t.evaluator, Options{}, 0).Static(c)
}
