package tablebase

import (
	"math"

	"github.com/spar/spar/games"
)

// The shortest win may need more of the clock than is left, while a longer one resets it in time, as by an early
// move of a pawn. So a decided position has a list of wins, each longer than the one before but easier on the clock.

// win says that the winner can force the end within Plies, if at least Clock plies are left on the clock.
type win struct {
	Plies, Clock int32
	Shorter      uint32 // the win before it in the list, or 0
}

// never is the Clock of a win that no clock allows.
const never = math.MaxInt32

// judge is Probe under the limits on the clock and on the length of the game. They can only put off a win, or
// make a draw of it.
func (t *Table) judge(v games.View) (outcome, plies int, found bool) {
	outcome, plies, found = t.Probe(v)
	if plies == 0 {
		return outcome, plies, found
	}
	onClock, inGame := v.PliesLeft()
	if t.clockLimit > 0 && onClock <= t.clockLimit {
		plies = never
		for w := t.Wins[t.Longest[t.index(v)]]; int(w.Clock) <= onClock; w = t.Wins[w.Shorter] {
			plies = int(w.Plies)
		}
	}
	if plies > inGame {
		return 0, 0, true
	}
	return outcome, plies, true
}

// racer lists the wins. In its round for each number of plies, it finds the positions that need less of the clock
// to end within those than within one fewer.
type racer struct {
	*builder
	defences      []link   // the moves of each lost position
	defenceStarts []uint32 // where they begin
	places        map[win]uint32
}

// offer is a win that a round has found for a position.
type offer struct {
	position uint32
	clock    int32
}

// race fills Wins and Longest, in a game that has a clock.
func (b *builder) race() error {
	if b.clockLimit == 0 {
		return nil
	}
	b.Wins, b.Longest = []win{{Clock: never}}, make([]uint32, len(b.Values))
	r := racer{builder: b, places: map[win]uint32{}}
	r.listDefences()
	var offers []offer
	for _, position := range b.queue {
		if _, plies := b.Values[position].result(); plies == 1 {
			offers = append(offers, offer{position: position, clock: 1})
		}
	}
	for plies := int32(1); len(offers) > 0 && b.ctx.Err() == nil; plies++ {
		improved := r.accept(offers, plies)
		offers = offers[:0]
		for _, child := range improved {
			offers = r.offerToParents(offers, child)
		}
	}
	return b.ctx.Err()
}

// listDefences turns round the links from lost positions.
func (r *racer) listDefences() {
	each := func(visit func(parent uint32, move link)) {
		for child := range uint32(len(r.Values)) {
			for _, move := range r.parentsOf(child) {
				if parent := move.index(); r.Values[parent] < 0 {
					visit(parent, move.to(child))
				}
			}
		}
	}
	starts := make([]uint32, len(r.Values)+1)
	each(func(parent uint32, _ link) { starts[parent]++ })
	for i := range r.Values {
		starts[i+1] += starts[i]
	}
	r.defenceStarts, r.defences = starts, make([]link, starts[len(r.Values)])
	each(func(parent uint32, move link) {
		starts[parent]--
		r.defences[starts[parent]] = move
	})
}

// accept adds the best offer for each position to its list, and returns those positions.
func (r *racer) accept(offers []offer, plies int32) (improved []uint32) {
	for _, o := range offers {
		shorter := r.Longest[o.position]
		switch last := r.Wins[shorter]; {
		case o.clock >= last.Clock:
			continue
		case last.Plies == plies:
			shorter = last.Shorter
		default:
			improved = append(improved, o.position)
		}
		w := win{Plies: plies, Clock: o.clock, Shorter: shorter}
		place, known := r.places[w]
		if !known {
			place = uint32(len(r.Wins))
			r.places[w], r.Wins = place, append(r.Wins, w)
		}
		r.Longest[o.position] = place
	}
	return improved
}

// offerToParents passes on a child's latest win. The winner needs the clock for any one move, and the loser must
// be beaten after every move.
func (r *racer) offerToParents(offers []offer, child uint32) []offer {
	for _, move := range r.parentsOf(child) {
		parent, clock := move.index(), r.needs(move.to(child))
		known := r.Wins[r.Longest[parent]].Clock
		moverWins := (r.Values[child] > 0) == (move&again != 0)
		if clock >= known || !moverWins && r.Values[parent] > 0 {
			continue
		}
		if !moverWins {
			for _, defence := range r.defences[r.defenceStarts[parent]:r.defenceStarts[parent+1]] {
				clock = max(clock, r.needs(defence))
			}
		}
		if clock < known {
			offers = append(offers, offer{position: parent, clock: clock})
		}
	}
	return offers
}

// needs returns the plies that must be left on the clock before a move, for the wins that are known after it.
func (r *racer) needs(move link) int32 {
	after := r.Wins[r.Longest[move.index()]].Clock
	switch {
	case after != never && move&resets != 0:
		return 1
	case int(after) >= r.clockLimit:
		return never
	default:
		return after + 1
	}
}
