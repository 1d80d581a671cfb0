package learn

import "github.com/spar/spar/games"

// Ply is what a return needs to know of one position of an episode.
type Ply struct {
	Turn      games.Side
	Value     float32 // of the best move, for the side to move; at the end of the game, the reward
	Sampled   bool    // the opponent is to move, and is assumed to play as it did
	OffPolicy bool    // the move played is far from the best, so what followed says little of this position
}

// Return is a way to turn what followed a position into its target.
type Return struct {
	Discount float64 // γ
	Steps    int     // n
	Lambda   float64 // λ
}

// At is the n-step return of position t, for its side to move. It follows the game as it was
// played for n of the learner's choices, and ends in the value of the best move at the last of them.
// With a λ below 1 it is the truncated λ-return.
func (r Return) At(plies []Ply, t int) float32 {
	weight := float32(1)
	shorter := float32(0) // the weighted sum of the returns that end sooner
	left := r.Steps
	for ; t < len(plies)-1; t++ {
		if !plies[t].Sampled {
			weight *= float32(r.Discount)
			left--
			if left == 0 || plies[t].OffPolicy {
				break
			}
			shorter += float32(weight * float32(1-r.Lambda) * plies[t].Value)
			weight *= float32(r.Lambda)
		}
		if plies[t+1].Turn != plies[t].Turn {
			weight = -weight
		}
	}
	return shorter + float32(weight*plies[t].Value)
}

// All returns the return of every position but the last, of which none may be Sampled. Unless its Steps
// cut them short, that takes one pass, from the end.
func (r Return) All(plies []Ply) []float32 {
	last := len(plies) - 1
	returns := make([]float32, last)
	if r.Steps < last {
		for t := range returns {
			returns[t] = r.At(plies, t)
		}
		return returns
	}
	next := plies[last].Value
	for t := last - 1; t >= 0; t-- {
		if plies[t+1].Turn != plies[t].Turn {
			next = -next
		}
		value := plies[t].Value
		if !plies[t].OffPolicy {
			value = float32(float32(1-r.Lambda)*value) + float32(float32(r.Lambda)*next)
		}
		next = float32(float32(r.Discount) * value)
		returns[t] = next
	}
	return returns
}
