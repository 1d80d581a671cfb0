package measure

import (
	"cmp"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/search"
)

// Measuring may take about a fifth as long as learning. Its cost is counted in moves and games, and never timed,
// so that a seed gives the same figures on every machine.

// The parts of measuring ask for shares of a run's games that add up to four fifths. These thin them.
const (
	examThinning   = 4 // the curve, the held-out games and the profile
	ratingThinning = 2
)

// thinned returns the games of a run that its measuring is in proportion to. A run of a second or two
// counts in full, since its figures would otherwise say little, and nobody waits for them.
func (e Examiner) thinned(games, thinning int) int {
	const briefMoves = 2_500_000 // the legal moves of all of such a run's positions
	_, moves := e.usualGame()
	return max(games/thinning, min(games, briefMoves/moves))
}

// usualGame returns the plies of a random game, and the legal moves of all its positions.
func (e Examiner) usualGame() (plies, moves int) {
	games := e.Survey().Games
	for _, game := range games {
		plies += game.Plies
		moves += game.Moves
	}
	return 1 + plies/len(games), 1 + moves/len(games)
}

// examGames returns an even number of games that is in proportion to the run, within limits.
func examGames(share, least, most int) int { return min(max(share, least), most) &^ 1 }

// examGamesAgainst is examGames for a share of the run's games that allows for the opponent, and for the width
// of the game. In a very wide game it goes below the least.
func (e Examiner) examGamesAgainst(opponent *agents.Agent, share, least, most int) int {
	const (
		pliesPerSearch = 500 // of playouts, that cost as much as a search of two plies
		shortestGame   = 100 // plies, below which the tree costs more than the playouts do
	)
	plies, _ := e.usualGame()
	dearness := e.widthCost() + playoutsOf(opponent)*max(plies, shortestGame)/pliesPerSearch
	return examGames(share/dearness, max(least/(1+e.widthCost()/16), 2), most)
}

// spareGames returns how many games against an opponent even the shortest run can spare, up to some that are wanted.
// Only mcts in a long game allows fewer.
func (e Examiner) spareGames(opponent *agents.Agent, wanted int) int {
	const sparePlies = 25_000_000 // of playouts: about a second
	plies, _ := e.usualGame()
	moves, perPlayout := plies/2, plies/2
	return min(wanted, sparePlies/(1+moves*playoutsOf(opponent)*perPlayout))
}

// playoutsOf returns those of an agent's move.
func playoutsOf(agent *agents.Agent) int {
	if agent.Search != search.MCTS {
		return 0
	}
	return cmp.Or(agent.Nodes, search.DefaultSimulations)
}

// widthCost returns about how many of a run's games cost as much as one at the champion's depth. A learner
// often looks only one ply ahead, and a second ply costs the more, the more moves there are.
func (e Examiner) widthCost() int {
	const usual, movesPerGame = 12, 8
	return 1 + max(int(e.Survey().Branching())-usual, 0)/movesPerGame
}
