package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// A line of a list is "POSITION | MOVES RESULT # comment", where any part may be missing.

func readList(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	number := 0
	return scan(r, "\r\n", func(line string) bool {
		number++
		line, _, _ = strings.Cut(" "+line, " #") // in chess, # ends a mating move
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			return true
		}
		result, err := readLine(c, line)
		if err != nil {
			err = fmt.Errorf("line %d: %w", number, err)
		}
		return found(Record{Result: result, Line: number}, err)
	})
}

func readLine(c games.Cursor, line string) (*games.Result, error) {
	c.Reset()
	position, moves, both := strings.Cut(line, "|")
	if both {
		if err := c.Load(position); err != nil {
			return nil, err
		}
		return readMoves(c, moves)
	}
	result, err := readMoves(c, line)
	if err == nil || len(c.History()) > 0 || c.Text() == "" {
		return result, err
	}
	if positionErr := c.Load(line); positionErr != nil {
		return nil, fmt.Errorf("as moves, %w; as a position, %w", err, errors.Unwrap(positionErr))
	}
	return nil, nil
}

// score is First's lead, or both sides' points.
var score = regexp.MustCompile(`^([-+]?\d+)(?:\.0+)?(?:[-:](\d+))?$`)

// readMoves takes the last word for a result if it is no move.
func readMoves(c games.Cursor, line string) (*games.Result, error) {
	line = strings.Join(strings.Fields(line), " ")
	cut := strings.LastIndexAny(line, " ,;") + 1
	if err := c.PushLine(line[:cut]); err != nil {
		return nil, err
	}
	last, before := line[cut:], len(c.History())
	if result, ok := results[last]; ok {
		return result, nil
	}
	err := c.PushLine(last)
	parts := score.FindStringSubmatch(last)
	// Where moves are numbers, only the end of the game tells a result from an illegal move.
	if err == nil || parts == nil || before == 0 || len(c.Moves()) > 0 && score.MatchString(strings.ReplaceAll(c.MoveText(c.Moves()[0]), "x", "-")) {
		return nil, err
	}
	first, _ := strconv.Atoi(parts[1])
	second, _ := strconv.Atoi(parts[2])
	return new(games.ByMargin(first - second)), nil
}

// results are written from First's side.
var results = map[string]*games.Result{
	"1-0": {Winner: games.First}, "0-1": {Winner: games.Second}, "1/2-1/2": {Winner: games.Nobody}, "1/2": {Winner: games.Nobody}, "½-½": {Winner: games.Nobody}, "*": nil,
}

func resultText(r *games.Result) string {
	if r == nil {
		return "*"
	}
	return [...]string{"1-0", "0-1", "1/2-1/2"}[r.Winner]
}

func writeList(w *bytes.Buffer, c games.Cursor, r Record) error {
	if r.Start != "" {
		w.WriteString(r.Start + " | ")
	}
	for _, m := range r.Moves {
		w.WriteString(c.MoveText(m) + " ")
		c.Push(m)
	}
	w.WriteString(resultText(r.Result) + "\n")
	return nil
}
