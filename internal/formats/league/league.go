// Package league reads the players of the Othello League.
package league

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Player is one of the Othello League. Its file gives Black's value of a board, and leaves open
// how White plays.
type Player struct {
	// Negates has White seek the lowest value. Otherwise it swaps the colours, and plays as Black would.
	Negates bool

	asWhite, asBlack search.Evaluator // of a position in which that side is to move
}

var start = regexp.MustCompile(`^[\s{}]*[-+.\d]`)

// Is reports whether a text begins as a League player does.
func Is(text []byte) bool { return start.Match(text) }

// Parse reads the n-tuples of a .player file, or the weight of each square from a .wpc file.
func Parse(game *games.Game, text []byte) (Player, error) {
	const squares = 64
	if !game.HasFormat(games.League) {
		return Player{}, fmt.Errorf("it is a player of the Othello League, and the game %q lacks that format", game.Name())
	}
	var numbers []float32
	for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n{},", r) }) {
		x, err := strconv.ParseFloat(word, 32)
		if err != nil {
			return Player{}, fmt.Errorf("as a player of the Othello League, it has %.20q for a number", word)
		}
		numbers = append(numbers, float32(x))
	}
	var tables []models.TupleTable
	var err error
	for square := 0; len(numbers) == squares && square < squares; square++ {
		tables = append(tables, models.TupleTable{Placements: [][]int{{square}}, Weights: []float32{-numbers[square], 0, numbers[square]}})
	}
	if tables == nil {
		if tables, err = readTables(numbers); err != nil {
			return Player{}, fmt.Errorf("it is neither 64 weights nor the n-tuples of a League player: %w", err)
		}
	}
	var l Player
	if l.asWhite, err = viewed(game, tables, [3]int{1, 0, 2}, -1); err == nil {
		l.asBlack, err = viewed(game, tables, [3]int{1, 2, 0}, 1)
	}
	return l, err
}

func readTables(numbers []float32) (tables []models.TupleTable, err error) {
	take := func(count int) (taken []float32) {
		if count > len(numbers) {
			err = errors.New("it is cut short")
			return make([]float32, 1)
		}
		taken, numbers = numbers[:count], numbers[count:]
		return taken
	}
	whole := func(most int) int {
		x := take(1)[0]
		if !(x >= 0 && x <= float32(most)) || x != float32(int(x)) {
			err = fmt.Errorf("%v is not a whole number from 0 to %d", x, most)
			return 0
		}
		return int(x)
	}
	for count := whole(1024); err == nil && len(tables) < count; {
		length, size := whole(10), 1
		placements := make([][]int, whole(1024))
		for i := range placements {
			for range length {
				placements[i] = append(placements[i], whole(63))
			}
		}
		for range length {
			size *= 3
		}
		tables = append(tables, models.TupleTable{Placements: placements, Weights: take(size)})
	}
	if err == nil && len(numbers) > 0 {
		err = fmt.Errorf("it has %d numbers too many", len(numbers))
	}
	return tables, err
}

// viewed returns the tables as an evaluator, given the League's digit for an empty square, the mover's
// disc and the opponent's.
func viewed(game *games.Game, tables []models.TupleTable, digits [3]int, sign float32) (search.Evaluator, error) {
	tuples := &models.Tuples{Phases: 1, Linear: []float32{0}, Output: models.Linear}
	for _, table := range tables {
		weights := make([]float32, len(table.Weights))
		for ours := range weights {
			theirs := 0
			for worth := 1; worth < len(weights); worth *= 3 {
				theirs += worth * digits[ours/worth%3]
			}
			weights[ours] = sign * table.Weights[theirs]
		}
		tuples.Tables = append(tuples.Tables, models.TupleTable{Placements: table.Placements, Weights: weights})
	}
	return (&models.Model{Game: game.Name(), Depth: 1, Inputs: models.Inputs{Board: models.Planes}, Tuples: tuples}).Compile(game)
}

// Evaluate takes a position to be judged by the side that has just moved, as it is in the League.
func (l Player) Evaluate(b *games.Batch, values []float32) {
	if l.Negates && b.Turn() == games.First {
		l.asBlack.Evaluate(b, values)
	} else {
		l.asWhite.Evaluate(b, values)
	}
}
