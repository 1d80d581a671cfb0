package records

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// beginsWithMoves reports whether a file that is named as a table is a list, with commas between its moves.
func beginsWithMoves(game *games.Game, head []byte) bool {
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return PushMoves(game.NewCursor(), string(line)) == nil
}

var (
	movesHeading = regexp.MustCompile(`(?i)^(game[ _-]?)?(moves?|move[ _-]?(list|sequence)|transcript|record|line)$`)
	filler       = strings.NewReplacer(" ", "", "_", "", "-", "", "player", "", "name", "")
)

// readCSV reads a table whose first row names its columns, one of which has the moves. The others become tags.
func readCSV(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	text := bufio.NewReader(r)
	head, _ := text.Peek(text.Size()) // an error comes again when it is read
	head, _, _ = bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	rows := csv.NewReader(&lineLimit{Reader: text})
	rows.FieldsPerRecord, rows.LazyQuotes = -1, true
	if i := bytes.IndexAny(head, ",;\t"); i >= 0 { // a spreadsheet's separator depends on its language
		rows.Comma = rune(head[i])
	}
	headings, err := rows.Read()
	if err != nil {
		return err
	}
	column := slices.IndexFunc(headings, func(heading string) bool { return movesHeading.MatchString(strings.TrimSpace(heading)) })
	if column < 0 {
		return fmt.Errorf("its first row must name a column moves or transcript, but is %.80q", head)
	}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if strings.TrimSpace(strings.Join(row, "")) != "" && !found(readRow(c, headings, row, column)) {
			return nil
		}
	}
}

func readRow(c games.Cursor, headings, row []string, column int) (Record, error) {
	if len(row) != len(headings) {
		return Record{}, fmt.Errorf("it has %d columns, and the first row %d", len(row), len(headings))
	}
	var t tagged
	for i, heading := range headings {
		if name := filler.Replace(strings.ToLower(heading)); i != column && tagName.MatchString(name) {
			t.set(name, row[i])
		}
	}
	record := t.record(c.Game())
	c.Reset()
	ending, err := readMoves(c, row[column])
	if err == nil && len(c.History()) == 0 {
		err = errors.New("it has no moves")
	}
	record.Result, _ = usualResult(t.tag("Result"))
	record.Result = cmp.Or(ending, record.Result)
	return record, err
}

// lineLimit fails at a line that is longer than a game may be.
type lineLimit struct {
	io.Reader
	length int
}

func (l *lineLimit) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.length += n
	if i := bytes.LastIndexByte(p[:n], '\n'); i >= 0 {
		l.length = n - i
	}
	if l.length > maxGameBytes {
		return 0, errLong
	}
	return n, err
}
