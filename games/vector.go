package games

// Vector is code that fills batches faster than Moves and Play can, with the same result. It suits
// a game whose sides alternate, and whose legal moves follow from the planes and the turn alone.
// The cursor does without it wherever a draw rule could apply.
type Vector struct {
	// Expand fills in dst's Len, Planes, Moves and Finished with the children of src's unfinished
	// position i, in move order.
	Expand func(dst, src *Lanes, i int)

	// Reply plays legal replies in the positions of src, and fills in dst's Len, Planes, Moves, Parents
	// and Finished. The hints are likely to be good ones, but any serve. One in each position is enough.
	Reply func(dst, src *Lanes, hints []Move)

	// Measure is optional. It writes feature f of src's position i to rows[f*src.Stride+i].
	Measure func(rows []float32, src *Lanes)
}

// Lanes is the inside of a [Batch], as vector code sees it. As a destination it arrives with its
// Turn set and no Finished positions.
type Lanes struct {
	Len      int
	Turn     Side
	Stride   int      // the length of Moves, of Parents and of each row of Planes
	Planes   []uint64 // word w of position i is at w*Stride+i
	Moves    []Move   // the move that led to each position
	Parents  []int32  // the position of the source in which that move was played
	Finished []int    // the positions that have no moves, in order

	words   int
	inOrder bool // the Parents are 0, 1, 2 and so on, up to the last of the source
}

// Reserve makes Stride at least n. It may discard what the lanes hold.
func (l *Lanes) Reserve(n int) {
	if n > l.Stride {
		l.grow(n)
	}
}

// OneForEach sets Len and Parents for one position from each of src's, in order.
func (l *Lanes) OneForEach(src *Lanes) {
	l.Len, l.inOrder = src.Len, true
	*(*[16]int32)(l.Parents) = [16]int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	for i := 16; i < l.Len; i++ {
		l.Parents[i] = int32(i)
	}
}

func (l *Lanes) grow(n int) {
	l.Stride = (n + n/2 + 15) &^ 15
	l.Planes = make([]uint64, l.words*l.Stride)
	l.Moves = make([]Move, l.Stride)
	l.Parents = make([]int32, l.Stride)
}
