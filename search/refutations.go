package search

import "github.com/spar/spar/games"

// refutations are the replies that last turned out best against a side, the latest first. They
// change how long a search takes, never what it finds. Any move will do for a place not yet filled.
// The loops have a fixed length and no branch, because a processor could not predict one.
type refutations [4]games.Move

// probes is how many refutations are offered as replies to every move. More are seldom of use.
const probes = 3

// ifSame returns all ones if two moves are the same, and otherwise 0.
func ifSame(a, b games.Move) (mask games.Move) {
	if a == b {
		mask = ^mask
	}
	return mask
}

// promote puts a move first.
func (r *refutations) promote(m games.Move) {
	carried, found := m, games.Move(0)
	for i := range r {
		old := r[i]
		r[i], carried = old&found|carried&^found, old
		found |= ifSame(old, m)
	}
}

// hints returns the refutations to probe with. It forgets the last two moves of the history: a move
// that was just played can seldom be played again.
func (r *refutations) hints(history []games.Move) []games.Move {
	if n := len(history); n >= 2 {
		kept, last, before := 0, history[n-1], history[n-2]
		for i := range r {
			m := r[i]
			r[kept] = m
			kept += 1 + int(ifSame(m, last)|ifSame(m, before))
		}
	}
	return r[:probes]
}
