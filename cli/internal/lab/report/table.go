package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/spar/spar/arena"
)

// Table is rows of cells below a head.
type Table struct {
	Head    []string
	Rows    [][]Cell
	Details bool // it is folded on a page, and left out in a terminal
	Wide    bool // it is left out in a terminal
	// Links, if it has any, are those of each row. Only a page shows them.
	Links [][]Link
}

// Link leads to an address, from the page's own.
type Link struct{ Text, URL string }

// NewTable returns a table with no rows.
func NewTable(head ...string) *Table { return &Table{Head: head} }

// Add adds a row with a cell for each column.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Cell is text, a number, or an estimate with its interval. The zero Cell is blank.
type Cell struct {
	shown   string
	numbers []float64
}

// String returns the cell as people see it.
func (c Cell) String() string { return c.shown }

// Text returns a cell of text.
func Text(text string) Cell { return Cell{shown: oneLine(text)} }

// Count returns a cell of a whole number, with commas between its thousands.
func Count[T int | uint64](n T) Cell {
	return Cell{shown: message.NewPrinter(language.English).Sprint(n), numbers: []float64{float64(n)}}
}

// Counted writes a number of things, such as "1 link" or "1,200 links".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%s %ss", Count(n), noun)
}

// Huge is [Count] for a number that only text can hold exactly.
func Huge(n *big.Int) Cell {
	text := n.String()
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return Cell{shown: text, numbers: []float64{}}
}

// Finite returns nil, which JSON writes as null, for a number that JSON cannot hold.
func Finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}

// Number returns a cell of a number, shown with a verb such as "%.2f". NaN is blank.
func Number(verb string, x float64) Cell {
	if math.IsNaN(x) {
		return Cell{}
	}
	return Cell{shown: format(verb, x), numbers: []float64{x}}
}

// format writes a number with a verb. One that rounds to zero has no minus sign.
func format(verb string, x float64) string {
	if zero := fmt.Sprintf(verb, 0.0); fmt.Sprintf(verb, math.Abs(x)) == zero {
		return zero
	}
	return fmt.Sprintf(verb, x)
}

// Range returns a cell of an estimate, which takes three columns in CSV.
func Range(verb string, e arena.Estimate) Cell {
	if math.IsNaN(e.Low) {
		return Number(verb, e.Value)
	}
	shown := fmt.Sprintf("%s (%s to %s)", format(verb, e.Value), format(verb, e.Low), format(verb, e.High))
	return Cell{shown: shown, numbers: []float64{e.Value, e.Low, e.High}}
}

// Percent returns an estimate of a share in hundredths.
func Percent(e arena.Estimate) arena.Estimate {
	return arena.Estimate{Value: 100 * e.Value, Low: 100 * e.Low, High: 100 * e.High}
}

// oneLine replaces what would break a row, an XML document or a terminal.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// fields returns the most numbers that a cell of a column has.
func (t *Table) fields(column int) (most int) {
	for _, row := range t.Rows {
		most = max(most, len(row[column].numbers))
	}
	return most
}

// Numeric reports whether a column holds numbers.
func (t *Table) Numeric(column int) bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[column].numbers != nil })
}

// Describe writes the table with tabs between its columns.
func (t *Table) Describe(w io.Writer) {
	for _, row := range append([][]Cell{t.head()}, t.Rows...) {
		shown := make([]string, len(row))
		for i, cell := range row {
			shown[i] = cell.shown
		}
		fmt.Fprintln(w, strings.Join(shown, "\t"))
	}
}

func (t *Table) head() (cells []Cell) {
	for _, name := range t.Head {
		cells = append(cells, Text(name))
	}
	return cells
}

// CSV returns the table for a spreadsheet.
func (t *Table) CSV() []byte {
	suffixes := []string{"", "_low", "_high"}
	records := make([][]string, 1+len(t.Rows))
	for column, name := range t.Head {
		for field := range max(t.fields(column), 1) {
			records[0] = append(records[0], inert(oneLine(name)+suffixes[field]))
			for i, row := range t.Rows {
				records[1+i] = append(records[1+i], row[column].field(field))
			}
		}
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(records) // to memory
	return text.Bytes()
}

// field returns one of the CSV fields that a cell takes.
func (c Cell) field(i int) string {
	switch {
	case i < len(c.numbers):
		return plain(c.numbers[i])
	case i == 0:
		return inert(c.shown)
	}
	return ""
}

func plain(x float64) string {
	if x == math.Trunc(x) {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}

// inert puts an apostrophe before text that a spreadsheet would take for a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
