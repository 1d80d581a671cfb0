package chess

import "math/bits"

const (
	fileA = 0x0101010101010101
	fileH = fileA << 7
	rank1 = 0xff
	rank3 = rank1 << 16
	rank8 = rank1 << 56
)

func left(s uint64) uint64  { return s &^ fileA >> 1 }
func right(s uint64) uint64 { return s &^ fileH << 1 }
func sides(s uint64) uint64 { return left(s) | right(s) }

func first(s uint64) int { return bits.TrailingZeros64(s) & 63 }

// geometry is what can be known of the squares before any piece is placed.
type geometry struct {
	knight, king [64]uint64
	lines        [64][4]uint64  // the file, the two diagonals and the rank through a square, without it
	between      [64][64]uint64 // two squares of a line
	alongRank    [8][256]uint8  // what a rook on a file reaches, for each way to fill its rank
}

var shape = func() *geometry {
	g := new(geometry)
	for square := range 64 {
		s := uint64(1) << square
		near, far := sides(s), left(left(s))|right(right(s))
		g.king[square], g.knight[square] = near|(near|s)<<8|(near|s)>>8, near<<16|near>>16|far<<8|far>>8
		for i, d := range [8][2]int{{0, 1}, {1, 1}, {-1, 1}, {1, 0}, {0, -1}, {-1, -1}, {1, -1}, {-1, 0}} {
			var passed uint64
			for x, y := square%8+d[0], square/8+d[1]; min(x, y) >= 0 && max(x, y) < 8; x, y = x+d[0], y+d[1] {
				g.between[square][8*y+x] = passed
				passed |= 1 << (8*y + x)
			}
			g.lines[square][i%4] |= passed
		}
	}
	for file := range 8 {
		for filled := range uint64(256) {
			for to := range 8 {
				if to != file && g.between[file][to]&filled == 0 {
					g.alongRank[file][filled] |= 1 << to
				}
			}
		}
	}
	return g
}()

// slide returns what a piece reaches along a file or diagonal. Subtracting the piece from the line's
// blockers borrows as far as the first above it; on the board upside down, the first below it.
func slide(piece, line, occupied uint64) uint64 {
	blockers := occupied & line
	return ((blockers - piece) ^ bits.ReverseBytes64(bits.ReverseBytes64(blockers)-bits.ReverseBytes64(piece))) & line
}

func diagonals(square int, occupied uint64) uint64 {
	piece, lines := uint64(1)<<(square&63), &shape.lines[square&63]
	return slide(piece, lines[1], occupied) | slide(piece, lines[2], occupied)
}

func straights(square int, occupied uint64) uint64 {
	along := uint64(shape.alongRank[square&7][uint8(occupied>>(square&56))]) << (square & 56)
	return along | slide(1<<(square&63), shape.lines[square&63][0], occupied)
}

// reach returns the squares that a piece other than a pawn attacks.
func reach(kind, square int, occupied uint64) uint64 {
	switch kind {
	case knight:
		return shape.knight[square]
	case bishop:
		return diagonals(square, occupied)
	case rook:
		return straights(square, occupied)
	case queen:
		return diagonals(square, occupied) | straights(square, occupied)
	default:
		return shape.king[square]
	}
}

// attackers returns the opponent's pieces that would attack a square if just some were occupied.
func (p *Position) attackers(square int, occupied uint64) uint64 {
	k := &p.kinds
	return occupied &^ p.own & (sides(1<<square)<<8&k[pawn] | shape.knight[square]&k[knight] | shape.king[square]&k[king] |
		diagonals(square, occupied)&(k[bishop]|k[queen]) | straights(square, occupied)&(k[rook]|k[queen]))
}

func (p *Position) ownKing() int { return first(p.kinds[king] & p.own) }

func (p *Position) checkers() uint64 { return p.attackers(p.ownKing(), p.occupied()) }
