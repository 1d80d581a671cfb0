package gametest

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/spar/spar/games"
)

func checkPosition(c games.Cursor) error {
	game, moves := c.Game(), slices.Sorted(slices.Values(c.Moves()))
	if c.Turn() > games.Second {
		return fmt.Errorf("the Turn must be First or Second, but is %d", c.Turn())
	}
	if len(moves) > games.MaxMoves {
		return fmt.Errorf("a position may have %d moves, but has %d", games.MaxMoves, len(moves))
	}
	if len(slices.Compact(slices.Clone(moves))) < len(moves) {
		return fmt.Errorf("moves must be distinct, but are %v", moves)
	}
	v, cells := c.Here().At(0), len(game.Board().Cells)
	for plane := range game.Planes() {
		for cell := cells; cell < game.Bit(1, 0); cell++ {
			if v.Has(plane, cell) {
				return fmt.Errorf("planes must keep to the board's %d cells, but plane %d has bit %d", cells, plane, cell)
			}
		}
	}
	for f, feature := range game.Features() {
		if x := float64(v.Feature(f)); math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("features must be finite, but %s is %v", feature.Name, x)
		}
	}
	cells = len(game.Layout().Cells)
	for _, m := range someMoves(c) {
		if touched := c.MoveCells(m); slices.ContainsFunc(touched, func(cell int) bool { return cell < 0 || cell >= cells }) {
			return fmt.Errorf("MoveCells must keep to the board's %d cells, but gives %v", cells, touched)
		}
	}
	return nil
}

// someMoves returns the legal moves, or of very many a sample, which moves on with each ply.
func someMoves(c games.Cursor) (some []games.Move) {
	const most = 48 // all of a usual position of chess
	moves := c.Moves()
	stride := (len(moves) + most - 1) / most
	for i := len(c.History()) % max(stride, 1); i < len(moves); i += stride {
		some = append(some, moves[i])
	}
	return some
}

// checkPlay plays each move twice.
func checkPlay(c games.Cursor) error {
	before, moves := look(c), slices.Clone(c.Moves())
	for _, m := range someMoves(c) {
		var after [2]sight
		var replies [2][]games.Move
		for i := range after {
			c.Push(m)
			after[i], replies[i] = look(c), slices.Clone(c.Moves())
			c.Pop()
			if !reflect.DeepEqual(look(c), before) {
				return errors.New("its Play must leave its receiver alone, but changed it: keep no pointers in a position")
			}
		}
		if !slices.Equal(c.Moves(), moves) {
			return errors.New("its Moves must append to its buffer, but returned memory that it used again")
		}
		if !reflect.DeepEqual(after[0], after[1]) || !slices.Equal(replies[0], replies[1]) {
			return fmt.Errorf("the rules must be repeatable, but %s twice gave other positions, or moves in another order", c.MoveText(m))
		}
	}
	return nil
}

func checkMoveText(c games.Cursor) error {
	for _, m := range someMoves(c) {
		text := c.MoveText(m)
		if text == "" || strings.ContainsFunc(text, unicode.IsSpace) || strings.ContainsAny(text, ",;#") {
			return fmt.Errorf("a move's text must be one word without , ; or #, but is %q", text)
		}
		if back, err := c.ParseMove(text); err != nil || back != m {
			return fmt.Errorf("a move's text must read back as that move, but %q, which is move %d, reads as %d", text, m, back)
		}
	}
	return nil
}

func checkResult(c games.Cursor) error {
	result := c.Result()
	if result.Winner > games.Nobody {
		return fmt.Errorf("results must be consistent, but the Winner is %d, not First, Second or Nobody", result.Winner)
	}
	if _, margin := result.For(result.Winner); result.Winner != games.Nobody && margin < 0 {
		return fmt.Errorf("results must be consistent, but %s wins with a Margin of %d, which is First's lead",
			c.Game().SideName(result.Winner), result.Margin)
	}
	return nil
}

func checkLineText(c games.Cursor) error {
	if len(c.Moves()) > 0 {
		return nil
	}
	var line []string
	other := c.Game().NewCursor()
	for _, m := range c.History() {
		line = append(line, other.MoveText(m))
		other.Push(m)
	}
	other.Reset()
	if err := other.PushLine(strings.Join(line, " ")); err != nil || !slices.Equal(other.History(), c.History()) {
		return errors.New("a list of moves must read back as those moves, but does not: is MoveWidth right?")
	}
	return nil
}

func checkPositionText(c games.Cursor) error {
	text := c.Text()
	if text == "" || len(c.Moves()) == 0 { // a draw may depend on more than the text holds
		return nil
	}
	other := c.Game().NewCursor()
	if err := other.Load(text); err != nil {
		return fmt.Errorf("a position's text must read back, but %q is a %w", text, err)
	}
	if strings.Contains(text, "\n") || !reflect.DeepEqual(look(other), look(c)) || !slices.Equal(other.Moves(), c.Moves()) {
		return fmt.Errorf("a position's text must be one line that reads back as that position, but %q is not", text)
	}
	return nil
}

// view gathers evidence on whether the planes are the mover's. If they are, then a move leaves most
// pieces where they stood, and those that it puts somewhere new are the mover's.
type view struct {
	kept                     int
	moverGained, otherGained int
	example                  []string // the first move that looked wrong
}

func (v *view) add(mover games.Side, before, after []games.Occupant, line []string) {
	was := *v
	for cell, now := range after {
		switch {
		case now.Owner == games.Nobody:
		case now == before[cell]:
			v.kept++
		case now.Owner == mover:
			v.moverGained++
		default:
			v.otherGained++
		}
	}
	if v.example == nil && v.otherGained > was.otherGained {
		v.example = slices.Clone(line)
	}
}

func (v *view) check() error {
	const promise = "planes must be the mover's view, with its own pieces first"
	switch {
	case v.otherGained > v.kept:
		return errors.New(promise + ", but most pieces change owner or place with the turn: if Second sees the board turned, set Board.Turned")
	case v.otherGained > 0 && v.moverGained == 0:
		return errors.New(promise + ", but every piece that is moved or placed is the other side's")
	}
	return nil
}
