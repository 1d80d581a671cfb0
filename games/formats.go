package games

import (
	"errors"
	"fmt"
	"slices"
)

// Format is a kind of file that other programs keep for one family of games. A game that declares
// one must write its moves and positions as that family does.
type Format string

// The formats that Spar knows. A list of moves suits every game, and needs no declaring.
const (
	GGF    Format = "GGF"             // records of Othello
	WTHOR  Format = "WTHOR"           // records of Othello, which Spar reads but does not write
	League Format = "League"          // players of the Othello League
	PDN    Format = "PDN"             // records of checkers
	PDN20  Format = "PDN GameType 20" // records of international draughts
	PGN    Format = "PGN"             // records of chess
)

// Protocol is a language in which the engines of one family of games are spoken to.
type Protocol string

// The protocols that Spar knows. GTP suits every game, and needs no declaring.
const (
	NBoard Protocol = "nboard" // of Othello
	UCI    Protocol = "uci"    // of chess
)

// The size of the board that each format and protocol describes.
var (
	formatCells   = map[Format]int{GGF: 64, WTHOR: 64, League: 64, PDN: 32, PDN20: 50, PGN: 64}
	protocolCells = map[Protocol]int{NBoard: 64, UCI: 64}
)

// HasFormat reports whether the game declares a format.
func (g *Game) HasFormat(f Format) bool { return slices.Contains(g.formats, f) }

// HasAnyFormat reports whether it declares any.
func (g *Game) HasAnyFormat() bool { return len(g.formats) > 0 }

// HasProtocol reports whether the game declares a protocol.
func (g *Game) HasProtocol(p Protocol) bool { return slices.Contains(g.protocols, p) }

// checkDeclared finds a format or a protocol that cannot hold the game.
func (s Spec[P]) checkDeclared() error {
	if len(s.Formats)+len(s.Protocols) > 0 && s.Text == nil {
		return errors.New("its Formats and Protocols need Text and Parse")
	}
	cells := len(s.Board.Cells)
	return errors.Join(
		checkBoard("Formats", s.Formats, formatCells, cells),
		checkBoard("Protocols", s.Protocols, protocolCells, cells),
	)
}

func checkBoard[T Format | Protocol](field string, declared []T, needs map[T]int, cells int) error {
	for _, name := range declared {
		needed, known := needs[name]
		if !known {
			return fmt.Errorf("its %s have %q, which is not among the constants of package games", field, name)
		}
		if needed != cells {
			return fmt.Errorf("its %s have %s, which needs a Board of %d cells, not %d", field, name, needed, cells)
		}
	}
	return nil
}
