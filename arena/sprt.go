package arena

import "math"

// SPRT is Wald's sequential test of whether A is stronger than B by Elo0 or by Elo1, which is the
// greater. It picks the wrong one at most 5% of the time.
type SPRT struct{ Elo0, Elo1 float64 }

// SPRTBound is the log-likelihood ratio at which the test accepts Elo1. At its negative it accepts Elo0.
const SPRTBound = 2.944438979166440 // log(0.95/0.05)

// LLR returns the log-likelihood ratio of Elo1 to Elo0. It counts the games as the number of coin
// flips that would have their variance, as the intervals do.
func (t SPRT) LLR(games Outcomes) float64 {
	mean, flips := games.effective(Outcome.Score)
	s0, s1 := expected(t.Elo0/eloPerLogit), expected(t.Elo1/eloPerLogit)
	return flips * (mean*math.Log(s1/s0) + (1-mean)*math.Log((1-s1)/(1-s0)))
}

// NextLook returns after how many games to look at the LLR again. It is always after whole pairs.
func (SPRT) NextLook(played int) int {
	const fewestPairs = 10 // or the workers would mostly wait
	pairs := played / 64   // a 32nd of the games, so that a test overshoots by about 3% at most
	return played + 2*max(pairs, fewestPairs)
}

const eloPerLogit = 400 / math.Ln10

// expected is the score of a player who is stronger by some logits.
func expected(logits float64) float64 { return 1 / (1 + math.Exp(-logits)) }
