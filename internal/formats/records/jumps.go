package records

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
)

// reading is one way to take the words since a doubtful jump.
type reading struct {
	position string // after the last move
	last     games.Move
	before   *reading // nil at the doubt, where there is no last move
}

// playPDN follows every reading of a jump that is given only by its ends, until just one is left.
func playPDN(c games.Cursor, words []string) error {
	const mostReadings = 64
	var readings []*reading // none while there is no doubt
	var spare games.Cursor
	var doubt string
	for ply, word := range words {
		word = cmp.Or(pdnMove.FindString(word), word)
		if readings == nil {
			err := play(c, word)
			if err == nil {
				continue
			}
			if len(meanings(c, word)) == 0 {
				return err
			}
			readings, doubt = []*reading{{position: c.Text()}}, fmt.Sprintf("ply %d: %q", ply+1, word)
		}
		if spare == nil {
			spare = c.Game().NewCursor()
		}
		next, err := readOn(spare, readings, word)
		switch {
		case err != nil:
			return err
		case len(next) == 0:
			return cmp.Or(readings[0].play(c), play(c, word))
		case len(next) == 1:
			readings = nil
			if err := next[0].play(c); err != nil {
				return err
			}
		default:
			readings = next
		}
		if len(readings) > mostReadings {
			break
		}
	}
	if readings != nil {
		return fmt.Errorf("%s is ambiguous: several jumps have these ends, and the later moves fit more than one", doubt)
	}
	return nil
}

// readOn adds a word to each reading that it fits. Two ways round a circle end in one position, and are one reading.
func readOn(spare games.Cursor, readings []*reading, word string) (next []*reading, err error) {
	for _, r := range readings {
		if err := spare.Load(r.position); err != nil {
			return nil, err
		}
		for _, m := range meanings(spare, word) {
			spare.Push(m)
			longer := &reading{position: spare.Text(), last: m, before: r}
			spare.Pop()
			next = slices.DeleteFunc(next, func(other *reading) bool { return other.position == longer.position })
			next = append(next, longer)
		}
	}
	return next, nil
}

// play plays a reading's moves on a cursor that is at the doubt.
func (r *reading) play(c games.Cursor) error {
	if r.before == nil {
		return nil
	}
	if err := r.before.play(c); err != nil {
		return err
	}
	return play(c, c.MoveText(r.last))
}

// meanings returns the moves that a word may stand for.
func meanings(c games.Cursor, word string) (moves []games.Move) {
	if m, err := c.ParseMove(word); err == nil {
		return []games.Move{m}
	}
	given := squares(pdnMove.FindString(word))
	for _, m := range c.Moves() {
		var path []int
		for _, cell := range c.MoveCells(m) {
			path = append(path, cell+1)
		}
		offPath := func(square int) bool { return !slices.Contains(path, square) }
		hasSameEnds := len(given) > 1 && path[0] == given[0] && path[len(path)-1] == given[len(given)-1]
		if hasSameEnds && !slices.ContainsFunc(given, offPath) {
			moves = append(moves, m)
		}
	}
	return moves
}
