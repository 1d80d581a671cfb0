package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// A line of a list is "POSITION | MOVES RESULT # comment", where any part may be missing. The comment may
// hold tags, and a name may stand before or after the moves.

func readList(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	number := 0
	return scan(r, "\r\n", func(line string) bool {
		number++
		line, comment := cutComment(line)
		if line == "" {
			return true
		}
		record, err := readLine(c, line)
		if err != nil {
			return found(Record{}, fmt.Errorf("line %d: %w", number, err))
		}
		t := tagged{tags: record.Tags}
		for parts := escapedTag.FindStringSubmatch(comment); parts != nil; parts = escapedTag.FindStringSubmatch(comment) {
			t.set(parts[1], unescape.Replace(parts[2]))
			comment = strings.TrimSpace(comment[len(parts[0]):])
		}
		named := t.record(c.Game())
		named.Result, named.Line = record.Result, number
		return found(named, nil)
	})
}

var quoted = regexp.MustCompile(`"[^"]*"`)

// unquoted blanks what stands in quotes, and keeps the place of all else.
func unquoted(line string) string {
	if !strings.Contains(line, `"`) {
		return line
	}
	return quoted.ReplaceAllStringFunc(line, func(text string) string { return strings.Repeat(`"`, len(text)) })
}

// cutComment cuts at a # or % that begins a word, since in chess # ends a mating move.
func cutComment(line string) (text, comment string) {
	bare := unquoted(line)
	for i := range len(bare) {
		if (bare[i] == '#' || bare[i] == '%') && (i == 0 || bare[i-1] == ' ' || bare[i-1] == '\t') {
			return strings.TrimSpace(line[:i]), strings.TrimSpace(line[i+1:])
		}
	}
	return strings.TrimSpace(line), ""
}

// PushMoves plays the moves of a line of a list, which may end in a result and a comment.
func PushMoves(c games.Cursor, line string) error {
	line, _ = cutComment(line)
	_, err := readMoves(c, line)
	return err
}

func readLine(c games.Cursor, line string) (Record, error) {
	record, err := readUnnamed(c, line)
	if err == nil {
		return record, nil
	}
	furthest := len(c.History()) // the reading that gets furthest has the fault to report
	for _, reading := range namedReadings(line) {
		c.Reset()
		result, fault := readMoves(c, reading.moves)
		plies := len(c.History())
		if fault == nil && plies > 0 {
			return Record{Result: result, Tags: []Tag{{"Opening", reading.name}}}, nil
		}
		if plies > furthest {
			furthest, err = plies, fault
		}
	}
	return Record{}, err
}

func readUnnamed(c games.Cursor, line string) (r Record, err error) {
	c.Reset()
	if bar := strings.IndexByte(unquoted(line), '|'); bar >= 0 {
		if r, err = readPosition(c, line[:bar]); err != nil {
			return r, err
		}
		result, err := readMoves(c, line[bar+1:])
		r.Result = cmp.Or(result, r.Result)
		return r, err
	}
	r.Result, err = readMoves(c, line)
	if err == nil || len(c.History()) > 0 || c.Text() == "" {
		return r, err
	}
	r, positionErr := readPosition(c, line)
	if positionErr != nil {
		return r, fmt.Errorf("as moves, %w; as a position, %w", err, errors.Unwrap(positionErr))
	}
	return r, nil
}

var (
	// label is how data sets give the result of a position's game: as EPD's c9 "1-0", as [0.5], or last on the line.
	label     = regexp.MustCompile(`\s(?:\w+\s+)?"(1-0|0-1|1/2-1/2)"|\s\[(1-0|0-1|1/2-1/2|1\.0|0\.0|0\.5)\]|[\s;](1-0|0-1|1/2-1/2)\s*;?\s*$`)
	points    = map[string]string{"1.0": "1-0", "0.0": "0-1", "0.5": "1/2-1/2"}
	operation = regexp.MustCompile(`\b([a-z]\w*)\s+"([^"]*)"\s*;|\b(bm|am)\s+([^;"]*);`)
)

// readPosition loads a position, and returns what its line says of it.
func readPosition(c games.Cursor, text string) (r Record, err error) {
	if parts := label.FindStringSubmatch(text); parts != nil {
		word := parts[1] + parts[2] + parts[3]
		r.Result, _ = usualResult(cmp.Or(points[word], word))
		if start := strings.Fields(parts[0])[0]; strings.Trim(start, "0123456789") == "" { // the number of the move, and no opcode
			parts[0] = `"` + word + `"`
		}
		text = strings.Replace(text, parts[0], " ", 1)
	}
	for _, parts := range operation.FindAllStringSubmatch(text, -1) {
		r.Tags = append(r.Tags, Tag{parts[1] + parts[3], parts[2] + parts[4]})
	}
	return r, c.Load(text)
}

