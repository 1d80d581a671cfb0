package ladder

import (
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/internal/lab/report"
)

// Rating is the playouts at which MCTS would score a half against an agent, with a 95% interval. A number that lies
// beyond the rungs that were played is nil.
type Rating struct {
	Playouts *float64 `json:"playouts"`
	Low      *float64 `json:"playouts_low"`
	High     *float64 `json:"playouts_high"`
	Rungs    []Rung   `json:"rungs"` // the lowest first
}

// Rung is the agent's games against MCTS with some playouts.
type Rung struct {
	Playouts int `json:"playouts"`
	arena.Tally
	Score float64 `json:"score"`
}

func (r Rung) height() float64 { return portable.Log(float64(r.Playouts)) }

const (
	// The slopes that a game may have, in log odds for each factor of e in playouts. Othello's is about 1.
	leastSlope, greatestSlope = 0.15, 6.0
	slopeRatio                = 1.15 // between two that are tried
	heightStep                = 0.01 // so that ratings are tried 1% apart
	// plausible is how far the log likelihood may fall within a 95% interval: half of chi-squared's point.
	plausible = 1.92
	// reach is how far past the rungs an end of the interval may be told: a factor of two.
	reach = math.Ln2
)

// estimate fits a logistic curve of the score against the log of the playouts. The interval is that of the profile
// likelihood, so it allows for the slope being unknown. A draw counts as half a win, which errs on the wide side.
func estimate(rungs []Rung) Rating {
	rating := Rating{Rungs: rungs}
	if len(rungs) == 0 {
		return rating
	}
	lowest, highest := rungs[0].height(), rungs[len(rungs)-1].height()
	var heights, likelihoods []float64
	for height := lowest - 2*reach; height < highest+2*reach; height += heightStep {
		heights = append(heights, height)
		likelihoods = append(likelihoods, profileLikelihood(rungs, height))
	}
	peak := slices.Max(likelihoods)
	best := heights[slices.Index(likelihoods, peak)]
	low, high := best, best
	for i, height := range heights {
		if likelihoods[i] >= peak-plausible {
			low, high = min(low, height), max(high, height)
		}
	}
	// An agent that draws every game, as a perfect one may, has no upper end however the curve bends.
	hasWon, hasLost := leadsAtBottom(rungs), trailsAtTop(rungs)
	if hasWon && low >= max(lowest-reach, 0) {
		rating.Low = playoutsAt(min(low, highest))
	}
	if hasLost && high <= highest+reach {
		rating.High = playoutsAt(max(high, lowest))
	}
	if hasWon && hasLost && lowest <= best && best <= highest {
		rating.Playouts = playoutsAt(best)
	}
	return rating
}

func playoutsAt(height float64) *float64 { return new(math.Round(10*portable.Exp(height)) / 10) }

// profileLikelihood returns the log likelihood of a rating, with the slope that suits it best.
func profileLikelihood(rungs []Rung, height float64) float64 {
	best := math.Inf(-1)
	above := make([]float64, len(rungs))
	for i, rung := range rungs {
		above[i] = height - rung.height()
	}
	for slope := leastSlope; slope <= greatestSlope; slope *= slopeRatio {
		sum := 0.0
		for i, rung := range rungs {
			logOdds := float64(slope * above[i])
			each := float64(rung.Score*logOdds) - portable.Log(1+portable.Exp(logOdds))
			sum += float64(float64(rung.Games) * each)
		}
		if sum < best { // it is concave in the slope, so the peak is past
			break
		}
		best = sum
	}
	return best
}

// leadsAtBottom reports whether the agent is ahead in the games of all rungs up to some height.
func leadsAtBottom(rungs []Rung) bool {
	lead := 0
	for _, rung := range rungs {
		if lead += rung.Wins - rung.Losses; lead > 0 {
			return true
		}
	}
	return false
}

// trailsAtTop reports whether it is behind in the games of all rungs from some height on.
func trailsAtTop(rungs []Rung) bool {
	lead := 0
	for _, rung := range slices.Backward(rungs) {
		if lead += rung.Wins - rung.Losses; lead < 0 {
			return true
		}
	}
	return false
}

// Games returns those of all rungs.
func (r Rating) Games() (games int) {
	for _, rung := range r.Rungs {
		games += rung.Games
	}
	return games
}

// Rounded writes playouts with the two digits that a rating can have.
func Rounded(playouts float64) string {
	unit := math.Pow10(max(int(math.Log10(playouts))-1, 0))
	return report.Count(int(math.Round(playouts/unit) * unit)).String()
}

// String gives the playouts in a few words.
func (r Rating) String() string {
	switch {
	case r.Playouts != nil && r.Low != nil && r.High != nil:
		return fmt.Sprintf("%s (%s to %s)", Rounded(*r.Playouts), Rounded(*r.Low), Rounded(*r.High))
	case r.Low != nil && r.High != nil:
		return fmt.Sprintf("%s to %s", Rounded(*r.Low), Rounded(*r.High))
	case r.Low != nil:
		return "at least " + Rounded(*r.Low)
	case r.High != nil:
		return "at most " + Rounded(*r.High)
	}
	return "not known"
}

// Verdict says in a sentence or two what the rating means.
func (r Rating) Verdict() string {
	games := report.Count(r.Games())
	if r.Low == nil && r.High == nil {
		return fmt.Sprintf("%s games against mcts are too few to rate it.", games)
	}
	verdict := fmt.Sprintf("Its rating is %s: the playouts a move that mcts needs to match it, from %s games.", r, games)
	lowest, highest := r.Rungs[0].Playouts, r.Rungs[len(r.Rungs)-1].Playouts
	switch {
	case r.High == nil && highest == Top:
		return verdict + " It is beyond the top of the ladder."
	case r.High == nil:
		return verdict + fmt.Sprintf(" It may be beyond the highest rung that was reached, of %s playouts.", report.Count(highest))
	case r.Low == nil && lowest == Bottom:
		return verdict + " It is at or below the bottom of the ladder."
	case r.Low == nil:
		return verdict + fmt.Sprintf(" It may be below the lowest rung that was reached, of %s playouts.", report.Count(lowest))
	}
	return verdict
}

// Table returns the rungs.
func (r Rating) Table() *report.Table {
	t := report.NewTable("playouts", "wins", "draws", "losses", "score")
	for _, rung := range r.Rungs {
		t.Add(report.Count(rung.Playouts), report.Count(rung.Wins), report.Count(rung.Draws), report.Count(rung.Losses),
			report.Number("%.3f", rung.Score))
	}
	return t
}
