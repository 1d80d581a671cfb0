package learn

import (
	"math"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Survey is what a few random games show of a game. It is the same on every machine.
type Survey struct {
	Margin     float64   // the mean size of the final margin
	Phase      string    // the feature that tells best how far a game has come, or "" if none does
	Scales     []float32 // the usual size of each feature
	MovesTwice bool      // a side has moved twice in a row
	Games      []GameSize
}

// GameSize is the length of a game, and the legal moves of all its positions together.
type GameSize struct{ Plies, Moves int }

// NewSurvey plays those games.
func NewSurvey(game *games.Game) (s Survey) {
	const (
		samples    = 64  // which give the margin within about a tenth
		leastPhase = 0.7 // correlation with the ply, below which a feature says more of other things
	)
	c, rng := game.NewCursor(), random.New(0)
	var plies []float64
	features := make([][]float64, len(game.Features()))
	for range samples {
		mover, size := games.Nobody, GameSize{}
		for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			s.MovesTwice = s.MovesTwice || c.Turn() == mover
			mover = c.Turn()
			size.Plies++
			size.Moves += len(c.Moves())
			plies = append(plies, float64(len(c.History())))
			view := c.Here().At(0)
			for f := range features {
				features[f] = append(features[f], float64(view.Feature(f)))
			}
		}
		s.Games = append(s.Games, size)
		s.Margin += float64(math.Abs(float64(c.Result().Margin)) / samples)
	}
	closest := leastPhase
	for f, values := range features {
		s.Scales = append(s.Scales, scaleOf(values))
		if r := math.Abs(correlation(plies, values)); r > closest {
			closest, s.Phase = r, game.Features()[f].Name
		}
	}
	return s
}

// Branching returns about how many moves a position has.
func (s Survey) Branching() float64 { return float64(s.Games[0].Moves+1) / float64(s.Games[0].Plies+1) }

// scaleOf returns a power of two near the root mean square, so that dividing by it is exact.
func scaleOf(values []float64) float32 {
	const reach = 8 // scales, which a pattern network's table for a feature covers
	var squares, largest float64
	for _, value := range values {
		squares += float64(value * value)
		largest = max(largest, math.Abs(value))
	}
	_, exponent := math.Frexp(max(math.Sqrt(squares/float64(len(values)))/2, largest/reach))
	return float32(math.Ldexp(1, exponent))
}

// Rewards make a finished game worth Win for the sign of its result, and Margin for each point of its margin.
type Rewards struct{ Win, Margin float64 }

// Of returns what a result is worth.
func (r Rewards) Of(sign, margin int) float64 {
	if sign == 0 {
		return 0
	}
	return float64(r.Win*float64(sign)) + float64(r.Margin*float64(margin))
}

// Rewards returns those under which a usual game is worth about size, with a share of that for its
// margin. In a game with no margin it is all for the win.
func (s Survey) Rewards(size, marginShare float64) Rewards {
	if s.Margin == 0 {
		return Rewards{Win: size}
	}
	return Rewards{Win: size * (1 - marginShare), Margin: size * marginShare / s.Margin}
}

// correlation is Pearson's, or NaN for a constant. Gonum's differs between processors.
func correlation(xs, ys []float64) float64 {
	covariance := func(as, bs []float64) float64 {
		var sumA, sumB, sumAB float64
		for i := range as {
			sumA += as[i]
			sumB += bs[i]
			sumAB += float64(as[i] * bs[i])
		}
		return sumAB - sumA*sumB/float64(len(as))
	}
	return covariance(xs, ys) / math.Sqrt(covariance(xs, xs)*covariance(ys, ys))
}
