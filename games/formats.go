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
	HexSGF Format = "SGF GM[11]"      // records of Hex, at the game's Size
)

// Protocol is a language in which the engines of one family of games are spoken to.
type Protocol string

// The protocols that Spar knows. GTP suits every game, and needs no declaring.
const (
	NBoard Protocol = "nboard" // of Othello
	UCI    Protocol = "uci"    // of chess, or of the game's [UCIVariant]
	HTP    Protocol = "htp"    // GTP as programs for Hex speak it, at the game's Size
)

// UCIVariant says how UCI engines that play several games know one of them. The game's own ParseMove and Parse must
// read what Move and FEN write.
type UCIVariant struct {
	Name string                   // the value of the engine's option UCI_Variant
	Move func(text string) string // rewrites what MoveText wrote
	FEN  func(text string) string // rewrites what Text wrote
}

// UCIVariant returns the variant that the game declares. If there is none, its Name is "" and it rewrites nothing.
func (g *Game) UCIVariant() UCIVariant { return g.uciVariant }

func (v UCIVariant) withDefaults() UCIVariant {
	same := func(text string) string { return text }
	if v.Move == nil {
		v.Move = same
	}
	if v.FEN == nil {
		v.FEN = same
	}
	return v
}

// HasFormat reports whether the game declares a format.
func (g *Game) HasFormat(f Format) bool { return slices.Contains(g.formats, f) }

// HasProtocol reports whether the game declares a protocol.
func (g *Game) HasProtocol(p Protocol) bool { return slices.Contains(g.protocols, p) }

// checkDeclared finds a format or a protocol that cannot hold the game.
func (s Spec[P]) checkDeclared() error {
	if len(s.Formats)+len(s.Protocols) > 0 && s.Text == nil {
		return errors.New("its Formats and Protocols need Text and Parse")
	}
	if s.UCIVariant.Name != "" && !slices.Contains(s.Protocols, UCI) {
		return errors.New("its UCIVariant needs UCI among its Protocols")
	}
	// The size of the board that each format and protocol describes.
	cells, rhombus := len(s.Board.Cells), s.Size*s.Size
	formatCells := map[Format]int{GGF: 64, WTHOR: 64, League: 64, PDN: 32, PDN20: 50, PGN: 64, HexSGF: rhombus}
	protocolCells := map[Protocol]int{NBoard: 64, UCI: 64, HTP: rhombus}
	if s.UCIVariant.Name != "" {
		protocolCells[UCI] = cells
	}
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
