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

// addedDraw is the part of a drawn game that is added to each pairing. It keeps a perfect score's rating finite.
const addedDraw = 0.5

// Ratings fits the model of Bradley and Terry, and returns each player's Elo above the mean of all.
// Every game counts the same, so in a round robin of equal pairings the ratings follow the scores.
// The intervals allow for games that share an opening, within a pairing and between pairings.
func Ratings(players int, pairings []Pairing) ([]Estimate, error) {
	if players < 2 {
		return nil, errors.New("ratings need two players")
	}
	for _, p := range pairings {
		if p.A == p.B || min(p.A, p.B) < 0 || max(p.A, p.B) >= players || len(p.Games) == 0 {
			return nil, errors.New("a pairing needs two of the players, and games")
		}
	}
	logits, response, err := fit(players, pairings)
	if err != nil {
		return nil, err
	}

	// The first estimate is sound on few openings, and the second sees that an opening may favour a
	// player against everyone. An interval takes the wider.
	var byPairing, byOpening mat.Dense
	byPairing.Product(response, pairingCovariance(logits, pairings), response)
	byOpening.Product(response, openingCovariance(players, pairings), response)

	// What lies past a thousandth of an Elo differs between processors.
	round := func(logits float64) float64 {
		elo := math.Round(logits*eloPerLogit*1000) / 1000
		if elo == 0 {
			return 0 // not the negative zero, which JSON and CSV would show
		}
		return elo
	}
	ratings := make([]Estimate, players)
	for i := range ratings {
		value := logits.AtVec(i)
		radius := z95 * math.Sqrt(max(byPairing.At(i, i), byOpening.At(i, i)))
		ratings[i] = Estimate{Value: round(value), Low: round(value - radius), High: round(value + radius)}
	}
	return ratings, nil
}

// fit finds the likeliest ratings by Newton's method. The response is the inverse of the likelihood's
// curvature, which says how the ratings move with each player's points.
func fit(players int, pairings []Pairing) (logits *mat.VecDense, response *mat.Dense, err error) {
	points := make([]float64, len(pairings))
	for i, p := range pairings {
		tally := p.Games.Tally()
		points[i] = float64(tally.Wins) + (float64(tally.Draws)+addedDraw)/2
	}
	logits, response = mat.NewVecDense(players, nil), new(mat.Dense)
	for range 200 {
		// The likelihood leaves the mean of the ratings free, and 1/players in every entry of its
		// curvature holds that at 0.
		slope, curvature := mat.NewVecDense(players, nil), mat.NewDense(players, players, nil)
		curvature.Apply(func(int, int, float64) float64 { return 1 / float64(players) }, curvature)
		for i, p := range pairings {
			games, score := float64(len(p.Games))+addedDraw, p.expected(logits)
			p.addPoints(slope, points[i]-games*score)
			p.addVariance(curvature, games*score*(1-score))
		}
		if err := response.Inverse(curvature); err != nil {
			return nil, nil, errors.New("ratings need pairings that connect all the players")
		}
		var step mat.VecDense
		step.MulVec(response, slope)
		length := step.Norm(math.Inf(1))
		logits.AddScaledVec(logits, 1/max(length, 1), &step)
		if length < 1e-9 {
			break
		}
	}
	return logits, response, nil
}

// pairingCovariance is that of the players' points if the pairings are independent, and each is worth
// as many coin flips as its own interval is.
func pairingCovariance(logits *mat.VecDense, pairings []Pairing) *mat.Dense {
	covariance := mat.NewDense(logits.Len(), logits.Len(), nil)
	for _, p := range pairings {
		_, flips := p.Games.effective(Outcome.Score)
		games, score := float64(len(p.Games))+addedDraw, p.expected(logits)
		p.addVariance(covariance, games*games*score*(1-score)/(max(flips, 1)+addedDraw))
	}
	return covariance
}

// openingCovariance is that of the players' points, as measured from one opening to the next.
func openingCovariance(players int, pairings []Pairing) *mat.SymDense {
	rows := map[int32]int{} // of each opening
	for _, p := range pairings {
		for _, game := range p.Games {
			if _, known := rows[game.Opening]; !known {
				rows[game.Opening] = len(rows)
			}
		}
	}
	residuals := mat.NewDense(len(rows), players, nil)
	for _, p := range pairings {
		mean := p.Games.Mean(Outcome.Score)
		for _, game := range p.Games {
			row := residuals.RawRowView(rows[game.Opening])
			row[p.A] += game.Score() - mean
			row[p.B] -= game.Score() - mean
		}
	}
	var covariance mat.SymDense
	openings := float64(len(rows))
	covariance.SymOuterK(openings/max(openings-1, 1), residuals.T())
	return &covariance
}

// expected is A's score under some ratings.
func (p Pairing) expected(logits *mat.VecDense) float64 {
	return expected(logits.AtVec(p.A) - logits.AtVec(p.B))
}

// addPoints moves some points from B to A.
func (p Pairing) addPoints(all *mat.VecDense, points float64) {
	all.SetVec(p.A, all.AtVec(p.A)+points)
	all.SetVec(p.B, all.AtVec(p.B)-points)
}

// addVariance adds the variance of A's points, which are B's loss, to a covariance of all players' points.
func (p Pairing) addVariance(all *mat.Dense, variance float64) {
	all.Set(p.A, p.A, all.At(p.A, p.A)+variance)
	all.Set(p.B, p.B, all.At(p.B, p.B)+variance)
	all.Set(p.A, p.B, all.At(p.A, p.B)-variance)
	all.Set(p.B, p.A, all.At(p.B, p.A)-variance)
}
