// Package kalah is Kalah with six pits a side and four seeds in each. It is a game of counts, in which a
// side may move several times in a row.
//
//	         6  5  4  3  2  1        North
//	store                       store
//	         1  2  3  4  5  6        South
package kalah

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

const (
	pits, seedsInPit = 6, 4
	store            = pits       // the place of a side's store, after its pits
	lap              = 2*pits + 1 // the places that a side sows: all but the opponent's store
	allSeeds         = 2 * pits * seedsInPit
)

var sides = [2]string{"South", "North"}

// Game is Kalah.
var Game = games.Define(games.Spec[Position]{
	Name:      "kalah",
	Start:     Position{mine: row{4, 4, 4, 4, 4, 4}, theirs: row{4, 4, 4, 4, 4, 4}},
	Sides:     sides,
	Board:     layout(),
	Counts:    counts,
	Features:  features(),
	Measure:   measure,
	MoveText:  func(_ Position, pit games.Move) string { return strconv.Itoa(int(pit) + 1) },
	ParseMove: parseMove,
	MoveWidth: 1,
	MoveCells: func(p Position, pit games.Move) []int { return []int{int(p.turn)*len(p.mine) + int(pit)} },
	HowToPlay: howToPlay,
	Prompt:    games.Prompts[Position]("Choose one of your pits to sow."),
	Refusal:   refusal,
	Text:      Position.String,
	Parse:     parse,
	Over:      func(p Position) bool { return p.mine.isEmpty() },
	// With the usual 4, too few openings differ for a long match on the unseen ones.
	OpeningPlies: 6,
})

// layout has South's pits and store, and then North's.
func layout() (board games.Board) {
	for side, name := range sides {
		for place := range store + 1 {
			cell := games.Cell{Name: fmt.Sprint(name, " ", place+1), X: float64(1 + place), Y: 1}
			if place == store {
				cell.Name, cell.Y = name+" store", 0.5
			}
			if games.Side(side) == games.Second {
				cell.X, cell.Y = pits+1-cell.X, 1-cell.Y
			}
			board.Goals[side] = append(board.Goals[side], len(board.Cells))
			board.Cells = append(board.Cells, cell)
		}
	}
	return board
}

// Position is a position of Kalah.
type Position struct {
	mine, theirs row
	turn         games.Side
}

// row is one side's pits, in the order of sowing, and then its store.
type row [pits + 1]int8

func (r row) isEmpty() bool { return [pits]int8(r[:]) == [pits]int8{} }

func (r row) inPits() (seeds int8) {
	for _, n := range r[:pits] {
		seeds += n
	}
	return seeds
}

// Turn returns the side to move. South is First.
func (p Position) Turn() games.Side { return p.turn }

// Moves appends the mover's pits that hold seeds.
func (p Position) Moves(buf []games.Move) []games.Move {
	for pit, seeds := range p.mine[:pits] {
		if seeds > 0 {
			buf = append(buf, games.Move(pit))
		}
	}
	return buf
}

// Play sows a pit. A last seed in the store earns another turn. One in an empty pit of the mover's goes to
// the store with the seeds opposite, if there are any.
func (p Position) Play(m games.Move) Position {
	place, hand := int(m), p.mine[m]
	p.mine[m] = 0
	for range hand {
		place = (place + 1) % lap
		if place <= store {
			p.mine[place]++
		} else {
			p.theirs[place-store-1]++
		}
	}
	if opposite := pits - 1 - place; place < store && p.mine[place] == 1 && p.theirs[opposite] > 0 {
		p.mine[store] += 1 + p.theirs[opposite]
		p.mine[place], p.theirs[opposite] = 0, 0
	}
	if place != store {
		p = p.turned()
	}
	return p.settled()
}

func (p Position) turned() Position {
	return Position{mine: p.theirs, theirs: p.mine, turn: p.turn.Other()}
}

// settled ends the game once either side's pits are empty: the other keeps what it has left.
func (p Position) settled() Position {
	if p.mine.isEmpty() || p.theirs.isEmpty() {
		p.mine = row{store: p.mine[store] + p.mine.inPits()}
		p.theirs = row{store: p.theirs[store] + p.theirs.inPits()}
	}
	return p
}

