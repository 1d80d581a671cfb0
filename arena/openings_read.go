package arena

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/names"
	"github.com/spar/spar/internal/records"
)

const maxOpenings = 1_000_000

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
