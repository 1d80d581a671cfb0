package records

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// Stones is a position of Othello or Hex that is being set up: X, O or - for each cell, a space, and the side to move.
type Stones []byte

// StonesOf returns the current position of a cursor.
func StonesOf(c games.Cursor) Stones { return Stones(c.Text()) }

const stoneMarks = "XO-" // of First, Second and Nobody

// At returns whose stone is on a cell.
func (s Stones) At(cell int) games.Side { return games.Side(strings.IndexByte(stoneMarks, s[cell])) }

// Put gives a cell to a side, or empties it for Nobody.
func (s Stones) Put(cell int, side games.Side) { s[cell] = stoneMarks[side] }

// SetTurn says which side is to move.
func (s Stones) SetTurn(side games.Side) { s[len(s)-1] = stoneMarks[side] }

// The two ways in which the second player of Hex takes over the first move. With SwapSides the board stays as it is,
// and the players exchange their colours.
const (
	SwapPieces = "swap-pieces"
	SwapSides  = "swap-sides"
)

var swapPiecesWord = regexp.MustCompile(`(?i)\bswap(-pieces)?(\s|[,;]|$)`)

// SwapIn returns the swap that a move stands for in a game, or "".
func SwapIn(game *games.Game, move string) string {
	if !game.HasFormat(games.HexSGF) {
		return ""
	}
	return map[string]string{"swap": SwapPieces, SwapPieces: SwapPieces, SwapSides: SwapSides}[strings.ToLower(move)]
}

// Swapped returns the position after a swap. [SwapPieces] gives the first stone to Second, on the transposed cell, and
// First moves again. The rules have no such move, so the game begins anew from there.
func Swapped(c games.Cursor, swap string) (games.Transcript, error) {
	t := c.Transcript()
	if t.Start != "" || len(t.Moves) != 1 {
		return t, errors.New("a swap can only be the second move of a game")
	}
	if swap == SwapSides {
		return t, nil
	}
	stones := StonesOf(c)
	cell, size := bytes.IndexByte(stones, stoneMarks[games.First]), c.Game().Size()
	stones.Put(cell, games.Nobody)
	stones.Put(cell%size*size+cell/size, games.Second)
	stones.SetTurn(games.First)
	return games.Transcript{Start: string(stones)}, nil
}

func playSwap(c games.Cursor, swap string) error {
	t, err := Swapped(c, swap)
	if err != nil {
		return atPly(c, err)
	}
	return c.Replay(t)
}

// pushLine is [games.Cursor.PushLine] for moves that may include [SwapPieces].
func pushLine(c games.Cursor, line string) error {
	if !c.Game().HasFormat(games.HexSGF) {
		return c.PushLine(line)
	}
	for i, moves := range swapPiecesWord.Split(line, -1) {
		if i > 0 {
			if err := playSwap(c, SwapPieces); err != nil {
				return err
			}
		}
		if err := c.PushLine(moves); err != nil {
			return err
		}
	}
	return nil
}

// CellNamed returns the number of a cell, or -1.
func CellNamed(game *games.Game, name string) int {
	return slices.IndexFunc(game.Board().Cells, func(cell games.Cell) bool { return strings.EqualFold(cell.Name, name) })
}
