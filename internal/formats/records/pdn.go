package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// american is PDN's GameType for American checkers.
const american = "21"

var (
	spacedMove = regexp.MustCompile(`(\d) *([-xX]) +(\d)|(\d) +([-xX])(\d)`)
	pdnMove    = regexp.MustCompile(`^\d+([-xX:]\d+)+`) // some files run a remark into the move
	lettered   = regexp.MustCompile(`(?i)^[a-j]\d+[-x:][a-j]\d|[:,][WB]?K?[ac-j]\d`)
	digits     = regexp.MustCompile(`\d+`)

	errVariant = errors.New("it is another variant than American checkers")
)

func readPDN(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	ends := maps.Clone(results)
	ends["2-0"], ends["0-2"], ends["1-1"], ends["0-0"] = ends["1-0"], ends["0-1"], ends["1/2-1/2"], nil
	ours, foreign := false, false
	tidy := func(line string) string { return spacedMove.ReplaceAllString(line, "$1$2$3$4$5$6") }
	return readTagged(r, ends, tidy, func(t tagged) bool {
		err := t.variant()
		if foreign = foreign || err != nil && !t.has("gametype"); err == nil && foreign && !ours && t.has("fen") && !t.has("gametype") {
			err = fmt.Errorf("%w, as the games before it are", errVariant) // though its few pieces would fit our board
		}
		if err != nil {
			return found(Record{}, err)
		}
		if t.has("fen") {
			t.set("fen", crowned(t.tags["fen"]))
		}
		record, err := t.begin(c)
		if record.Result = ends[t.tags["result"]]; err == nil {
			err = playPDN(c, t.words)
		}
		ours = ours || err == nil
		return found(record, err)
	})
}

var arrived = map[byte]*regexp.Regexp{'W': regexp.MustCompile(`(^W|,)([1-4])\b`), 'B': regexp.MustCompile(`(^B|,)(29|3[0-2])\b`)}

// crowned makes kings of men on their last row, as some books of problems leave to the reader.
func crowned(fen string) string {
	lists := strings.Split(fen, ":")
	for i, list := range lists {
		if men := arrived[(list + " ")[0]]; men != nil && !strings.Contains(list, "-") {
			lists[i] = men.ReplaceAllString(list, "${1}K$2")
		}
	}
	return strings.Join(lists, ":")
}

// variant finds signs of another kind of draughts.
func (t tagged) variant() error {
	if kind, _, _ := strings.Cut(t.tags["gametype"], ","); kind == american {
		return nil
	} else if kind != "" {
		return fmt.Errorf("%w: its GameType is %.10s, not %s", errVariant, kind, american)
	}
	for i, word := range append([]string{t.tags["fen"]}, t.words...) {
		if i <= 1 && lettered.MatchString(word) {
			return fmt.Errorf("%w: its squares have letters, as in %.20q", errVariant, word)
		}
		if i > 0 {
			word = pdnMove.FindString(word)
		}
		for _, square := range squares(word) {
			if square > 32 {
				return fmt.Errorf("%w: %.30q has square %d, so its board is larger", errVariant, word, square)
			} else if i == 1 && square > 20 && t.tags["fen"] == "" {
				return fmt.Errorf("%w: White moves first, with %s", errVariant, word)
			}
		}
	}
	return nil
}

func squares(text string) (numbers []int) {
	for _, number := range digits.FindAllString(text, -1) {
		square, _ := strconv.Atoi(number)
		numbers = append(numbers, square)
	}
	return numbers
}

// reading is one way to take the words since a doubtful jump.
type reading struct {
	position string // after the last move
	last     games.Move
	before   *reading // nil at the doubt, where there is no last move
}

// playPDN follows every reading of a jump that is given only by its ends, until just one is left.
func playPDN(c games.Cursor, words []string) error {
	const mostReadings = 64
	var readings []*reading // none while there is no doubt
	var spare games.Cursor
	var doubt string
	for ply, word := range words {
		word = cmp.Or(pdnMove.FindString(word), word)
		if readings == nil {
			err := play(c, word)
			if err == nil {
				continue
			}
			if len(meanings(c, word)) == 0 {
				return err
			}
			readings, doubt = []*reading{{position: c.Text()}}, fmt.Sprintf("ply %d: %q", ply+1, word)
		}
		if spare == nil {
			spare = c.Game().NewCursor()
		}
		next, err := readOn(spare, readings, word)
		switch {
		case err != nil:
			return err
		case len(next) == 0:
			return cmp.Or(readings[0].play(c), play(c, word))
		case len(next) == 1:
			readings = nil
			if err := next[0].play(c); err != nil {
				return err
			}
		default:
			readings = next
		}
		if len(readings) > mostReadings {
			break
		}
	}
	if readings != nil {
		return fmt.Errorf("%s is ambiguous: several jumps have these ends, and the later moves fit more than one", doubt)
	}
	return nil
}

// readOn adds a word to each reading that it fits. Two ways round a circle end in one position, and are one reading.
func readOn(spare games.Cursor, readings []*reading, word string) (next []*reading, err error) {
	for _, r := range readings {
		if err := spare.Load(r.position); err != nil {
			return nil, err
		}
		for _, m := range meanings(spare, word) {
			spare.Push(m)
			longer := &reading{position: spare.Text(), last: m, before: r}
			spare.Pop()
			next = slices.DeleteFunc(next, func(other *reading) bool { return other.position == longer.position })
			next = append(next, longer)
		}
	}
	return next, nil
}

// play plays a reading's moves on a cursor that is at the doubt.
func (r *reading) play(c games.Cursor) error {
	if r.before == nil {
		return nil
	}
	if err := r.before.play(c); err != nil {
		return err
	}
	return play(c, c.MoveText(r.last))
}

// meanings returns the moves that a word may stand for.
func meanings(c games.Cursor, word string) (moves []games.Move) {
	if m, err := c.ParseMove(word); err == nil {
		return []games.Move{m}
	}
	given := squares(pdnMove.FindString(word))
	for _, m := range c.Moves() {
		path := squares(c.MoveText(m))
		offPath := func(square int) bool { return !slices.Contains(path, square) }
		if len(given) > 1 && path[0] == given[0] && path[len(path)-1] == given[len(given)-1] && !slices.ContainsFunc(given, offPath) {
			moves = append(moves, m)
		}
	}
	return moves
}

func writePDN(w *bytes.Buffer, c games.Cursor, r Record) error {
	writeTagged(w, c, r, [][2]string{{"GameType", american}}, 1, c.MoveText)
	return nil
}
