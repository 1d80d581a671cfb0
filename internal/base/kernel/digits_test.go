package kernel

import (
	"testing"

	"github.com/spar/spar/internal/base/random"
)

func TestJoinedDigitsAreTheirNumbers(t *testing.T) {
	rng := random.New(1)
	for base := 2; base <= 13; base++ {
		columns := make([]Digits, 20)
		for i := range len(columns) * Block {
			columns[i/Block][i%Block] = byte(rng.IntN(base))
		}
		var chosen []int
		var fast, slow, want [Block]uint16
		for size := base; size <= 1<<16; size *= base {
			column := rng.IntN(len(columns))
			chosen = append(chosen, column)
			for i, digit := range &columns[column] {
				want[i] = want[i]*uint16(base) + uint16(digit)
			}
			JoinDigits(&fast, columns, chosen, base)
			joinDigitsGo(&slow, columns, chosen, uint64(base))
			if fast != want || slow != want {
				t.Fatalf("columns %v in base %d give other numbers", chosen, base)
			}
		}
	}
}
