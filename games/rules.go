package games

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spar/spar/internal/base/random"
)

// Rules returns a fingerprint that tells the game from another of the same name. It depends on the moves, the planes and
// the winners, and not on features, notation, draws or the order of moves. It is "" for a game that comes with
// Spar, whose name says enough.
func (g *Game) Rules() string { return g.rules() }

// comesWithSpar reports whether a position's type is from one of the folders below this package.
func comesWithSpar[P any]() bool {
	return strings.HasPrefix(reflect.TypeFor[P]().PkgPath(), reflect.TypeFor[Game]().PkgPath()+"/")
}

// fingerprint hashes some random games. Agent files store it, so it must never change.
func (g *Game) fingerprint() string {
	const (
		played  = 16  // enough to meet a rule that only some games come to
		longest = 400 // plies, within which most games have a winner
	)
	c, rng := g.WithoutDraws().NewCursor(), random.New(0)
	var hash uint64
	for range played {
		c.Reset()
		for len(c.Moves()) > 0 && len(c.History()) < longest {
			hash = random.Derive(hash, uint64(c.Turn()), uint64(len(c.Moves())))
			for w := range g.Words() {
				hash = random.Mix(hash, c.Here().At(0).Word(w))
			}
			moves := slices.Sorted(slices.Values(c.Moves()))
			c.Push(moves[rng.IntN(len(moves))])
		}
		if len(c.Moves()) == 0 {
			hash = random.Mix(hash, uint64(c.Result().Winner))
		}
	}
	return fmt.Sprintf("%016x", hash)
}
