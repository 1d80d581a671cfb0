package gametest

import (
	"context"
	"slices"

	"github.com/spar/spar/games"
)

// shorten looks for fewer moves that break the same rule, and leaves the fewest in hand. It tries every short
// line, and if none does, takes moves out of the one that it has.
func (k *checker) shorten(ctx context.Context, broken brokenRule) error {
	best, texts := slices.Clone(k.c.History()[:len(k.line)]), k.line
	breaks := func(line []games.Move) bool {
		if len(line) >= len(best) || ctx.Err() != nil || k.c.Replay(games.Transcript{Moves: line}) != nil {
			return false
		}
		k.follow(line)
		err := guarded(func() error { return broken.rule(k.c) })
		if err != nil {
			best, texts, broken.error = line, k.line, err
		}
		return err != nil
	}
	// Rules that panic elsewhere end a search early, and leave the best so far.
	var isShortest bool
	_ = guarded(func() error {
		isShortest = slices.ContainsFunc(k.shortestLines(len(best)-1), breaks)
		return nil
	})
	for improved := !isShortest; improved; {
		improved = false
		_ = guarded(func() error {
			improved = dropsSome(best, breaks)
			return nil
		})
	}
	k.line = texts
	return broken.error
}

// dropsSome offers the line without each run of its moves, the longest first, and then without each pair, until one is taken.
func dropsSome(line []games.Move, take func([]games.Move) bool) bool {
	const longestForPairs = 100 // moves, whose pairs take about a second
	for length := len(line) / 2; length > 0; length /= 2 {
		for first := 0; first+length <= len(line); first += max(length/2, 1) {
			if take(slices.Concat(line[:first], line[first+length:])) {
				return true
			}
		}
	}
	for second := 1; second < len(line) && len(line) <= longestForPairs; second++ {
		for first := range second {
			if take(slices.Concat(line[:first], line[first+1:second], line[second+1:])) {
				return true
			}
		}
	}
	return false
}

// shortestLines returns a line to each of the first few thousand positions within some plies, the shorter first.
func (k *checker) shortestLines(plies int) [][]games.Move {
	const enough = 6000 // all of tic-tac-toe
	lines, reached := [][]games.Move{{}}, map[uint64]bool{}
	for i := 0; i < len(lines) && len(lines) < enough && len(lines[i]) < plies; i++ {
		k.follow(lines[i])
		for _, m := range k.c.Moves() {
			k.c.Push(m)
			if _, lock := k.c.Hash(); !reached[lock] {
				reached[lock] = true
				lines = append(lines, slices.Clone(k.c.History()))
			}
			k.c.Pop()
		}
	}
	return lines
}
