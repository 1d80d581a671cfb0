package games

import "slices"

// positions is a batch together with what it takes to know its positions by type.
type positions[P Position[P]] struct {
	Batch
	cursor *cursor[P]
	// Vector code makes only planes, so the few positions that are asked for are played again from
	// their parents. Otherwise all of them are kept.
	vectored bool
	kept     []P
	child    int // the parent of Grandchildren; -1 in Replies, where each has its own
}

// sight is what the batches already hold for the current position.
type sight uint8

const (
	unseen            sight = iota
	seenGrandchildren       // the leaves are those of one child
	inherited               // the leaves are its children, having been its parent's grandchildren
)

// inherit follows the move whose replies a search has just tried, as is usual in a game. Those are now the legal moves.
func (c *cursor[P]) inherit() {
	top := c.top()
	const usual = 16 // moves, which are copied with no branch on their number
	if moves := c.leaves.Moves(); len(moves) <= usual && cap(top.moves) >= usual {
		*(*[usual]Move)(top.moves[:usual]) = [usual]Move(moves[:usual])
		top.moves = top.moves[:len(moves)]
	} else {
		top.moves = append(slices.Grow(top.moves[:0], usual), moves...)
	}
	top.known, top.drawn, c.ahead = true, false, inherited
}

func (c *cursor[P]) Here() *Batch {
	p, b := c.top().position, c.here
	b.begin(p.Turn(), false)
	b.lanes.Reserve(1)
	b.keep(p)
	if len(c.Moves()) == 0 {
		b.exceptions = append(b.exceptions, Exception{Over: true, Result: c.Result()})
	}
	return &b.Batch
}

func (c *cursor[P]) Children() *Batch {
	p, ahead := c.top().position, c.ahead
	turn, vectored := p.Turn(), c.mayVector(p)
	c.ahead = unseen
	if ahead == inherited && c.leaves.vectored == vectored {
		c.children, c.leaves = c.leaves, c.children
		return &c.children.Batch
	}
	b := c.children
	b.begin(turn.Other(), vectored)
	if !vectored {
		b.expand(p, c.Moves())
		return &b.Batch
	}
	c.root.Planes, c.root.Turn = c.planesOf(p), turn
	c.spec.Vector.Expand(&b.lanes, &c.root, 0)
	return b.settle()
}

func (c *cursor[P]) Grandchildren(child int) *Batch {
	b := c.leaves
	b.child = child
	if c.children.vectored {
		b.begin(c.children.lanes.Turn.Other(), true)
		c.spec.Vector.Expand(&b.lanes, &c.children.lanes, child)
		c.ahead = seenGrandchildren
		return b.settle()
	}
	p := c.children.kept[child]
	b.begin(p.Turn().Other(), false)
	c.place(p)
	b.expand(p, c.childMoves(p))
	c.stack, c.ahead = c.stack[:len(c.stack)-1], seenGrandchildren
	return &b.Batch
}

func (c *cursor[P]) Replies(hints []Move) *Batch {
	b, children := c.leaves, c.children
	b.child, c.ahead = -1, unseen
	b.begin(children.lanes.Turn.Other(), children.vectored)
	if b.vectored {
		c.spec.Vector.Reply(&b.lanes, &children.lanes, hints)
		return b.settle()
	}
	b.lanes.Reserve(children.Len())
	exceptions := children.exceptions
	for i, p := range children.kept {
		if len(exceptions) > 0 && exceptions[0].Index == i {
			exceptions = exceptions[1:]
			continue
		}
		c.place(p)
		var moves []Move
		if c.spec.Legal == nil {
			moves = c.childMoves(p)
		}
		for _, hint := range hints {
			if slices.Contains(moves, hint) || c.spec.Legal != nil && c.spec.Legal(p, hint) {
				b.lanes.Parents[b.lanes.Len] = int32(i)
				b.add(p, hint)
				break
			}
		}
		c.stack = c.stack[:len(c.stack)-1]
	}
	return &b.Batch
}

// childMoves lists the moves of a child that has been placed on the stack.
func (c *cursor[P]) childMoves(p P) []Move {
	top := c.top()
	top.moves = p.Moves(top.moves[:0])
	return top.moves
}