// rows returns South's and North's.
func (p Position) rows() [2]row {
	if p.turn == games.First {
		return [2]row{p.mine, p.theirs}
	}
	return [2]row{p.theirs, p.mine}
}

// Result compares the stores.
func (p Position) Result() games.Result {
	return games.ByLeadOf(p.turn, int(p.mine[store]-p.theirs[store]))
}

func counts(p Position, dst []int) {
	for side, r := range p.rows() {
		for place, seeds := range r {
			dst[side*len(r)+place] = int(seeds)
		}
	}
}

// sideFeatures is the number of those that each side has: its pits and its harvest.
const sideFeatures = pits + 1

func features() []games.Feature {
	all := []games.Feature{{Name: "stores"}, {Name: "seeds"}} // the mover's lead, and what is left in the pits
	for _, owner := range []string{"", "opponent-"} {
		for pit := range pits {
			all = append(all, games.Feature{Name: fmt.Sprint(owner, "pit-", pit+1)})
		}
		all = append(all, games.Feature{Name: owner + "harvest"})
	}
	return all
}

func measure(p Position, dst []float32) {
	dst[0] = float32(p.mine[store] - p.theirs[store])
	dst[1] = float32(p.mine.inPits() + p.theirs.inPits())
	for i, side := range [...]Position{p, p.turned()} {
		own := dst[2+i*sideFeatures:]
		for pit, seeds := range side.mine[:pits] {
			own[pit] = float32(seeds)
		}
		own[pits] = float32(side.harvest())
	}
}

// harvest returns the most seeds that the mover can store before its turn is over.
func (p Position) harvest() (most int8) {
	for pit, seeds := range p.mine[:pits] {
		last := pit + int(seeds)
		if seeds == 0 || last < store && p.mine[last] > 0 { // it stores nothing
			continue
		}
		next := p.Play(games.Move(pit))
		if next.turn == p.turn {
			most = max(most, next.mine[store]-p.mine[store]+next.harvest())
		} else {
			most = max(most, next.theirs[store]-p.mine[store])
		}
	}
	return most
}

func parseMove(p Position, text string) (games.Move, error) {
	number, err := strconv.Atoi(text)
	switch {
	case err != nil || number < 1 || number > pits:
		return 0, errors.New("a move is one of the mover's pits, from 1 to 6")
	case p.mine[number-1] == 0:
		return 0, fmt.Errorf("pit %d is empty", number)
	}
	return games.Move(number - 1), nil
}

// String writes the side to move, then South's pits and store, then North's: S:4,4,4,4,4,4,0/4,4,4,4,4,4,0.
func (p Position) String() string {
	rows := p.rows()
	text := fmt.Sprintf("%.1s:%d/%d", sides[p.turn], rows[games.First], rows[games.Second])
	return strings.NewReplacer("[", "", "]", "", " ", ",").Replace(text)
}

var (
	positionText = regexp.MustCompile(`^[SN]:(\d\d?,){6}\d\d?/(\d\d?,){6}\d\d?$`)
	number       = regexp.MustCompile(`\d+`)
)

func parse(text string) (Position, error) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	if !positionText.MatchString(text) {
		return Position{}, errors.New("it is the side to move, then South's pits and store, then North's, as in S:4,4,4,4,4,4,0/4,4,4,4,4,4,0")
	}
	var rows [2]row
	total := 0
	for i, digits := range number.FindAllString(text, -1) {
		seeds, _ := strconv.Atoi(digits) // it has one digit or two
		rows[i/len(row{})][i%len(row{})] = int8(seeds)
		total += seeds
	}
	if total > allSeeds {
		return Position{}, fmt.Errorf("it has %d seeds, and the game has %d", total, allSeeds)
	}
	p := Position{mine: rows[games.First], theirs: rows[games.Second]}
	if text[0] == 'N' {
		p = p.turned()
	}
	return p.settled(), nil
}
