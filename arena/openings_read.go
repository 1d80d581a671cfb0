package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/formats/records"
)

const maxOpenings = 1_000_000

// LoadOpenings returns the openings that spec names: "start", "random:N" for N random plies, "random"
// for the game's usual number, "unseen" for those of them that training never draws, or a file.
//
// A file is a list with moves or a position on each line, or game records. Of a game that has a result
// it takes the first 8 plies, unless all of the file's are short or ",plies=N" follows its name. After a file or random plies, ",unseen"
// keeps the openings that random training never draws. An opening that uses up the game's limit of plies
// is an error.
func LoadOpenings(ctx context.Context, game *games.Game, spec string) (Openings, error) {
	switch {
	case names.IsOpeningsFile(spec):
		return loadFile(ctx, game, spec, everything)
	case spec == "start":
		return Openings{}, nil
	case spec == names.Unseen:
		return loadRandom(game, "random,"+names.Unseen)
	}
	return loadRandom(game, spec)
}

func loadRandom(game *games.Game, spec string) (Openings, error) {
	name, option, hasOption := strings.Cut(spec, ",")
	openings := RandomOpenings(game.OpeningPlies())
	if name != "random" {
		number, isRandom := strings.CutPrefix(name, "random:")
		if !isRandom {
			return Openings{}, fmt.Errorf("openings %q: %s takes no options, but random:N and a file do", spec, name)
		}
		plies, err := strconv.Atoi(number)
		if err != nil || plies < 0 {
			return Openings{}, fmt.Errorf("openings %q: N in random:N must be from 0 to %d", spec, game.MaxPlies()-1)
		}
		openings = RandomOpenings(plies)
	}
	if hasOption {
		if strings.TrimSpace(option) != names.Unseen {
			return Openings{}, fmt.Errorf("openings %q: the only option of random openings is unseen", spec)
		}
		if openings.plies == 0 {
			return Openings{}, fmt.Errorf("openings %q: the start position is never unseen: raise N in random:N", spec)
		}
		openings = openings.HeldOut()
	}
	if err := checkLimit(game, openings.plies); err != nil {
		return Openings{}, err
	}
	_, err := openings.setUp(game.NewCursor(), 0, 0)
	return openings, err
}

// LoadTrainingOpenings is [LoadOpenings] for a learner, which is measured on the unseen openings. Random
// openings never draw those, and a file's are left out if holdOut is set.
func LoadTrainingOpenings(ctx context.Context, game *games.Game, spec string, holdOut bool) (openings Openings, err error) {
	if holdOut && names.IsOpeningsFile(spec) {
		openings, err = loadFile(ctx, game, spec, training)
	} else {
		openings, err = LoadOpenings(ctx, game, spec)
	}
	if err != nil {
		return Openings{}, err
	}
	if openings.share == heldOut {
		return Openings{}, fmt.Errorf("openings %q are kept for measuring, and training would spoil them: train on random", spec)
	}
	if game.OpeningPlies() >= game.MaxPlies() {
		return Openings{}, fmt.Errorf("a run is measured on openings of %d plies, which use up the limit of %d: raise max-plies",
			game.OpeningPlies(), game.MaxPlies())
	}
	return openings.ForTraining(), nil
}

// checkLimit refuses an opening that leaves the agents no move.
func checkLimit(game *games.Game, plies int) error {
	if plies < game.MaxPlies() {
		return nil
	}
	return fmt.Errorf("an opening of %d plies uses up the limit of %d: raise max-plies, or use shorter openings",
		plies, game.MaxPlies())
}

// selection is what to take from a file of openings.
type selection struct {
	plies int // where to cut every game, unless it is 0
	share share
}

// longestBookLine is the plies up to which unfinished games are the lines of a book, whatever results they are given.
const longestBookLine = 32

// cut returns the moves of a record that are its opening.
func (s selection) cut(record records.Record, isBook bool) []games.Move {
	const usualPlies = 8 // as in the XOT list
	plies := len(record.Moves)
	if s.plies > 0 {
		plies = min(plies, s.plies)
	} else if record.Result != nil && !isBook {
		plies = min(plies, usualPlies)
	}
	return slices.Clone(record.Moves[:plies])
}

var errNoOpenings = errors.New("it holds no openings")

// read returns a file's games, each cut to its opening and with its place as its Line. With none, the error says why.
func (s selection) read(reader *records.Reader) (all []records.Record, rejections []error, err error) {
	why, isBook, number := errNoOpenings, true, 0
	for record, err := range reader.All() {
		number++
		rejection, rejected := errors.AsType[*records.Rejection](err)
		switch {
		case rejected && reader.Format == records.List: // a slip in a list is worth mending
			return nil, nil, errors.New(rejection.Reason)
		case rejected:
			why = fmt.Errorf("game %d: %s", rejection.Game, rejection.Reason)
			rejections = append(rejections, why)
			continue
		case err != nil:
			return nil, nil, errors.Unwrap(err)
		case len(all) == maxOpenings:
			return nil, nil, fmt.Errorf("it is past the limit of %d openings", maxOpenings)
		}
		isBook = isBook && (record.Result == nil || !record.Finished && len(record.Moves) <= longestBookLine)
		record.Moves = s.cut(record, isBook)
		all = append(all, records.Record{Transcript: record.Transcript, Result: record.Result, Line: cmp.Or(record.Line, number)})
	}
	for i := range all {
		all[i].Moves = s.cut(all[i], isBook)
	}
	if len(all) == 0 {
		return nil, nil, why
	}
	return all, rejections, nil
}

