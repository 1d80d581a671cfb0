package chess

import (
	"math/bits"

	"github.com/spar/spar/games"
)

// All but the last three are leads: the mover's count less the opponent's.
var features = []games.Feature{
	{Name: "material", Scale: 2}, // in pawns: 1, 3, 3, 5 and 9
	{Name: "pawns", Scale: 4},
	{Name: "mobility", Scale: 20},      // squares that pieces other than pawns attack and friends do not hold
	{Name: "centre", Scale: 4},         // of the four middle squares, those attacked and those held
	{Name: "development", Scale: 4},    // knights and bishops off their first rank
	{Name: "doubled-pawns", Scale: 2},  // with a friend behind them on their file
	{Name: "isolated-pawns", Scale: 3}, // with no friend on a neighbouring file
	{Name: "passed-pawns", Scale: 3},   // with no enemy pawn ahead on their file or the next
	{Name: "pawn-advance", Scale: 12},  // ranks that the pawns have gained
	{Name: "king-shield", Scale: 3},    // pawns on the six squares in front of the king
	{Name: "king-danger", Scale: 4},    // attacked squares around the king
	{Name: "king-centre", Scale: 4},    // files and ranks between the king and the nearest corner
	{Name: "threat", Scale: 4},         // the worth of the best piece that the mover attacks and nothing defends
	{Name: "in-check", Scale: 1},
	{Name: "king-distance", Scale: 6}, // between the kings, in king's moves; negative if the mover is behind
}

const centre = 0x0000001818000000

// outlook is the half of the features that one side has, as it sees the board.
type outlook struct {
	attacks uint64
	counts  [10]int // from mobility to king-centre
}

func fill(s uint64) (above uint64) {
	s |= s << 8
	s |= s << 16
	return (s | s<<32) << 8
}

func (p *Position) outlook() (o outlook) {
	count := bits.OnesCount64
	occupied, pawns, home := p.occupied(), p.kinds[pawn]&p.own, p.ownKing()
	o.attacks = sides(pawns) << 8
	mobility := 0
	for kind := knight; kind <= king; kind++ {
		for set := p.kinds[kind] & p.own; set != 0; set &= set - 1 {
			squares := reach(kind, first(set), occupied)
			o.attacks, mobility = o.attacks|squares, mobility+count(squares&^p.own)
		}
	}
	files := (fill(pawns) >> 56) * fileA
	guarded := bits.ReverseBytes64(fill(bits.ReverseBytes64(p.kinds[pawn] &^ p.own)))
	const ranksOf1, ranksOf2, ranksOf4 = 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000
	front := (sides(1<<home) | 1<<home) << 8
	o.counts = [10]int{
		mobility,
		count(o.attacks&centre) + count(p.own&centre),
		count((p.kinds[knight] | p.kinds[bishop]) & p.own &^ rank1),
		count(pawns & fill(pawns)),
		count(pawns &^ sides(files)),
		count(pawns &^ (guarded | sides(guarded))),
		count(pawns>>8&ranksOf1) + 2*count(pawns>>8&ranksOf2) + 4*count(pawns>>8&ranksOf4),
		count(pawns & (front | front<<8)),
		-count(o.attacks & shape.king[first(p.kinds[king]&^p.own)]), // the other king's danger, so its sign is turned
		min(home%8, 7-home%8) + min(home/8, 7-home/8),
	}
	return o
}

func measure(p Position, dst []float32) {
	other := p
	other.swapSides()
	mine, theirs, material := p.outlook(), other.outlook(), p.material()
	dst[0], dst[1] = float32(material), float32(2*bits.OnesCount64(p.kinds[pawn]&p.own)-bits.OnesCount64(p.kinds[pawn]))
	for i := range mine.counts {
		dst[2+i] = float32(mine.counts[i] - theirs.counts[i])
	}
	attacked, threat := bits.ReverseBytes64(theirs.attacks), 0
	for kind, set := range p.kinds[:king] {
		if set&^p.own&mine.attacks&^attacked != 0 {
			threat = worth[kind]
		}
	}
	home, away := p.ownKing(), first(p.kinds[king]&^p.own)
	files, ranks := home%8-away%8, home/8-away/8
	distance := max(files, -files, ranks, -ranks) * min(max(material, -1), 1)
	dst[12], dst[13], dst[14] = float32(threat), float32(attacked>>home&1), float32(distance)
}
