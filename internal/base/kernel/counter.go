package kernel

import (
	"math"
	"slices"

	"github.com/spar/spar/internal/base/simd"
)

// Counter is a sum of whole weights, one for each set bit of the planes. Whole numbers add up alike in any
// order, so it can count all the bits of one weight at once.
type Counter struct {
	tallies []tally
	unit    float32 // the weights' greatest common divisor
}

// tally counts some bits in each byte of a word, and weighs each byte's count. The assembly knows its layout.
type tally struct {
	word    int
	mask    uint64
	weights [8]int8 // in units
}

// NewCounter takes a whole weight for each bit of the planes. It returns nil where a [Program] is the better way
// to add them: on a processor without AVX-512, or if they are large or very varied.
func NewCounter(weights []float32) *Counter {
	const (
		exact       = 1 << 24 // the sums below which a float32 rounds nothing
		mostPerWord = 12      // tallies, which cost about as much as a program's lookups
	)
	var left []int
	unit, total := 0, 0.0
	for _, weight := range weights {
		left = append(left, int(weight))
		total += math.Abs(float64(weight))
		unit = gcd(unit, int(weight))
	}
	if !simd.Wide || total >= exact {
		return nil
	}
	c, words := &Counter{unit: float32(unit)}, len(left)/64
	for word := range words {
		for ofWord := left[64*word:][:64]; slices.ContainsFunc(ofWord, isNotZero); {
			if len(c.tallies) == mostPerWord*words {
				return nil
			}
			c.tallies = append(c.tallies, takeTally(word, ofWord, unit))
		}
	}
	return c
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func isNotZero(weight int) bool { return weight != 0 }

// takeTally takes one weight from each byte of a word, off all the bits that have it.
func takeTally(word int, weights []int, unit int) tally {
	t := tally{word: word}
	for b := range t.weights {
		ofByte := weights[8*b:][:8]
		first := slices.IndexFunc(ofByte, isNotZero)
		if first < 0 {
			continue
		}
		weight := ofByte[first]
		t.weights[b] = int8(min(max(weight/unit, math.MinInt8), math.MaxInt8))
		for bit := range ofByte {
			if ofByte[bit] == weight {
				t.mask |= 1 << (8*b + bit)
				ofByte[bit] -= int(t.weights[b]) * unit
			}
		}
	}
	return t
}
