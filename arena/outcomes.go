package arena

import (
	"cmp"
	"math"
	"slices"

	"github.com/spar/spar/games"
)

// Outcome is how one game of a match went for A.
type Outcome struct {
	Digest  uint64     // a hash of the opening and the moves
	Opening int32      // the same for the games that share an opening
	Margin  int32      // A's final lead
	Plies   int16      // the opening's included
	Sign    int8       // +1, 0 or -1 for a win, draw or loss
	Side    games.Side // the side that A played

	Transcript *games.Transcript // if the match keeps them
	Valuations *[]Valuation      // of each position after the opening, if the match is a valued [Lesson]
	Forfeit    *string           // why the loser could not go on, if it could not
}

// Score returns 1 for a win, a half for a draw and 0 for a loss.
func (o Outcome) Score() float64 { return float64(o.Sign+1) / 2 }

// Result returns how the game ended.
func (o Outcome) Result() games.Result {
	result := games.Result{Winner: games.Nobody, Margin: int(o.Margin)}
	if o.Sign > 0 {
		result.Winner = o.Side
	} else if o.Sign < 0 {
		result.Winner = o.Side.Other()
	}
	if o.Side == games.Second { // a result's margin is First's lead
		result.Margin = -result.Margin
	}
	return result
}

// Outcomes are the games of a match, in order.
type Outcomes []Outcome

// Tally counts games from A's side.
type Tally struct {
	Games  int `json:"games"`
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Add returns the tally of both sets of games.
func (t Tally) Add(u Tally) Tally {
	return Tally{Games: t.Games + u.Games, Wins: t.Wins + u.Wins, Draws: t.Draws + u.Draws, Losses: t.Losses + u.Losses}
}

// Score returns the share of the points, with a draw counting half.
func (t Tally) Score() float64 { return float64(2*t.Wins+t.Draws) / float64(2*t.Games) }

// Tally counts the wins, draws and losses.
func (all Outcomes) Tally() Tally {
	var counts [3]int
	for _, game := range all {
		counts[game.Sign+1]++
	}
	return Tally{Games: len(all), Wins: counts[2], Draws: counts[1], Losses: counts[0]}
}

// As returns the games in which A played a side.
func (all Outcomes) As(side games.Side) Outcomes {
	return slices.DeleteFunc(slices.Clone(all), func(game Outcome) bool { return game.Side != side })
}

// Distinct returns how many of the games differ in their opening or their moves.
func (all Outcomes) Distinct() int {
	digests := make([]uint64, len(all))
	for i, game := range all {
		digests[i] = game.Digest
	}
	slices.Sort(digests)
	return len(slices.Compact(digests))
}

// Mean returns the mean of some measure of a game, such as [Outcome.Score].
func (all Outcomes) Mean(measure func(Outcome) float64) float64 {
	sum := 0.0
	for _, game := range all {
		sum += float64(measure(game)) // which may end in a product
	}
	return sum / float64(len(all))
}

// Estimate is a measured value with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// z95 is the point of the normal distribution that leaves 2.5% above it.
const z95 = 1.959963984540054

// Score estimates A's score, in which a draw counts half.
func (all Outcomes) Score() Estimate { return all.estimate(Outcome.Score) }

// WinRate estimates the share of games that A wins.
func (all Outcomes) WinRate() Estimate {
	return all.estimate(func(o Outcome) float64 { return float64(max(o.Sign, 0)) })
}

// estimate is Agresti and Coull's interval, for as many coin flips as would give the mean the same
// variance as these games do.
func (all Outcomes) estimate(measure func(Outcome) float64) Estimate {
	mean, flips := all.effective(measure)
	if flips == 0 {
		return Estimate{Value: mean, Low: 0, High: 1}
	}
	n := flips + z95*z95
	centre := (float64(mean*flips) + z95*z95/2) / n
	radius := float64(z95 * math.Sqrt(centre*(1-centre)/n))
	return Estimate{Value: mean, Low: max(centre-radius, 0), High: min(centre+radius, 1)}
}

// effective returns the mean of a measure between 0 and 1, and the effective size of the sample.
// Games that share an opening are not independent, so the variance is taken between openings.
func (all Outcomes) effective(measure func(Outcome) float64) (mean, flips float64) {
	type cluster struct{ games, sum float64 }
	byOpening := func(a, b Outcome) int { return cmp.Compare(a.Opening, b.Opening) }
	sorted := all
	if !slices.IsSortedFunc(all, byOpening) {
		sorted = slices.Clone(all)
		slices.SortFunc(sorted, byOpening)
	}
	clusters := make([]cluster, 0, len(all)/2)
	for i, game := range sorted {
		if i == 0 || game.Opening != sorted[i-1].Opening {
			clusters = append(clusters, cluster{})
		}
		c := &clusters[len(clusters)-1]
		c.games++
		c.sum += measure(game)
	}
	mean, n := all.Mean(measure), float64(len(clusters))
	if n == 1 {
		return mean, 0 // one opening says nothing of how they vary
	}
	squares := 0.0
	for _, c := range clusters {
		residual := (c.sum - float64(c.games*mean)) * n / float64(len(all))
		squares += float64(residual * residual)
	}
	// An opening is at worst one coin flip. The prior pulls a small sample towards that worst case,
	// so that a run of equal results does not look certain.
	const prior = 0.5
	return mean, n * (float64(n*mean*(1-mean)) + prior) / (squares*n/(n-1) + prior)
}

// Elo turns an estimate of a score into one of a difference in rating. A score of 0 or 1 gives an
// infinite one.
func (e Estimate) Elo() Estimate {
	elo := func(score float64) float64 { return 400 * math.Log10(score/(1-score)) }
	return Estimate{Value: elo(e.Value), Low: elo(e.Low), High: elo(e.High)}
}
