package gametest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// lookalikes looks for two positions that play differently, though an evaluator sees the same in both. It takes only
// positions that games reach, since a field that merely repeats what the board shows would differ in made-up ones.
type lookalikes struct {
	listed int                 // moves, of the positions that it has noted
	lines  [][]games.Move      // of the games so far
	seen   map[uint64]sighting // the first position of each look
	// Pairs with equal looks and unequal positions. Most of the doubtful ones, which have equally many moves, differ only in a clock.
	sure, doubtful [][2]sighting
}

// sighting is a position one move off the line of a game.
type sighting struct {
	lock       uint64
	move       games.Move
	game       int32
	ply, moves int16
}

// add notes the positions after each move from a cursor's. Those are many times as many as the games pass through.
func (l *lookalikes) add(c games.Cursor) {
	const mostListed = 4_000_000 // a few tenths of a second
	if l.listed > mostListed {
		return
	}
	ply := len(c.History())
	for _, m := range c.Moves() {
		c.Push(m)
		if look, lock := c.Hash(); l.keeps(look) && len(c.Moves()) > 0 {
			l.listed += len(c.Moves())
			look = random.Mix(look, uint64(c.Turn())) // the hash alone may take a turn for a piece
			l.note(look, sighting{lock: lock, move: m, game: int32(len(l.lines)), ply: int16(ply), moves: int16(len(c.Moves()))})
		}
		c.Pop()
	}
}

// keeps saves memory in a large game. Two positions with one look are kept or dropped together.
func (l *lookalikes) keeps(look uint64) bool {
	const few, oneIn = 10_000, 4
	return len(l.seen) < few || look%oneIn == 0
}

func (l *lookalikes) note(look uint64, here sighting) {
	first, isKnown := l.seen[look]
	switch {
	case !isKnown:
		l.seen[look] = here
	case first.moves != here.moves:
		l.sure = append(l.sure, [2]sighting{first, here})
	case first.lock != here.lock:
		l.doubtful = append(l.doubtful, [2]sighting{first, here})
	}
}

// blindSpot is some fields that an evaluator cannot see, with the shortest example.
type blindSpot struct {
	differences []games.Difference
	lines       [2][]games.Move
	examples    int
}

func (b blindSpot) fields() (names []string) {
	for _, d := range b.differences {
		names = append(names, d.Field)
	}
	return names
}

func (b blindSpot) plies() int { return len(b.lines[0]) + len(b.lines[1]) }

// includes reports whether it has all the fields of another.
func (b blindSpot) includes(other blindSpot) bool {
	return !slices.ContainsFunc(other.fields(), func(field string) bool { return !slices.Contains(b.fields(), field) })
}

// examples returns the pairs that look the same in every way, and that do play differently.
func (l *lookalikes) examples(game *games.Game, rng *random.Stream) (found []blindSpot) {
	const mostTried = 1000 // of each kind, which take a few hundredths of a second
	drawless := game.WithoutDraws()
	cursors := [2]games.Cursor{drawless.NewCursor(), drawless.NewCursor()}
	for _, pair := range slices.Concat(l.sure[:min(len(l.sure), mostTried)], l.doubtful[:min(len(l.doubtful), mostTried)]) {
		var example blindSpot
		for i, s := range pair {
			example.lines[i] = append(slices.Clone(l.lines[s.game][:s.ply]), s.move)
			cursors[i].Reset()
			for _, m := range example.lines[i] {
				cursors[i].Push(m)
			}
		}
		example.differences = games.Differences(cursors[0], cursors[1])
		if reflect.DeepEqual(look(cursors[0]), look(cursors[1])) && playDifferently(cursors[0], cursors[1], rng) {
			found = append(found, example)
		}
	}
	return found
}

// playDifferently reports whether two games part in each of a few random lines. What matters in only some, such as the
// right to castle, an evaluator can do without.
func playDifferently(a, b games.Cursor, rng *random.Stream) bool {
	const (
		lines = 4
		plies = 20 // beyond which a search would not meet the difference either
	)
	for range lines {
		if !part(a, b, plies, rng) {
			return false
		}
	}
	return true
}

// part plays the same random moves in two games, to see if their moves or results come to differ. It then takes them back.
func part(a, b games.Cursor, plies int, rng *random.Stream) bool {
	if plies == 0 || max(len(a.History()), len(b.History())) >= a.Game().MaxPlies() {
		return false
	}
	sorted := func(c games.Cursor) []games.Move { return slices.Sorted(slices.Values(c.Moves())) }
	if a.Turn() != b.Turn() || a.Result() != b.Result() || !slices.Equal(sorted(a), sorted(b)) {
		return true
	}
	if len(a.Moves()) == 0 {
		return false
	}
	m := a.Moves()[rng.IntN(len(a.Moves()))]
	a.Push(m)
	defer a.Pop()
	b.Push(m)
	defer b.Pop()
	return part(a, b, plies-1, rng)
}

// warnings blames the fewest fields that explain each example.
func (l *lookalikes) warnings(k *checker) (warnings []string) {
	const fewestExamples = 3 // since one or two may come from a rare corner of the rules
	examples := l.examples(k.game, k.rng)
	slices.SortStableFunc(examples, func(a, b blindSpot) int {
		return cmp.Or(len(a.differences)-len(b.differences), a.plies()-b.plies())
	})
	var spots []blindSpot
	for _, example := range examples {
		i := slices.IndexFunc(spots, example.includes)
		if i < 0 {
			i = len(spots)
			spots = append(spots, example)
		}
		spots[i].examples++
	}
	for _, spot := range spots {
		if spot.examples >= fewestExamples {
			warnings = append(warnings, spot.describe(k))
		}
	}
	return warnings
}

func (b blindSpot) describe(k *checker) string {
	var places [2]string
	for i, line := range b.lines {
		var values []string
		for _, d := range b.differences {
			values = append(values, d.Values[i])
		}
		k.follow(line)
		places[i] = fmt.Sprintf("%s after %s", strings.Join(values, " and "), strings.Join(k.line, " "))
	}
	unseen := cmp.Or(strings.Join(b.fields(), " with "), "the whole position")
	return fmt.Sprintf("an evaluator cannot see %s: two positions that differ only in it look the same, but play differently. "+
		"Show it in a feature or a plane. It is %s, and %s", unseen, places[0], places[1])
}