// mayVector reports whether the game has vector code, and no rule can draw within two plies of p.
func (c *cursor[P]) mayVector(p P) bool {
	rules := &c.spec.Draws
	return c.spec.Vector.Expand != nil && len(c.history)+2 < c.game.maxPlies &&
		rules.Repetitions == 0 && rules.Dead == nil &&
		(rules.Clock == nil || rules.Clock(p)+2 < rules.ClockLimit)
}

func (c *cursor[P]) over(p P) bool {
	if c.spec.Over != nil {
		return c.spec.Over(p)
	}
	c.spare = p.Moves(c.spare[:0])
	return len(c.spare) == 0
}

// begin empties the batch.
func (b *positions[P]) begin(turn Side, vectored bool) {
	b.lanes.Len, b.lanes.Turn, b.lanes.Finished = 0, turn, b.lanes.Finished[:0]
	b.exceptions, b.kept = b.exceptions[:0], b.kept[:0]
	b.measured, b.vectored, b.lanes.inOrder = false, vectored, false
}

func (b *positions[P]) expand(parent P, moves []Move) {
	b.lanes.Reserve(len(moves))
	for _, m := range moves {
		b.add(parent, m)
	}
}

// add appends the position after a move. Its parent is on top of the stack.
func (b *positions[P]) add(parent P, m Move) {
	c, i, p := b.cursor, b.lanes.Len, parent.Play(m)
	b.lanes.Moves[i] = m
	b.keep(p)
	switch {
	case c.over(p):
		b.exceptions = append(b.exceptions, Exception{i, true, p.Result()})
	case c.drawn(p, len(c.stack)):
		b.exceptions = append(b.exceptions, Exception{i, true, Result{Nobody, p.Result().Margin}})
	case p.Turn() != b.lanes.Turn:
		b.exceptions = append(b.exceptions, Exception{Index: i})
	}
}

func (b *positions[P]) keep(p P) {
	if c := b.cursor; c.picture != nil {
		c.shown = p
		c.picture.Planes(c.blank)
		column, stride := b.lanes.Planes[b.lanes.Len:], b.lanes.Stride
		for w, word := range c.blank {
			column[w*stride], c.blank[w] = word, 0
		}
	}
	b.kept = append(b.kept, p)
	b.lanes.Len++
}

// settle finds the results of the games that vector code has marked as finished.
func (b *positions[P]) settle() *Batch {
	for _, i := range b.lanes.Finished {
		b.exceptions = append(b.exceptions, Exception{i, true, b.at(i).Result()})
	}
	return &b.Batch
}

func (b *positions[P]) at(i int) P {
	switch c := b.cursor; {
	case !b.vectored:
		return b.kept[i]
	case b == c.children:
		return c.top().position.Play(b.lanes.Moves[i])
	case b.child >= 0:
		return c.children.at(b.child).Play(b.lanes.Moves[i])
	default:
		return c.children.at(int(b.lanes.Parents[i])).Play(b.lanes.Moves[i])
	}
}

func (b *positions[P]) turn(i int) Side { return b.at(i).Turn() }

func (b *positions[P]) margin(i int) int {
	p := b.at(i)
	_, margin := p.Result().For(p.Turn())
	return margin
}

func (b *positions[P]) pliesLeft(i int) (onClock, inGame int) {
	c := b.cursor
	onClock, inGame = noClockLimit, c.game.maxPlies-len(c.history)
	if rules := &c.spec.Draws; rules.Clock != nil {
		onClock = rules.ClockLimit - rules.Clock(b.at(i))
	}
	switch b {
	case c.children:
		inGame--
	case c.leaves:
		inGame -= 2
	}
	return onClock, inGame
}

func (b *positions[P]) measure(rows []float32) {
	c := b.cursor
	if b.vectored && c.spec.Vector.Measure != nil {
		c.spec.Vector.Measure(rows, &b.lanes)
		return
	}
	for i := range b.lanes.Len {
		clear(c.features)
		c.spec.Measure(b.at(i), c.features)
		for f, value := range c.features {
			rows[f*b.lanes.Stride+i] = value
		}
	}
}
