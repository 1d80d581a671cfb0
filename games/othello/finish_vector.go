package othello

import (
	"math/bits"

	"github.com/spar/spar/internal/base/simd"
)

func finish(mine, theirs, odd uint64, target int) (reaches bool, nodes int) {
	if empty := ^(mine | theirs); simd.Enabled && empty&(empty-1) != 0 {
		return finishAVX2(mine, theirs, odd, target, &last.quarters[0])
	}
	return finishGo(mine, theirs, odd, target)
}

func (o *options) list(mine, theirs uint64) {
	switch {
	case simd.Enabled && simd.Wide:
		o.count, _ = expandAVX512(mine, theirs, &o.planes[0][0], len(o.planes[0]), &o.squares[0])
		mobilityAVX512(&o.planes[0][0], &o.planes[1][0], o.count, &o.replies[0])
	case simd.Enabled:
		o.count, _ = expandAVX2(mine, theirs, &o.planes[0][0], len(o.planes[0]), &o.squares[0])
		mobilityAVX2(&o.planes[0][0], &o.planes[1][0], o.count, &o.replies[0])
	default:
		o.listGo(mine, theirs)
	}
}

// fetchEntries asks for the table's entries of all options, which then arrive while the first is searched.
func (s *solver) fetchEntries(o *options) {
	for i := 0; simd.Enabled && i < o.count; i++ {
		a, b := s.places(o.planes[0][i], o.planes[1][i])
		prefetch(&a.mine)
		prefetch(&b.mine)
	}
}

// lastTables count what a disc on the last empty square turns, without playing it. The assembly knows their layout.
type lastTables struct {
	quarters [64]uint64
	// lines has the four through each square, and where the counts of each begin.
	lines [64][4]struct{ squares, first uint64 }
	// counts has, for each length of line, place on it, and set of one side's discs, what that side would turn in the
	// low byte and what the other would in the high one.
	counts [8 << 9]uint16
}

var last = newLastTables()

func newLastTables() (t lastTables) {
	first := func(length, place int) int { return (8+place)<<length - 16 }
	for length := 1; length <= 8; length++ {
		for i := range length << length {
			place, line := i>>length, uint64(1)<<length-1
			disc := uint64(1) << place
			one, other := uint64(i)&line&^disc, ^uint64(i)&line&^disc
			count := bits.OnesCount64(flipsGo(one, other, disc)) | bits.OnesCount64(flipsGo(other, one, disc))<<8
			t.counts[first(length, 0)+i] = uint16(count)
		}
	}
	for square := range 64 {
		t.quarters[square] = quarterOf(1 << square)
		for axis, step := range [4][2]int{{1, 0}, {-1, 1}, {0, 1}, {1, 1}} {
			line := &t.lines[square][axis]
			for far := -7; far <= 7; far++ {
				if x, y := square%8+far*step[0], square/8+far*step[1]; min(x, y) >= 0 && max(x, y) < 8 {
					line.squares |= 1 << (8*y + x)
				}
			}
			line.first = uint64(first(bits.OnesCount64(line.squares), bits.OnesCount64(line.squares&(1<<square-1))))
		}
	}
	return t
}
