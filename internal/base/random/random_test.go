package random

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const draws = 50_000

func TestAStreamGivesThePublishedValuesOfSplitMix64(t *testing.T) {
	for seed, values := range map[Stream][]uint64{
		0:       {0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f},
		1234567: {6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821},
	} {
		stream := seed
		for i, want := range values {
			if got := stream.Uint64(); got != want {
				t.Errorf("value %d of seed %d is %#x, want %#x", i, seed, got, want)
			}
		}
	}
}

func sample(draw func() float64) []float64 {
	samples := make([]float64, draws)
	for i := range samples {
		samples[i] = draw()
	}
	return samples
}

func TestNumbersFollowTheirDistributions(t *testing.T) {
	limit := 1.95 / math.Sqrt(draws) // Kolmogorov and Smirnov's, which a true sample passes once in 1,000 times
	s := New(1)
	for _, c := range []struct {
		name string
		draw func() float64
		cdf  func(float64) float64
	}{
		{name: "Float64", draw: s.Float64, cdf: distuv.UnitUniform.CDF},
		{name: "Uniform", draw: func() float64 { return s.Uniform(3) }, cdf: distuv.Uniform{Min: -3, Max: 3}.CDF},
		{name: "Normal", draw: func() float64 { return s.Normal(2) }, cdf: distuv.Normal{Sigma: 2}.CDF},
		{name: "IntN", draw: func() float64 { return float64(s.IntN(7)) + s.Float64() }, cdf: distuv.Uniform{Max: 7}.CDF},
	} {
		samples := sample(c.draw)
		slices.Sort(samples)
		gap := 0.0
		for i, x := range samples {
			gap = max(gap, math.Abs(c.cdf(x)-float64(i)/draws))
		}
		if gap > limit {
			t.Errorf("%s is %.4f from its distribution, past %.4f", c.name, gap, limit)
		}
	}
}

func TestAnEventHappensAsOftenAsItsChance(t *testing.T) {
	s := New(2)
	for _, p := range []float64{0, 0.05, 0.5, 1} {
		count := 0.0
		for range draws {
			if s.Happens(p) {
				count++
			}
		}
		if math.Abs(count-p*draws) > 4*math.Sqrt(draws*p*(1-p)) {
			t.Errorf("a chance of %v happened %v times in %d", p, count, draws)
		}
	}
}

func TestEveryPlaceHasASeedOfItsOwn(t *testing.T) {
	const side = 30
	seen := map[uint64]bool{}
	for seed := range uint64(side) {
		for a := range uint64(side) {
			seen[Derive(seed, a)] = true
			for b := range uint64(side) {
				seen[Derive(seed, a, b)] = true
				if Derive(seed, a, b) != Derive(Derive(seed, a), b) {
					t.Fatalf("place %d, %d of seed %d is not below place %d", a, b, seed, a)
				}
			}
		}
	}
	if want := side*side + side*side*side; len(seen) != want {
		t.Errorf("%d places have %d seeds", want, len(seen))
	}
}

func TestTheStreamsOfNeighboursAreUnrelated(t *testing.T) {
	for name, other := range map[string]*Stream{"seed": New(2, Training, 0), "use": New(1, PlayOff, 0), "step": New(1, Training, 1)} {
		r := stat.Correlation(sample(New(1, Training, 0).Float64), sample(other.Float64), nil)
		if math.Abs(r) > 4/math.Sqrt(draws) {
			t.Errorf("the stream of the next %s has a correlation of %v", name, r)
		}
	}
	flipped := 0
	for step := range uint64(draws) {
		flipped += bits.OnesCount64(Derive(1, step) ^ Derive(1, step+1))
	}
	if mean := float64(flipped) / draws; math.Abs(mean-32) > 0.1 {
		t.Errorf("the seeds of neighbouring steps differ in %v of 64 bits", mean)
	}
}
