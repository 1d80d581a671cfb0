package learn

import (
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
)

// pairing is a match whose agent A has yet to be chosen.
type pairing struct {
	match    arena.Match
	opponent int // B's place among the task's Opponents
}

// ShareEqually gives each opponent the same share of the games, however often it is named.
func (t *Task) ShareEqually() {
	slices.Sort(t.turns)
	t.turns = slices.Compact(t.turns)
}

// KeepMoves makes the games of [Task.Play] keep their transcripts.
func (t *Task) KeepMoves() { t.keepsMoves = true }

// schedule shares out some games among the opponents and the openings, with a match for each that meet.
func (t *Task) schedule(seed uint64, round, games int) (pairings []pairing) {
	for i, count := range t.shareOut(round, games) {
		if count == 0 {
			continue
		}
		opponent, opening := i/len(t.openings), i%len(t.openings)
		match := arena.Match{
			B:        t.Opponents[opponent],
			Openings: t.openings[opening],
			Seed:     random.Derive(seed, uint64(round), uint64(i)),
			Games:    count,
			Record:   t.keepsMoves,
		}
		if count%2 == 1 { // an odd game's colour is drawn by lot
			match.From = int(match.Seed % 2)
		}
		for match.B.Spec == Peers && match.Games > 2 { // each pair gets a match, and so an opponent, of its own
			pair := match
			pair.Games = 2
			pairings = append(pairings, pairing{match: pair, opponent: opponent})
			match.From += 2
			match.Games -= 2
		}
		pairings = append(pairings, pairing{match: match, opponent: opponent})
	}
	return pairings
}

// shareOut returns the games against each opponent on each kind of opening, opponent by opponent.
// It gives them out a pair at a time. Each round goes on where the one before left off, so that even
// rounds of one pair meet them all.
func (t *Task) shareOut(round, games int) []int {
	counts := make([]int, len(t.Opponents)*len(t.openings))
	pairs := (games + 1) / 2
	for pair := range pairs {
		soFar := round*pairs + pair
		lap, turn := soFar/len(t.turns), soFar%len(t.turns)
		opening := (lap + turn) % len(t.openings) // so that an opponent has the next kind in each lap
		counts[t.turns[turn]*len(t.openings)+opening] += min(2, games-2*pair)
	}
	return counts
}

// opponentIn returns the agent B of a pairing, given the step's players and the run's leading one.
func (t *Task) opponentIn(p pairing, players []*agents.Agent, self *agents.Agent) (*agents.Agent, error) {
	if !IsOwn(p.match.B.Spec) {
		return p.match.B, nil
	}
	if p.match.B.Spec == Peers {
		return players[random.Derive(p.match.Seed, uint64(p.match.From))%uint64(len(players))], nil
	}
	if p.match.B.Spec == Self || len(t.Hall) == 0 {
		return self, nil
	}
	lot := p.match.Seed >> 1 // the lowest bit draws the colour
	famous, err := agents.FromModel(t.Game, Fame, t.Hall[lot%uint64(len(t.Hall))])
	if err == nil {
		famous.Options = self.Options
	}
	return famous, err
}
