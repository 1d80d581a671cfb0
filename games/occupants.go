package games

// Occupant is what stands on a cell.
type Occupant struct {
	Owner   Side // Nobody on an empty cell, and of a neutral piece
	Kind    int  // an index into the game's Pieces, or into its Neutral ones
	Neutral bool
}

// IsEmpty reports that nothing stands there.
func (o Occupant) IsEmpty() bool { return o.Owner == Nobody && !o.Neutral }

// PieceOf returns the kind of piece on a cell that is not empty.
func (g *Game) PieceOf(o Occupant) Piece {
	if o.Neutral {
		return g.neutral[o.Kind]
	}
	return g.pieces[o.Kind]
}

// Occupants returns what stands on each cell of the board.
func Occupants(c Cursor) []Occupant {
	game, view := c.Game(), c.Here().At(0)
	kinds := len(game.pieces)
	occupants := make([]Occupant, len(game.board.Cells))
	for seen := range occupants {
		cell := seen
		if c.Turn() == Second {
			cell = game.board.Turned[seen]
		}
		occupants[cell].Owner = Nobody
		for plane := range game.Planes() {
			switch {
			case !view.Has(plane, seen):
			case plane < 2*kinds:
				occupants[cell] = Occupant{Owner: c.Turn() ^ Side(plane/kinds), Kind: plane % kinds}
			default:
				occupants[cell] = Occupant{Owner: Nobody, Kind: plane - 2*kinds, Neutral: true}
			}
		}
	}
	return occupants
}

func (c *cursor[P]) Counts() []int {
	if c.spec.Counts == nil {
		return nil
	}
	counts := make([]int, len(c.game.layout.Cells))
	c.spec.Counts(c.top().position, counts)
	return counts
}
