package gametest

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/games"
)

// survey is what many quick random games show. They are checked for nothing.
type survey struct {
	games   int
	results [3]int // the games won by First, by Second and by Nobody

	first  []float32 // the features of the start position
	varies []bool
	// One late position of each game for each side to move: its features, and how the game went for that side.
	features [2][][]float64
	outcomes [2][]float64

	lookalikes lookalikes
}

// fewestGames is as many as chance gives to one side only once in half a million.
const fewestGames = 20

// warn adds a warning of each thing that will spoil learning.
func (k *checker) warn(ctx context.Context) {
	const (
		gamesEach = 20     // for each that was checked: 1,000 show a feature that explains 2% of the results
		movesEach = 60_000 // to list, likewise: about a fiftieth of a second
	)
	checked := min(k.Games, 100) // more would show nothing new, and take memory
	mostGames, mostMoves := gamesEach*checked, movesEach*checked
	features := len(k.game.Features())
	s := &survey{varies: make([]bool, features), lookalikes: lookalikes{seen: map[uint64]sighting{}}}
	s.features = [2][][]float64{make([][]float64, features), make([][]float64, features)}
	for moves := 0; s.games < mostGames && moves < mostMoves && ctx.Err() == nil; s.games++ {
		for k.reset(); len(k.c.Moves()) > 0; k.push(k.randomMove()) {
			moves += len(k.c.Moves())
			s.addPosition(k)
		}
		s.addPosition(k)
		s.addGame(k)
	}
	if s.games < fewestGames {
		return
	}
	k.Warnings = append(k.Warnings, s.ofResults(k.game)...)
	k.Warnings = append(k.Warnings, s.ofFeatures(k.game)...)
	k.Warnings = append(k.Warnings, s.lookalikes.warnings(k)...)
}

func (s *survey) addPosition(k *checker) {
	c, here := k.c, look(k.c)
	if s.first == nil {
		s.first = here.Features
	}
	for f, value := range here.Features {
		s.varies[f] = s.varies[f] || value != s.first[f]
	}
	s.lookalikes.add(c)
}

// addGame takes the cursor back from the end of a game.
func (s *survey) addGame(k *checker) {
	c, result := k.c, k.c.Result()
	s.lookalikes.lines = append(s.lookalikes.lines, slices.Clone(c.History()))
	s.results[min(result.Winner, games.Nobody)]++
	for range k.rng.IntN(len(c.History())/4 + 1) {
		c.Pop()
	}
	for seen := [2]bool{}; len(c.History()) > 0 && seen != [2]bool{true, true}; {
		c.Pop()
		side := c.Turn()
		if seen[side] {
			continue
		}
		seen[side] = true
		outcome, _ := result.For(side)
		s.outcomes[side] = append(s.outcomes[side], float64(outcome))
		for f, value := range look(c).Features {
			s.features[side][f] = append(s.features[side][f], float64(value))
		}
	}
}

func (s *survey) ofResults(game *games.Game) []string {
	const nearlyAll = 0.95 // random chess draws 0.85, and can be learned
	decided := s.games - s.results[games.Nobody]
	if float64(s.results[games.Nobody]) >= nearlyAll*float64(s.games) {
		return []string{fmt.Sprintf("%d of %d random games are draws, which teach nothing: are Result and Draws right?", s.games-decided, s.games)}
	}
	for side := range games.Nobody {
		if wins := s.results[side]; decided >= fewestGames && float64(wins) >= nearlyAll*float64(decided) {
			return []string{fmt.Sprintf("%s wins %d of %d decided random games, so a result says little of the moves: is Result's Winner right?",
				game.SideName(side), wins, decided)}
		}
	}
	return nil
}

func (s *survey) ofFeatures(game *games.Game) (warnings []string) {
	const plain = 4.0 // standard errors, which chance does not reach in both directions
	for f, feature := range game.Features() {
		var z [2]float64
		for side, outcomes := range s.outcomes {
			if len(outcomes) > 1 {
				z[side] = stat.Correlation(s.features[side][f], outcomes, nil) * math.Sqrt(float64(len(outcomes)))
			}
		}
		switch {
		case !s.varies[f]:
			warnings = append(warnings, fmt.Sprintf("the feature %s never varies: it is %v in all of %d random games", feature.Name, s.first[f], s.games))
		case min(z[0], z[1]) < -plain && max(z[0], z[1]) > plain:
			warnings = append(warnings, fmt.Sprintf("the feature %s is not from the mover's side: more of it is good when one side is to move, "+
				"and bad when the other is", feature.Name))
		}
	}
	return warnings
}
