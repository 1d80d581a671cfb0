package arena

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Pairing is the games between two players of a tournament, who are numbered from 0.
type Pairing struct {
	A, B  int
	Games Outcomes // from A's side
}

// Ratings fits the model of Bradley and Terry, and returns each player's Elo above the mean of all.
// Each pairing gets half a drawn game more, which keeps a perfect score's rating finite.
func Ratings(players int, pairings []Pairing) ([]Estimate, error) {
	const drawn = 0.5
	if players < 2 {
		return nil, errors.New("ratings need two players")
	}
	flips, points := make([]float64, len(pairings)), make([]float64, len(pairings))
	for i, p := range pairings {
		if p.A == p.B || min(p.A, p.B) < 0 || max(p.A, p.B) >= players || len(p.Games) == 0 {
			return nil, errors.New("a pairing needs two of the players, and games")
		}
		mean, n := p.Games.effective(Outcome.Score)
		n = max(n, 1)
		flips[i], points[i] = n+drawn, mean*n+drawn/2
	}

	// Newton's method. The likelihood leaves the mean of the ratings free, and adding 1/players to
	// every entry of its curvature holds that at 0.
	logits, centre := mat.NewVecDense(players, nil), 1/float64(players)
	var covariance mat.Dense
	for range 200 {
		slope, curvature := mat.NewVecDense(players, nil), mat.NewDense(players, players, nil)
		curvature.Apply(func(int, int, float64) float64 { return centre }, curvature)
		for i, p := range pairings {
			score := expected(logits.AtVec(p.A) - logits.AtVec(p.B))
			surprise, information := points[i]-flips[i]*score, flips[i]*score*(1-score)
			for _, side := range [][3]int{{p.A, p.B, 1}, {p.B, p.A, -1}} {
				me, other := side[0], side[1]
				slope.SetVec(me, slope.AtVec(me)+float64(side[2])*surprise)
				curvature.Set(me, me, curvature.At(me, me)+information)
				curvature.Set(me, other, curvature.At(me, other)-information)
			}
		}
		if err := covariance.Inverse(curvature); err != nil {
			return nil, errors.New("ratings need pairings that connect all the players")
		}
		var step mat.VecDense
		step.MulVec(&covariance, slope)
		length := step.Norm(math.Inf(1))
		if logits.AddScaledVec(logits, 1/max(length, 1), &step); length < 1e-9 {
			break
		}
	}

	ratings := make([]Estimate, players)
	for i := range ratings {
		round := func(logits float64) float64 { return math.Round(logits*eloPerLogit*1000) / 1000 } // the rest differs between processors
		value, radius := logits.AtVec(i), z95*math.Sqrt(covariance.At(i, i)-centre)
		ratings[i] = Estimate{round(value), round(value - radius), round(value + radius)}
	}
	return ratings, nil
}
