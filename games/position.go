// Package games says what a board game is.
//
// A game's author writes a small immutable value type that satisfies [Position] and hands it to
// [Define]. The rest of Spar sees only the resulting [Game], and walks it with a [Cursor].
package games

import "math"

// Side is one of the two players.
type Side uint8

// The sides.
const (
	First  Side = iota // the side that moves first from the start position
	Second             // the other side
	Nobody             // the winner of a drawn game
)

// Other returns the opponent of First or Second.
func (s Side) Other() Side { return s ^ 1 }

// Move is an integer whose meaning only its game knows. The searcher tries a move that was good in
// one position in similar ones, so it is fastest when the same action is always the same number.
type Move uint64

// Pass is the move of a side that must let its turn go by. It is written "pass", and a list of
// moves may leave it out where it is forced.
const Pass Move = math.MaxUint64

// MaxMoves is the most legal moves that a position may have.
const MaxMoves = 4096

// Result is how a game ended.
type Result struct {
	Winner Side
	// Margin is First's lead in the game's own unit, such as discs or seeds, and is negative when
	// Second leads. A game without such a count leaves it 0.
	Margin int
}

// ByLeadOf returns the result of a game that goes to whoever leads, given one side's lead.
func ByLeadOf(side Side, lead int) Result {
	if side == Second {
		return ByMargin(-lead)
	}
	return ByMargin(lead)
}

// ByMargin returns the result of a game that goes to whoever leads, given First's lead.
func ByMargin(margin int) Result {
	switch {
	case margin > 0:
		return Result{First, margin}
	case margin < 0:
		return Result{Second, margin}
	default:
		return Result{Winner: Nobody}
	}
}

// For returns the result as side sees it: +1, 0 or -1 for a win, draw or loss, and side's lead.
func (r Result) For(side Side) (outcome, margin int) {
	margin = r.Margin
	if side == Second {
		margin = -margin
	}
	switch r.Winner {
	case side:
		return 1, margin
	case Nobody:
		return 0, margin
	default:
		return -1, margin
	}
}

// Position is the rules of a game, as methods of an immutable value. One with pieces is also [Pictured].
type Position[P any] interface {
	comparable

	// Turn returns the side to move. A side may move several times in a row.
	Turn() Side

	// Moves appends the legal moves to buf, always in the same order. There are none when the game
	// is over. It knows no draw by repetition or length: [Draws] declares those.
	Moves(buf []Move) []Move

	// Play returns the position after a legal move.
	Play(Move) P

	// Result returns how a finished game ended. Of an unfinished one only the Margin is read, as
	// the lead so far.
	Result() Result
}

// Pictured is a [Position] with pieces on a board. A game of counts needs no such method.
type Pictured interface {
	// Planes fills dst, which arrives zeroed, with a bit set for each kind of piece: first all of
	// the mover's kinds, then all of the opponent's, then the neutral ones. A plane takes one word
	// for every 64 cells, and bit i of it is cell i as the mover sees the board.
	Planes(dst []uint64)
}
