package othello

// inner leaves out columns a and h. A run that goes sideways may only cross these squares, which
// keeps a shift from wrapping into the next row.
const inner = 0x7e7e7e7e7e7e7e7e

// runs returns the squares of through that a walk from a square of from reaches without a gap, by
// rising and by falling steps. With a step of 1:
//
//	from     . . x . . . . .
//	through  . x . x x . x .
//	rising   . . . x x . . .
//	falling  . x . . . . . .
func runs(from, through uint64, step uint) (rising, falling uint64) {
	step &= 31 // tells the compiler that no shift overflows
	pairs := through & (through << step)
	rising = through & (from << step)
	rising |= through & (rising << step)
	rising |= pairs & (rising << (2 * step))
	rising |= pairs & (rising << (2 * step))

	pairs >>= step
	falling = through & (from >> step)
	falling |= through & (falling >> step)
	falling |= pairs & (falling >> (2 * step))
	falling |= pairs & (falling >> (2 * step))
	return rising, falling
}

// axes are the four lines through a square.
var axes = [4]struct {
	step      uint
	crossable uint64
}{{1, inner}, {7, inner}, {8, ^uint64(0)}, {9, inner}}

// legalGo returns the empty squares that lie just beyond a run of their discs from one of mine.
func legalGo(mine, theirs uint64) (squares uint64) {
	for _, axis := range &axes {
		rising, falling := runs(mine, theirs&axis.crossable, axis.step)
		squares |= rising<<axis.step | falling>>axis.step
	}
	return squares &^ (mine | theirs)
}

// flipsGo returns the runs of their discs that lead from a new disc to one of mine.
func flipsGo(mine, theirs, disc uint64) (flipped uint64) {
	for _, axis := range &axes {
		rising, falling := runs(disc, theirs&axis.crossable, axis.step)
		if rising<<axis.step&mine != 0 {
			flipped |= rising
		}
		if falling>>axis.step&mine != 0 {
			flipped |= falling
		}
	}
	return flipped
}

// beside returns the squares to the left and right of some squares.
func beside(squares uint64) uint64 {
	const columnA, columnH = 0x0101010101010101, 0x8080808080808080
	return (squares&^columnH)<<1 | (squares&^columnA)>>1
}

// around returns some squares together with their eight neighbours.
func around(squares uint64) uint64 {
	row := squares | beside(squares)
	return row | row<<8 | row>>8
}
