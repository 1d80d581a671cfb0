package search

import "github.com/spar/spar/games"

// refutations are the replies that last turned out best against a side, the latest first. They
// change how long a search takes, never what it finds.
type refutations struct {
	moves [6]games.Move
	count int
}

// probes is how many refutations are tried on every move. More cost more than they save.
const probes = 3

// promote puts a move first.
func (r *refutations) promote(m games.Move) {
	carried := m
	for i := range r.count {
		if r.moves[i], carried = carried, r.moves[i]; carried == m {
			return
		}
	}
	if r.count < len(r.moves) {
		r.moves[r.count] = carried
		r.count++
	}
}

// hints returns the refutations to probe with. It forgets the last two moves of the history: a move
// that was just played can seldom be played again.
func (r *refutations) hints(history []games.Move) []games.Move {
	if n := len(history); n >= 2 {
		kept := 0
		for _, m := range r.moves[:r.count] {
			if r.moves[kept] = m; m != history[n-1] && m != history[n-2] {
				kept++
			}
		}
		r.count = kept
	}
	return r.moves[:min(r.count, probes)]
}