// readMoves plays a line of moves, which may end in a resignation and then in a result.
func readMoves(c games.Cursor, line string) (*games.Result, error) {
	written, resigned, err := readToEnd(c, line)
	return resigned.result(c, written), err
}

// readToEnd takes the last word for a result if it is no move.
func readToEnd(c games.Cursor, line string) (*games.Result, resignation, error) {
	line, resigned := cutResignation(c.Game(), strings.Join(strings.Fields(line), " "))
	if resigned.isGiven {
		return nil, resigned, pushLine(c, line)
	}
	cut := strings.LastIndexAny(line, " ,;") + 1
	moves, resigned := cutResignation(c.Game(), line[:cut])
	if err := pushLine(c, moves); err != nil {
		return nil, resigned, err
	}
	last, before := line[cut:], len(c.History())
	if result, isResult := usualResult(last); isResult {
		return result, resigned, nil
	}
	err := afterResignation(c, last)
	if !resigned.isGiven {
		err = pushLine(c, last)
	}
	// Where moves are numbers, only the end of the game tells a result from an illegal move.
	if result, isResult := scoredResult(last); err != nil && isResult && before > 0 && !hasNumbersAsMoves(c) {
		return result, resigned, nil
	}
	return nil, resigned, err
}

// namedReading is one way to cut a line into a name and some moves.
type namedReading struct{ name, moves string }

var (
	gap      = regexp.MustCompile(`\s*[:=,;|]\s*|\s+-\s+|\s+`)
	nameWord = regexp.MustCompile(`(^|[^\pL\pN])\pL{3,}($|[^\pL\pN])`)
	moveLike = regexp.MustCompile(`(?i)[a-z]\d|\d[-x]\d|\bpass\b|O-O`)
	ecoCode  = regexp.MustCompile(`\b[A-E]\d\d\b`)
)

// namedReadings returns the cuts that leave a name, those with the most moves first. So that a mistyped move
// is never taken for a name, that must hold a word, and nothing like a move unless a tab, a colon or = sets it apart.
func namedReadings(line string) (readings []namedReading) {
	const longest = 1000 // characters, since each cut is played through
	if len(line) > longest {
		return nil
	}
	for _, at := range gap.FindAllStringIndex(line, -1) {
		left, right := line[:at[0]], line[at[1]:]
		isApart := strings.ContainsAny(line[at[0]:at[1]], "\t:=")
		for _, reading := range []namedReading{{name: left, moves: right}, {name: right, moves: left}} {
			if nameWord.MatchString(reading.name) && (isApart || !moveLike.MatchString(ecoCode.ReplaceAllString(reading.name, ""))) {
				readings = append(readings, reading)
			}
		}
	}
	slices.SortStableFunc(readings, func(a, b namedReading) int { return len(b.moves) - len(a.moves) })
	return readings
}

// writeList gives the players and tags too, in a game whose usual format is the list. It marks a forfeit in any.
func writeList(w *bytes.Buffer, c games.Cursor, r Record) error {
	if r.Start != "" {
		w.WriteString(r.Start + " | ")
	}
	for _, m := range r.Moves {
		w.WriteString(c.MoveText(m) + " ")
		c.Push(m)
	}
	w.WriteString(usualResults.text(r.Result))
	isFormality := func(t Tag) bool { return t.Value == "?" || t.Name == "Variant" } // which only PGN asks for
	tags := slices.DeleteFunc(slices.Clone(r.Tags), isFormality)
	if r.Players != [2]string{} {
		sides := sideTags(c.Game())
		tags = append([]Tag{{sides[0], r.Players[0]}, {sides[1], r.Players[1]}}, tags...)
	}
	if hasTaggedFormat(c.Game()) || c.Game().HasFormat(games.GGF) {
		tags = slices.DeleteFunc(tags, func(t Tag) bool { return !r.Forfeited() || !strings.EqualFold(t.Name, terminationTag) })
	}
	if len(tags) > 0 {
		w.WriteString(" #")
		for _, tag := range tags {
			fmt.Fprint(w, " ", tag)
		}
	}
	w.WriteString("\n")
	return nil
}