func parseSelection(options string, usual share) (s selection, ok bool) {
	s.share = usual
	for key, value := range names.Options(options) {
		plies, err := strconv.Atoi(value)
		switch {
		case key == names.Unseen && value == "":
			s.share = heldOut
		case key == "plies" && err == nil && plies >= 0:
			s.plies = plies
		default:
			return s, false
		}
	}
	return s, true
}

// loadFile takes a share of a file's openings, unless its options ask for the unseen ones.
func loadFile(ctx context.Context, game *games.Game, spec string, usual share) (Openings, error) {
	path, options := names.SplitOpenings(spec)
	wanted, ok := parseSelection(options, usual)
	if !ok {
		return Openings{}, fmt.Errorf("openings %q: the only options are plies=N and unseen", spec)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Openings{}, fmt.Errorf("openings are unseen, start, random:N or a file, and there is no file %q: %w",
			path, fs.ErrNotExist)
	} else if err != nil {
		return Openings{}, err
	}
	defer file.Close()
	stop := context.AfterFunc(ctx, func() { _ = file.Close() }) // which ends the reading
	defer stop()
	openings, err := readOpenings(game, path, file, wanted)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Openings{}, fmt.Errorf("openings file %q: %w", path, err)
	}
	if openings.warning != "" {
		openings.warning = fmt.Sprintf("openings file %q: %s", path, openings.warning)
	}
	return openings, nil
}

// readOpenings keeps each opening once, and leaves out those that end the game, which [Openings.Warning] names.
func readOpenings(game *games.Game, name string, r io.Reader, wanted selection) (o Openings, err error) {
	reader, err := records.NewReader(game, name, r)
	if err != nil {
		return o, err
	}
	var list []games.Transcript
	var finished []int                                 // the lines of a list, or else the numbers of the games
	c := game.WithMaxPlies(games.PlyLimit).NewCursor() // to tell the end of a game from the limit
	all, rejections, err := wanted.read(reader)
	if err != nil {
		return o, err
	}
	seen, why := map[string]bool{}, errNoOpenings
	unseen := 0
	for _, record := range all {
		key := fmt.Sprint(record.Transcript)
		switch {
		case c.Replay(record.Transcript) != nil || len(c.Moves()) == 0:
			finished = append(finished, record.Line)
			why = errors.New("the game is already over after each of its openings")
		case wanted.share == heldOut && shareOf(c) != heldOut:
			why = errors.New("training may draw each of its openings: use a longer list, or leave out unseen")
		case wanted.share == training && (endsUnseen(c) || BeginsUnseen(c, record.Transcript)):
			unseen++
			why = errors.New("each of its openings is unseen, and kept for measuring: to train on them, set hold-out=false")
		case !seen[key]:
			if err := checkLimit(game, len(record.Moves)); err != nil {
				return o, fmt.Errorf("%s %d: %w", entryName(reader.Format), record.Line, err)
			}
			seen[key] = true
			list = append(list, record.Transcript)
		}
	}
	if len(list) == 0 {
		return o, why
	}
	var warnings []string
	if len(rejections) > 0 {
		warnings = append(warnings, fmt.Sprintf("left out %d that cannot be read, such as %v", len(rejections), rejections[0]))
	}
	if len(finished) > 0 {
		warnings = append(warnings, finishedWarning(entryName(reader.Format), finished))
	}
	if unseen > 0 {
		warnings = append(warnings, fmt.Sprintf("left out %d of %d as unseen; hold-out=false trains on them too", unseen, len(all)))
	}
	return Openings{list: &list, share: wanted.share, warning: strings.Join(warnings, "; ")}, nil
}

// endsUnseen reports whether the opening on a cursor is of the unseen share, which the start position never is.
func endsUnseen(c games.Cursor) bool {
	isStart := len(c.History()) == 0 && c.Transcript().Start == ""
	return !isStart && shareOf(c) == heldOut
}

// entryName returns the word by which a reader finds an opening in a file.
func entryName(format *records.Format) string {
	if format == records.List {
		return "line"
	}
	return "game"
}

// finishedWarning says that some entries of a file end the game.
func finishedWarning(entry string, places []int) string {
	const mostNamed = 20 // about a line of text
	if len(places) == 1 {
		return fmt.Sprintf("%s %d ends the game, and is left out", entry, places[0])
	}
	var words []string
	for _, place := range places[:min(len(places), mostNamed)] {
		words = append(words, strconv.Itoa(place))
	}
	if len(places) > mostNamed {
		words = append(words, fmt.Sprintf("%d more", len(places)-mostNamed))
	}
	last := len(words) - 1
	return fmt.Sprintf("%ss %s and %s end the game, and are left out", entry, strings.Join(words[:last], ", "), words[last])
}
