package search

import (
	"math"

	"github.com/spar/spar/games"
)

// Score is what a position is worth to one side. Higher is better, and its negation is the other
// side's score. Wins rank above every evaluation: the soonest first, then the widest.
type Score int32

// An evaluation's score is the bits of its size as a float32, with its sign.
const (
	highestEvaluation Score = 0x49742400 // a million
	win               Score = 0x7f000000 // less plyCost for each ply, plus the margin
	plyCost                 = 1 << 16
	infinity          Score = math.MaxInt32
	unknown           Score = math.MinInt32 // in place of a static score that has not been asked for
)

func evaluated(value float32) Score {
	bits := Score(math.Float32bits(value))
	size, sign := min(bits&infinity, highestEvaluation), bits>>31
	return (size ^ sign) - sign
}

// finished is the score for side of a game that ends ply plies from the root.
func finished(result games.Result, side games.Side, ply int) Score {
	outcome, margin := result.For(side)
	if outcome == 0 {
		return 0
	}
	return Score(outcome)*(win-Score(ply)*plyCost) + Score(min(max(margin, 1-plyCost/2), plyCost/2-1))
}

// later returns the score as it is when the same end comes some plies later.
func (s Score) later(plies int) Score {
	switch {
	case s == infinity || s == -infinity:
	case s > highestEvaluation:
		return s - Score(plies)*plyCost
	case s < -highestEvaluation:
		return s + Score(plies)*plyCost
	}
	return s
}

// Outcome returns +1 or -1 if the search saw a forced win or loss, with the plies that it takes and
// the final margin. Otherwise it returns zeros.
func (s Score) Outcome() (outcome, plies, margin int) {
	switch {
	case s < -highestEvaluation:
		_, plies, margin = (-s).Outcome()
		return -1, plies, -margin
	case s > highestEvaluation:
		plies = int(win-s+plyCost/2) / plyCost
		return 1, plies, int(s-win) + plies*plyCost
	default:
		return 0, 0, 0
	}
}

// Value returns the score as an evaluator shows it. A win is a billion, less its plies.
func (s Score) Value(e Evaluator) float64 {
	if outcome, plies, _ := s.Outcome(); outcome != 0 {
		return float64(outcome * (1e9 - plies))
	}
	if displayer, ok := e.(Displayer); ok {
		return displayer.Display(s.evaluation())
	}
	return float64(s.evaluation())
}

func (s Score) isEvaluation() bool { return -highestEvaluation <= s && s <= highestEvaluation }

// evaluation undoes evaluated.
func (s Score) evaluation() float32 {
	return math.Float32frombits(uint32(max(s, -s)) | uint32(s)&(1<<31))
}

// plus adds to an evaluation, and leaves any other score as it is.
func (s Score) plus(value float32) Score {
	if !s.isEvaluation() {
		return s
	}
	return evaluated(s.evaluation() + float32(value))
}
