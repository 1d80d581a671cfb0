// Package random is the one source of Spar's random numbers. Every stream has a seed that derives
// from the run's seed and the stream's place in the run, so nothing depends on timing.
package random

import (
	"math"
	"math/bits"

	"github.com/spar/spar/internal/base/portable"
)

// The uses that a seed is split into. Their numbers reach every result, so add new ones last.
const (
	Openings uint64 = iota
	Players
	Breeding
	Training
	PlayOff
	Measuring
	Weights
	Sampling
	Teaching
	Comparing
)

// Derive returns the seed for a place below seed, such as (Training, generation).
func Derive(seed uint64, place ...uint64) uint64 {
	for _, step := range place {
		seed = scramble(scramble(seed+golden) ^ step)
	}
	return seed
}

// Mix adds a word to a hash. It is quicker and weaker than Derive.
func Mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * golden
	return hash ^ hash>>32
}

// Stream is a SplitMix64 generator (Steele, Lea and Flood, 2014). Its state is its seed.
type Stream uint64

// New returns the stream for a place below seed.
func New(seed uint64, place ...uint64) *Stream {
	s := Stream(Derive(seed, place...))
	return &s
}

const golden = 0x9e3779b97f4a7c15

func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits. It makes a Stream a rand.Source.
func (s *Stream) Uint64() uint64 {
	*s += golden
	return scramble(uint64(*s))
}

// Skip passes over the next n numbers.
func (s *Stream) Skip(n int) { *s += Stream(n) * golden }

// IntN returns a number from 0 to n-1.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (s *Stream) Float64() float64 { return float64(float64(int64(s.Uint64()>>11)) * 0x1p-53) }

// Happens returns true with probability p.
func (s *Stream) Happens(p float64) bool { return s.Float64() < p }

// Uniform returns a number between -limit and limit.
func (s *Stream) Uniform(limit float64) float64 { return float64(s.Float64()*2*limit) - limit }

// Normal returns a normally distributed number with mean 0, by Marsaglia's polar method.
func (s *Stream) Normal(deviation float64) float64 {
	for {
		x, y := s.Uniform(1), s.Uniform(1)
		if r := float64(x*x) + float64(y*y); r > 0 && r < 1 {
			return float64(deviation * x * math.Sqrt(-2*portable.Log(r)/r))
		}
	}
}
