package shapes

import "math"

// screen estimates what one more shape would be worth to a genome, far sooner than a fit could. Each entry's weight is
// the mean residual of its positions in the first half of the data, and the second half tests those weights.
type screen struct {
	*dataset
	residuals []float32 // what the genome's other shapes leave unexplained
	totals    [1 << 16]struct{ sum, count float32 }
	weights   table
	scale     float32 // of the weights, at which they did best in the test
}

// fewestPositions is a block to find the weights, and one to test them.
const fewestPositions = 2 * block

func newScreen(data *dataset, residuals []float32) *screen {
	return &screen{dataset: data, residuals: residuals}
}

// worth returns the standard deviation of the part of the residuals that a shape explains.
func (s *screen) worth(placements [][]int) float64 {
	tested := (len(s.residuals) + 1) / 2
	return math.Sqrt(s.gain(placements, 1) / float64(max(tested, 1)))
}

// gain returns the squared error that a shape would remove, as one block of positions in each stride shows it.
func (s *screen) gain(placements [][]int, stride int) float64 {
	const prior = 30 // positions with a residual of 0, which hold back an entry that has few of its own
	size := tableSize(s.states, placements[0])
	half := len(s.residuals) / 2 / block * block

	clear(s.totals[:size])
	var entries [block]uint16
	for first := 0; first < half; first += stride * block {
		residuals := (*[block]float32)(s.residuals[first:])
		for _, placement := range placements {
			s.entries(&entries, first, placement)
			for i, entry := range &entries {
				total := &s.totals[entry]
				total.sum += residuals[i]
				total.count++
			}
		}
	}
	for entry, total := range s.totals[:size] {
		s.weights[entry] = total.sum / (total.count + prior)
	}

	// Placements that overlap count the same thing twice, so the weights take the scale that fits best.
	var products, squares float64
	var sums [block]float32
	for first := half; first < len(s.residuals); first += stride * block {
		s.predict(&sums, first, placements, &s.weights)
		for i, residual := range s.residuals[first:min(first+block, len(s.residuals))] {
			products += float64(sums[i] * residual)
			squares += float64(sums[i] * sums[i])
		}
	}
	if products <= 0 {
		s.scale = 0
		return 0
	}
	s.scale = float32(products / squares)
	return products * products / squares
}

// take removes from the residuals what a shape explains.
func (s *screen) take(placements [][]int) {
	s.gain(placements, 1)
	var sums [block]float32
	for first := 0; first < len(s.residuals); first += block {
		s.predict(&sums, first, placements, &s.weights)
		for i := range min(block, len(s.residuals)-first) {
			s.residuals[first+i] -= float32(s.scale * sums[i])
		}
	}
}
