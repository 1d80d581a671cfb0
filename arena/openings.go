package arena

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/internal/textfile"
)

// Openings say where games begin. The zero value is the start position.
type Openings struct {
	plies int // of a random opening
	share share
	list  []opening
}

type opening struct {
	position string // "" for the start position
	moves    []games.Move
}

// share is the part of all random openings that may be drawn.
type share uint8

const (
	everything share = iota
	training
	heldOut
)

const maxOpeningsMegabytes = 64

// RandomOpenings returns openings of some random plies.
func RandomOpenings(plies int) Openings { return Openings{plies: plies} }

// ForTraining leaves out the quarter of all random openings that HeldOut keeps. An opening falls in
// the same part as its transpositions and its images under the board's symmetries.
func (o Openings) ForTraining() Openings { o.share = training; return o }

// HeldOut keeps only the random openings that ForTraining leaves out.
func (o Openings) HeldOut() Openings { o.share = heldOut; return o }

// NamesFile reports whether [LoadOpenings] takes spec for a path.
func NamesFile(spec string) bool {
	return spec != "start" && spec != "random" && !strings.HasPrefix(spec, "random:")
}

// LoadOpenings returns the openings that spec names: "start", "random:N" for N random plies, "random"
// for the game's usual number, or a file for [ReadOpenings].
func LoadOpenings(game *games.Game, spec string) (Openings, error) {
	switch {
	case spec == "start":
		return Openings{}, nil
	case spec == "random":
		return RandomOpenings(min(game.OpeningPlies(), game.MaxPlies()-1)), nil
	case !NamesFile(spec):
		plies, err := strconv.Atoi(strings.TrimPrefix(spec, "random:"))
		if err != nil || plies < 0 || plies >= game.MaxPlies() {
			return Openings{}, fmt.Errorf("openings %q: N in random:N must be from 0 to %d", spec, game.MaxPlies()-1)
		}
		_, err = RandomOpenings(plies).setUp(game.NewCursor(), 0, 0)
		return RandomOpenings(plies), err
	}
	file, err := os.Open(spec)
	if errors.Is(err, fs.ErrNotExist) {
		return Openings{}, fmt.Errorf("openings are start, random:N or a file, and there is no file %q: %w", spec, fs.ErrNotExist)
	} else if err != nil {
		return Openings{}, err
	}
	defer file.Close()
	openings, err := ReadOpenings(game, file)
	if err != nil {
		return Openings{}, fmt.Errorf("openings file %q: %w", spec, err)
	}
	return openings, nil
}

// ReadOpenings reads a list of moves or a position from each line. A # starts a comment.
func ReadOpenings(game *games.Game, r io.Reader) (Openings, error) {
	text, err := textfile.ReadAll(r, maxOpeningsMegabytes)
	if err != nil {
		return Openings{}, err
	}
	var o Openings
	c, number := game.NewCursor(), 0
	for line := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		number++
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := o.add(c, line); err != nil {
			return Openings{}, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(o.list) == 0 {
		return Openings{}, errors.New("it holds no openings")
	}
	return o, nil
}

func (o *Openings) add(c games.Cursor, line string) error {
	var next opening
	c.Reset()
	if moveErr := c.PushLine(line); moveErr != nil {
		if len(c.History()) > 0 || c.Text() == "" {
			return moveErr
		}
		if err := c.Load(line); err != nil {
			return fmt.Errorf("as moves, %w; as a position, %w", moveErr, errors.Unwrap(err))
		}
		next.position = line
	}
	if len(c.Moves()) == 0 {
		return errors.New("the game is already over")
	}
	next.moves = append(next.moves, c.History()...)
	o.list = append(o.list, next)
	return nil
}

// setUp puts the opening of a pair of games on the cursor. It returns a number that two pairs share
// only if a list has given both the same entry.
func (o Openings) setUp(c games.Cursor, seed uint64, pair int) (int32, error) {
	c.Reset()
	if len(o.list) == 0 {
		return int32(pair), o.playRandom(c, chance.New(seed, chance.Openings, uint64(pair)))
	}
	entry := shuffled(pair%len(o.list), len(o.list), chance.Derive(seed, chance.Openings))
	if position := o.list[entry].position; position != "" {
		if err := c.Load(position); err != nil {
			return 0, err
		}
	}
	for _, m := range o.list[entry].moves {
		c.Push(m)
	}
	return int32(entry), nil
}

// shuffled returns where a permutation of 0 to n-1, chosen by a seed, sends i. Lists of openings are
// often sorted, so their first few are not a fair sample. Each step is invertible on numbers of n's
// width, so walking on until one falls below n is a permutation too.
func shuffled(i, n int, seed uint64) int {
	width := bits.Len(uint(n))
	for x := uint64(i); ; {
		for round := range uint64(4) {
			key := chance.Derive(seed, round)
			x = (x*(key|1) + key>>32) & (1<<width - 1)
			x ^= x >> (width/2 + 1)
		}
		if x < uint64(n) {
			return int(x)
		}
	}
}

func (o Openings) playRandom(c games.Cursor, random *chance.Stream) error {
	const tries = 1000
	for try := range tries {
		for c.Reset(); len(c.History()) < o.plies && len(c.Moves()) > 0; {
			c.Push(c.Moves()[random.IntN(len(c.Moves()))])
		}
		// A game with only a handful of openings may have none in the wanted share.
		anyShare := o.share == everything || o.plies == 0 || try >= tries/10
		if len(c.Moves()) > 0 && (anyShare || shareOf(c) == o.share) {
			return nil
		}
	}
	return fmt.Errorf("random openings of %d plies end the game: use shorter ones", o.plies)
}

func shareOf(c games.Cursor) share {
	game, view := c.Game(), c.Here().At(0)
	var sum uint64 // over all symmetries, so the same for each image
	for _, images := range game.Symmetries() {
		var hash uint64
		for w := range game.Words() {
			perPlane := game.Bit(1, 0) / 64
			for word := view.Word(w); word != 0; word &= word - 1 {
				cell := w%perPlane*64 + bits.TrailingZeros64(word)
				hash += mix(mix(1, uint64(game.Bit(w/perPlane, images[cell]))), 0)
			}
		}
		sum += mix(hash, 0)
	}
	if chance.Derive(cmp.Or(sum, digest(c)), 0)%4 == 0 {
		return heldOut
	}
	return training
}
