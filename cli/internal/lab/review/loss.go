package review

import (
	"fmt"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

const (
	won       = 1e8   // below the value of any win, and above every evaluation
	leastLoss = 0.005 // below which it would be written as 0.00
)

// worth is what a search knows of a move.
type worth struct {
	value   float64
	isDrawn bool // by proof: a value of 0 may be no more than an opinion
	isBound bool // the value may be lower
}

func worthOf(agent *agents.Agent, c games.Cursor, line search.Line) worth {
	c.Push(line.Move)
	defer c.Pop()
	isProved := line.Certainty == search.Solved || len(c.Moves()) == 0
	return worth{value: agent.Value(line.Score), isDrawn: isProved && line.Score == 0, isBound: line.Certainty == search.AtMost}
}

func (w worth) isWon() bool  { return w.value >= won }
func (w worth) isLost() bool { return w.value <= -won }

// lossOf says that a move changed the result of the game only if the results of both moves are proved. A move in which
// the search sees no end may still win, or lose, further on.
func lossOf(best, own worth) (loss float64, words string) {
	gap := best.value - own.value
	switch {
	case own.isWon() || best.isLost() || gap < leastLoss:
		return 0, ""
	case own.isLost() && best.isWon():
		return 2 * won, "loses the game"
	case own.isLost() && best.isDrawn:
		return won, "loses the game"
	case own.isLost():
		return best.value + won, "runs into a forced loss"
	case best.isWon() && own.isDrawn:
		return won, "lets a win go"
	case best.isWon() && own.value >= 0: // it does not fall behind, so it may win too
		return 0, "passes up a forced win"
	case best.isWon():
		return won - own.value, "passes up a forced win"
	case own.isBound:
		return gap, fmt.Sprintf("costs at least %.2f", gap)
	}
	return gap, fmt.Sprintf("costs %.2f", gap)
}
