package arena

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Openings say where games begin. The zero value is the start position.
type Openings struct {
	plies int // of a random opening
	share share
	list  *[]games.Transcript

	warning string
}

// Warning says which lines of a file were left out, and why. It is "" if none were.
func (o Openings) Warning() string { return o.warning }

// share is the part of all random openings that may be drawn.
type share uint8

const (
	everything share = iota
	training
	heldOut
)

// RandomOpenings returns openings of some random plies.
func RandomOpenings(plies int) Openings { return Openings{plies: plies} }

// ForTraining leaves out the quarter of all random openings that HeldOut keeps. An opening falls in
// the same part as its transpositions and its images under the board's symmetries.
func (o Openings) ForTraining() Openings { o.share = training; return o }

// HeldOut keeps only the random openings that ForTraining leaves out.
func (o Openings) HeldOut() Openings { o.share = heldOut; return o }

// sentOpenings are [Openings] as data.
type sentOpenings struct {
	Plies int
	Share share
	List  *[]games.Transcript
}

// MarshalBinary returns the openings by content, for another machine.
func (o Openings) MarshalBinary() ([]byte, error) {
	return json.Marshal(sentOpenings{Plies: o.plies, Share: o.share, List: o.list})
}

// UnmarshalBinary reads what MarshalBinary wrote. Moves are checked when they are played.
func (o *Openings) UnmarshalBinary(data []byte) error {
	var sent sentOpenings
	if err := json.Unmarshal(data, &sent); err != nil {
		return err
	}
	if sent.List != nil && len(*sent.List) == 0 {
		return errors.New("the list of openings is empty")
	}
	*o = Openings{plies: sent.Plies, share: sent.Share, list: sent.List}
	return nil
}

// setUp puts the opening of a pair of games on the cursor. It returns a number that two pairs share
// only if a list has given both the same entry.
func (o Openings) setUp(c games.Cursor, seed uint64, pair int) (int32, error) {
	c.Reset()
	if o.list == nil {
		return int32(pair), o.playRandom(c, random.New(seed, random.Openings, uint64(pair)))
	}
	list := *o.list
	entry := shuffled(pair%len(list), len(list), random.Derive(seed, random.Openings))
	if len(list) == 1 { // like the start position, it is all that the match is about
		return int32(pair), c.Replay(list[0])
	}
	return int32(entry), c.Replay(list[entry])
}

// shuffled returns where a permutation of 0 to n-1, chosen by a seed, sends i. Lists of openings are
// often sorted, so their first few are not a fair sample. Each step is invertible on numbers of n's
// width, so walking on until one falls below n is a permutation too.
func shuffled(i, n int, seed uint64) int {
	width := bits.Len(uint(n))
	for x := uint64(i); ; {
		for round := range uint64(4) {
			key := random.Derive(seed, round)
			x = (x*(key|1) + key>>32) & (1<<width - 1)
			x ^= x >> (width/2 + 1)
		}
		if x < uint64(n) {
			return int(x)
		}
	}
}

func (o Openings) playRandom(c games.Cursor, rng *random.Stream) error {
	const tries = 1000
	for try := range tries {
		for c.Reset(); len(c.History()) < o.plies && len(c.Moves()) > 0; {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
		// A game with only a handful of openings may have none in the wanted share.
		anyShare := o.share == everything || o.plies == 0 || try >= tries/10
		if len(c.Moves()) > 0 && (anyShare || shareOf(c) == o.share) {
			return nil
		}
	}
	return fmt.Errorf("random openings of %d plies end the game: use shorter ones", o.plies)
}

// PassesUnseen reports whether the game on a cursor stands at one of the unseen openings.
func PassesUnseen(c games.Cursor) bool {
	return len(c.History()) == c.Game().OpeningPlies() && c.Transcript().Start == "" && shareOf(c) == heldOut
}

// BeginsUnseen reports whether a legal game passes through one of the unseen openings. It moves the cursor.
func BeginsUnseen(c games.Cursor, game games.Transcript) bool {
	game.Moves = game.Moves[:min(len(game.Moves), c.Game().OpeningPlies())]
	return c.Replay(game) == nil && PassesUnseen(c)
}

// AreUnseen reports whether the openings keep to the unseen ones.
func (o Openings) AreUnseen() bool { return o.share == heldOut }

// SetUp puts the opening of one of the match's games on the cursor.
func (m Match) SetUp(c games.Cursor, n int) error {
	_, err := m.Openings.setUp(c, m.Seed, n/2)
	return err
}

func shareOf(c games.Cursor) share {
	if random.Derive(games.SymmetricDigest(c), 0)%4 == 0 {
		return heldOut
	}
	return training
}
