package recipes

import "github.com/spar/spar/learn"

// scaled lowers a default budget for a game that is dearer to search than those it was chosen on.
// The cost is counted in moves and not timed, so that it is the same on every machine.
func scaled(budget int, survey learn.Survey) int {
	const (
		samples = 8
		plyCost = 15  // what it takes to play a move and to learn from it, in moves that are only tried
		usual   = 450 // the cost of a game of Connect Four
		lowest  = 100 // a budget is divided by no more, or a very wide game would learn nothing
	)
	moves := 1
	for _, game := range survey.Games[:samples] {
		moves += plyCost*game.Plies + game.Moves
	}
	const unit = 1000 // for a round number
	return min(budget, max(budget*samples*usual/moves, budget/lowest, unit)/unit*unit)
}
