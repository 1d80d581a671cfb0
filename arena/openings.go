package arena

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/internal/names"
	"github.com/spar/spar/internal/records"
	"github.com/spar/spar/internal/shape"
)

// Openings say where games begin. The zero value is the start position.
type Openings struct {
	plies int // of a random opening
	share share
	list  *[]games.Transcript
}

// share is the part of all random openings that may be drawn.
type share uint8

const (
	everything share = iota
	training
	heldOut
)

const maxOpenings = 1_000_000

// RandomOpenings returns openings of some random plies.
func RandomOpenings(plies int) Openings { return Openings{plies: plies} }

// ForTraining leaves out the quarter of all random openings that HeldOut keeps. An opening falls in
// the same part as its transpositions and its images under the board's symmetries.
func (o Openings) ForTraining() Openings { o.share = training; return o }

// HeldOut keeps only the random openings that ForTraining leaves out.
func (o Openings) HeldOut() Openings { o.share = heldOut; return o }

// LoadOpenings returns the openings that spec names: "start", "random:N" for N random plies, "random"
// for the game's usual number, or a file for [ReadOpenings]. After a file, ",plies=N" cuts every game there.
func LoadOpenings(game *games.Game, spec string) (Openings, error) {
	switch {
	case spec == "start":
		return Openings{}, nil
	case spec == "random":
		return RandomOpenings(min(game.OpeningPlies(), game.MaxPlies()-1)), nil
	case !names.IsOpeningsFile(spec):
		plies, err := strconv.Atoi(strings.TrimPrefix(spec, "random:"))
		if err != nil || plies < 0 || plies >= game.MaxPlies() {
			return Openings{}, fmt.Errorf("openings %q: N in random:N must be from 0 to %d", spec, game.MaxPlies()-1)
		}
		_, err = RandomOpenings(plies).setUp(game.NewCursor(), 0, 0)
		return RandomOpenings(plies), err
	}
	path, options := names.Split(spec)
	plies, err := strconv.Atoi(strings.TrimPrefix(cmp.Or(options, "0"), ",plies="))
	if err != nil || plies < 0 {
		return Openings{}, fmt.Errorf("openings %q: the only option is plies=N", spec)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Openings{}, fmt.Errorf("openings are start, random:N or a file, and there is no file %q: %w", path, fs.ErrNotExist)
	} else if err != nil {
		return Openings{}, err
	}
	defer file.Close()
	openings, err := readOpenings(game, path, file, plies)
	if err != nil {
		return Openings{}, fmt.Errorf("openings file %q: %w", path, err)
	}
	return openings, nil
}

// ReadOpenings reads a list with moves or a position on each line, or records in the game's usual
// format. Of a game that has a result it takes the first 8 plies. It keeps each opening once.
func ReadOpenings(game *games.Game, r io.Reader) (Openings, error) {
	return readOpenings(game, "", r, 0)
}

// readOpenings cuts every game after some plies, unless those are 0.
func readOpenings(game *games.Game, name string, r io.Reader, plies int) (o Openings, err error) {
	const usualPlies = 8
	reader, err := records.NewReader(game, name, r)
	if err != nil {
		return o, err
	}
	var list []games.Transcript
	c, seen, why := game.NewCursor(), map[string]bool{}, errors.New("it holds no openings")
	for record, err := range reader.All() {
		rejection, rejected := errors.AsType[*records.Rejection](err)
		switch {
		case rejected && reader.Format == records.List: // a slip in a list is worth mending
			return o, errors.New(rejection.Reason)
		case rejected:
			why = fmt.Errorf("game %d: %s", rejection.Game, rejection.Reason)
			continue
		case err != nil:
			return o, errors.Unwrap(err)
		case len(list) == maxOpenings:
			return o, fmt.Errorf("it is past the limit of %d openings", maxOpenings)
		case plies > 0 || record.Result != nil:
			record.Moves = slices.Clone(record.Moves[:min(len(record.Moves), cmp.Or(plies, usualPlies))])
		}
		if key := fmt.Sprint(record.Transcript); c.Replay(record.Transcript) != nil || len(c.Moves()) == 0 {
			why = errors.New("the game is already over after each of its openings")
		} else if !seen[key] {
			seen[key], list = true, append(list, record.Transcript)
		}
	}
	if len(list) == 0 {
		return o, why
	}
	return Openings{list: &list}, nil
}

// sentOpenings are [Openings] as data.
type sentOpenings struct {
	Plies int
	Share share
	List  *[]games.Transcript
}

// MarshalBinary returns the openings by content, for another machine.
func (o Openings) MarshalBinary() ([]byte, error) {
	return json.Marshal(sentOpenings{o.plies, o.share, o.list})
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
	*o = Openings{sent.Plies, sent.Share, sent.List}
	return nil
}

// setUp puts the opening of a pair of games on the cursor. It returns a number that two pairs share
// only if a list has given both the same entry.
func (o Openings) setUp(c games.Cursor, seed uint64, pair int) (int32, error) {
	c.Reset()
	if o.list == nil {
		return int32(pair), o.playRandom(c, chance.New(seed, chance.Openings, uint64(pair)))
	}
	list := *o.list
	entry := shuffled(pair%len(list), len(list), chance.Derive(seed, chance.Openings))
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
	if chance.Derive(shape.Of(c), 0)%4 == 0 {
		return heldOut
	}
	return training
}
