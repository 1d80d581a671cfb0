package games

import "slices"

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

func (c *cursor[P]) Changed(cell int, at Occupant) *Batch {
	p := c.top().position
	if c.spec.Place != nil {
		changed, ok := c.spec.Place(p, cell, at)
		if !ok || c.over(changed) {
			return nil
		}
		p = changed
	}
	b := c.here
	b.begin(p.Turn(), false)
	b.lanes.Reserve(1)
	b.keep(p)
	if c.spec.Place != nil {
		return &b.Batch
	}
	if p.Turn() == Second {
		cell = slices.Index(c.game.board.Turned, cell)
	}
	for plane := range c.game.Planes() {
		bit := c.game.Bit(plane, cell)
		word := &b.lanes.Planes[bit/64*b.lanes.Stride]
		*word &^= 1 << (bit % 64)
		if at.Owner != Nobody && plane == int(at.Owner^p.Turn())*len(c.game.pieces)+at.Kind {
			*word |= 1 << (bit % 64)
		}
	}
	return &b.Batch
}
