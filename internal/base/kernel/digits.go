package kernel

import (
	"encoding/binary"

	"github.com/spar/spar/internal/base/simd"
)

// Block is how many numbers [JoinDigits] makes at a time.
const Block = 256

// Digits has one digit of each number of a block.
type Digits [Block]byte

// JoinDigits writes the numbers whose digits are in some of the columns, the most significant first. There must be
// at least one such column, and no number may pass 16 bits.
func JoinDigits(numbers *[Block]uint16, columns []Digits, chosen []int, base int) {
	if simd.Enabled {
		joinDigitsAVX2(&numbers[0], &columns[0][0], &chosen[0], len(chosen), base)
	} else {
		joinDigitsGo(numbers, columns, chosen, uint64(base))
	}
}

// joinDigitsGo has four numbers in a word, and one multiplication serves them all. Eight digits of a column make
// two such words: those of the even numbers, and those of the odd.
func joinDigitsGo(numbers *[Block]uint16, columns []Digits, chosen []int, base uint64) {
	const evenBytes = 0x00ff_00ff_00ff_00ff
	for first := 0; first < Block; first += 8 {
		var even, odd uint64
		for _, column := range chosen {
			digits := binary.LittleEndian.Uint64(columns[column][first:])
			even = even*base + digits&evenBytes
			odd = odd*base + digits>>8&evenBytes
		}
		eight := (*[8]uint16)(numbers[first:])
		eight[0], eight[2], eight[4], eight[6] = uint16(even), uint16(even>>16), uint16(even>>32), uint16(even>>48)
		eight[1], eight[3], eight[5], eight[7] = uint16(odd), uint16(odd>>16), uint16(odd>>32), uint16(odd>>48)
	}
}
