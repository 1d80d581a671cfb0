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

// readCSV reads a table whose headings name its columns, one of which has the moves. The others become tags.
func readCSV(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	rows, headings, err := openTable(bufio.NewReader(&plainLines{Reader: r}))
	if err != nil {
		return err
	}
	column := slices.IndexFunc(headings, namesMoves)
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

func namesMoves(heading string) bool { return movesHeading.MatchString(strings.TrimSpace(heading)) }

// openTable finds the row of headings, below any title, and returns a reader of the rows after it.
func openTable(text *bufio.Reader) (rows *csv.Reader, headings []string, err error) {
	const mostAbove = 40 // lines, which is twenty rows where each ends in both CR and LF
	first := ""
	for range mostAbove {
		line, err := text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, nil, err
		}
		first = cmp.Or(first, strings.TrimSpace(line))
		comma := ','
		if i := strings.IndexAny(line, ",;\t"); i >= 0 { // a spreadsheet's separator depends on its language
			comma = rune(line[i])
		}
		if headings, _ = lenientRows(strings.NewReader(line), comma).Read(); slices.ContainsFunc(headings, namesMoves) {
			return lenientRows(text, comma), headings, nil
		}
	}
	return nil, nil, fmt.Errorf("a row at its top must name a column moves or transcript, but it begins %.80q", first)
}

func lenientRows(r io.Reader, comma rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = comma, -1, true
	return rows
}

func readRow(c games.Cursor, headings, row []string, column int) (Record, error) {
	if len(row) != len(headings) {
		return Record{}, fmt.Errorf("it has %d columns, and the headings %d", len(row), len(headings))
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

// plainLines turns each CR into LF, and fails at a line that is longer than a game may be.
type plainLines struct {
	io.Reader
	length int
}

func (l *plainLines) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	l.length += n
	if i := bytes.LastIndexByte(p[:n], '\n'); i >= 0 {
		l.length = n - i
	}
	if l.length > maxGameBytes {
		return 0, errLong
	}
	return n, err
}
