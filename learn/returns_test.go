package learn

import (
	"math"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

func TestReturnsFollowTheGameAndChangeSignWithTheTurn(t *testing.T) {
	const a, b = games.First, games.Second
	plain := []Ply{{Turn: a, Value: 1}, {Turn: b, Value: 2}, {Turn: b, Value: 3}, {Turn: a, Value: 8}}
	for _, test := range []struct {
		name  string
		plies []Ply
		n     int
		want  float32
	}{
		{"one step", plain, 1, 0.5 * 1},
		{"two steps", plain, 2, 0.25 * -2},
		{"an extra turn", plain, 3, 0.125 * -3},
		{"to the reward", plain, 9, 0.125 * 8},
		{"a bad move", []Ply{plain[0], {Turn: b, Value: 2, OffPolicy: true}, plain[3]}, 9, 0.25 * -2},
		{"Garcia's r + γ max Q′", []Ply{{Turn: b, Sampled: true}, plain[0], plain[1]}, 1, 0.5 * -1},
	} {
		if got := (Return{Discount: 0.5, Steps: test.n, Lambda: 1}).At(test.plies, 0); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestALambdaReturnIsTheWeightedMeanOfTheShorterOnes(t *testing.T) {
	plies := []Ply{{Turn: games.First, Value: 1}, {Turn: games.Second, Value: 2}, {Turn: games.First, Value: 4}, {Turn: games.Second, Value: 8}}
	of := func(n int, lambda float64) float32 {
		return (Return{Discount: 0.5, Steps: n, Lambda: lambda}).At(plies, 0)
	}
	if got, want := of(3, 0.25), 0.75*of(1, 1)+0.75*0.25*of(2, 1)+0.25*0.25*of(3, 1); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAllReturnsInOnePassAreThoseOfEachPosition(t *testing.T) {
	rng := random.New(1)
	for range 200 {
		plies := make([]Ply, 2+rng.IntN(12))
		for i := range plies {
			plies[i] = Ply{Turn: games.Side(rng.IntN(2)), Value: float32(rng.Uniform(1)), OffPolicy: rng.Happens(0.2)}
		}
		r := Return{Discount: 1 - rng.Float64()/4, Steps: math.MaxInt, Lambda: rng.Float64()}
		for i, got := range r.All(plies) {
			if want := r.At(plies, i); math.Abs(float64(got-want)) > 1e-5 {
				t.Fatalf("%+v of ply %d in %+v: got %v, want %v", r, i, plies, got, want)
			}
		}
	}
}
