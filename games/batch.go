package games

import "slices"

// Batch is a read-only view of several positions, laid out so that vector code can work on all of
// them at once.
type Batch struct {
	game       *Game
	lanes      Lanes
	exceptions []Exception
	features   []float32
	measured   bool
	scratch    *[]float32
	source     source
}

// source is the half of a batch that knows the position type.
type source interface {
	turn(i int) Side
	margin(i int) int
	measure(rows []float32)
	covered(i int) bool
	pliesLeft(i int) (onClock, inGame int)
}

// Exception marks a position of a batch that is finished, or in which the side to move is not the
// batch's Turn, because somebody moves twice in a row.
type Exception struct {
	Index  int
	Over   bool
	Result Result // if Over
}

// Len returns the number of positions.
func (b *Batch) Len() int { return b.lanes.Len }

// Turn returns the side to move in every position that is not among the Exceptions.
func (b *Batch) Turn() Side { return b.lanes.Turn }

// Exceptions lists the positions that are finished or have the other side to move.
func (b *Batch) Exceptions() []Exception { return b.exceptions }

// Moves returns, for Children and Grandchildren, the move that led to each position.
func (b *Batch) Moves() []Move { return b.lanes.Moves[:b.lanes.Len] }

// Parents returns, for Replies, the child in which each reply was played.
func (b *Batch) Parents() []int32 { return b.lanes.Parents[:b.lanes.Len] }

// IsOneForEach reports that Replies has one reply in each child, in their order.
func (b *Batch) IsOneForEach() bool { return b.lanes.inOrder }

// Stride returns the length of a row of Planes or Features. It is a multiple of 16 and at least
// Len; the places past Len hold leftovers.
func (b *Batch) Stride() int { return b.lanes.Stride }

// Planes returns a row for each of the game's Words: word w of position i is at w*Stride()+i.
func (b *Batch) Planes() []uint64 { return b.lanes.Planes }

// Features returns a row for each of the game's features, computing them at the first call.
func (b *Batch) Features() []float32 {
	if !b.measured && len(b.game.features) > 0 {
		n := len(b.game.features) * b.lanes.Stride
		b.features, b.measured = slices.Grow(b.features[:0], n)[:n], true
		b.source.measure(b.features)
	}
	return b.features
}

// Scratch lends n numbers of working space, so that an evaluator can be shared between goroutines
// and still allocate nothing. Each call returns the same memory.
func (b *Batch) Scratch(n int) []float32 {
	if len(*b.scratch) < n {
		*b.scratch = make([]float32, n)
	}
	return (*b.scratch)[:n]
}

// At returns position i.
func (b *Batch) At(i int) View { return View{b, i} }

// View is one position of a batch.
type View struct {
	batch *Batch
	index int
}

// Turn returns the side to move.
func (v View) Turn() Side { return v.batch.source.turn(v.index) }

// Margin returns the lead of the side to move, in the game's own unit.
func (v View) Margin() int { return v.batch.source.margin(v.index) }

// PliesLeft returns how many more plies can be played before the Clock of the game's [Draws] reaches its limit,
// unless a move resets it, and before the game reaches its MaxPlies. A clock with no limit has more than [PlyLimit].
func (v View) PliesLeft() (onClock, inGame int) { return v.batch.source.pliesLeft(v.index) }

// Word returns one word of the planes.
func (v View) Word(w int) uint64 { return v.batch.lanes.Planes[w*v.batch.lanes.Stride+v.index] }

// Has reports whether a plane has a piece on a cell, as the mover sees the board.
func (v View) Has(plane, cell int) bool {
	bit := v.batch.game.Bit(plane, cell)
	return v.Word(bit/64)>>(bit%64)&1 != 0
}

// Feature returns the value of one of the game's features.
func (v View) Feature(f int) float32 { return v.batch.Features()[f*v.batch.lanes.Stride+v.index] }

// PositionOf returns the game's own position behind a view, if it is of type P.
func PositionOf[P Position[P]](v View) (p P, ok bool) {
	if typed, ok := v.batch.source.(*positions[P]); ok {
		return typed.at(v.index), true
	}
	return p, false
}
