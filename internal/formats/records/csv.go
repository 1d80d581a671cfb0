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

// beginsAsList reports whether the first line that is no comment is a game. A list may have commas between its moves.
func beginsAsList(game *games.Game, head []byte) bool {
	for line := range strings.FieldsFuncSeq(string(head), func(r rune) bool { return r == '\r' || r == '\n' }) {
		if line, _ = cutComment(line); strings.Trim(line, ",;\t") != "" {
			_, err := readLine(game.NewCursor(), line)
			return err == nil
		}
	}
	return false
}

func hasHeadings(head []byte) bool {
	_, _, err := openTable(bytes.NewReader(head))
	return err == nil
}

var (
	movesHeading    = regexp.MustCompile(`(?i)^(game[ _-]?)?(moves?|move[ _-]?(list|sequence)|transcript|record|line)$`)
	notationHeading = regexp.MustCompile(`(?i)^((pgn|pdn|san|uci|opening)[ _-]?moves|pgn|pdn|san|uci|move[ _-]?text)$`)
	positionHeading = regexp.MustCompile(`(?i)^(fen|epd|position)$`)
	filler          = strings.NewReplacer(" ", "", "_", "", "-", "", "player", "", "name", "")
)

// columns are those of a table. It has moves, or positions, or both; -1 stands for none.
type columns struct {
	headings        []string
	moves, position int
}

func findColumns(headings []string) (c columns, ok bool) {
	find := func(heading *regexp.Regexp) int {
		return slices.IndexFunc(headings, func(text string) bool { return heading.MatchString(strings.Trim(text, "# ")) })
	}
	c = columns{headings: headings, moves: find(movesHeading), position: find(positionHeading)}
	if c.moves < 0 {
		c.moves = find(notationHeading)
	}
	return c, c.moves >= 0 || c.position >= 0
}

// readCSV reads a table whose headings name its columns. Those with neither moves nor positions become tags.
func readCSV(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	rows, columns, err := openTable(r)
	if err != nil {
		return err
	}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		isBlank := strings.TrimSpace(strings.Join(row, "")) == ""
		isComment := strings.HasPrefix(row[0], "#") && (len(row) != len(columns.headings) || columns.moves == 0)
		if !isBlank && !isComment && !found(columns.read(c, row)) {
			return nil
		}
	}
}

// openTable finds the row of headings, below any title and comments, and returns a reader of the rows after it.
// A row that begins with # may be either. It has the headings only if the next row that is no comment does not.
func openTable(r io.Reader) (*csv.Reader, columns, error) {
	const mostAbove = 20 // rows that are no comments
	text := bufio.NewReader(&plainLines{Reader: r})
	var commented columns
	var first string
	var separator rune
	for above, more := 0, true; above < mostAbove && more; {
		line, err := text.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, columns{}, err
		}
		more = err == nil
		first = cmp.Or(first, strings.TrimSpace(line))
		named, comma := readHeadings(line)
		switch isComment := strings.HasPrefix(line, "#"); {
		case comma != 0 && !isComment:
			return lenientRows(text, comma), named, nil
		case comma != 0:
			commented, separator = named, comma
		case isComment && !isNumbered.MatchString(line) || strings.TrimSpace(line) == "":
		case separator != 0:
			return lenientRows(io.MultiReader(strings.NewReader(line), text), separator), commented, nil
		default:
			above++
		}
	}
	return nil, columns{}, fmt.Errorf("a row at its top must name a column moves, transcript, pgn or fen, but it begins %.80q", first)
}

// isNumbered is a row that begins with # and is no comment.
var isNumbered = regexp.MustCompile(`^#\d`)

// readHeadings returns the columns that a line names with the separator between them, or else 0.
func readHeadings(line string) (columns, rune) {
	for _, comma := range "\t;," { // a spreadsheet's depends on its language
		headings, _ := lenientRows(strings.NewReader(line), comma).Read() // a line that is no row has none
		if named, ok := findColumns(headings); ok {
			return named, comma
		}
	}
	return columns{}, 0
}

func lenientRows(r io.Reader, comma rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = comma, -1, true
	return rows
}

func (cols columns) read(c games.Cursor, row []string) (Record, error) {
	if len(row) != len(cols.headings) {
		return Record{}, fmt.Errorf("it has %d columns, and the headings %d", len(row), len(cols.headings))
	}
	var t tagged
	var position, moves string
	for i, heading := range cols.headings {
		switch name := filler.Replace(strings.ToLower(heading)); {
		case i == cols.moves:
			moves = row[i]
		case i == cols.position:
			position = strings.TrimSpace(row[i])
		case tagName.MatchString(name):
			t.set(name, row[i])
		}
	}
	ending, resigned, err := playRow(c, position, moves)
	if err != nil && position != "" && strings.TrimSpace(moves) != "" {
		// Tables of openings give the position that the moves lead to, and tables of problems the one that they begin from.
		var fromStart error
		if ending, resigned, fromStart = playRow(c, "", moves); fromStart == nil {
			err = nil
		}
	}
	record := t.record(c.Game())
	written, _ := pointsResult(t.tag("Result"))
	record.Result = resigned.result(c, cmp.Or(ending, written))
	return record, err
}

func playRow(c games.Cursor, position, moves string) (*games.Result, resignation, error) {
	if err := c.Replay(games.Transcript{Start: position}); err != nil {
		return nil, resignation{}, err
	}
	ending, resigned, err := readToEnd(c, moves)
	if err == nil && position == "" && len(c.History()) == 0 && c.Transcript().Start == "" {
		err = errors.New("it has no moves")
	}
	return ending, resigned, err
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
