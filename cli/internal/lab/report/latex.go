package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of one tabular, for the page of LaTeX's class article, which is among the smallest.
const (
	cellWidth  = 16  // characters of text on a line of a cell
	blockWidth = 100 // characters of a row, which fit in the smallest type
	blockLines = 40  // of rows, which leave room for a head and a caption
)

// fitted sets a tabular in the largest type in which it fits the line. That needs no package, as scaling would.
const fitted = `{\def\spartable{%%
%s}%%
\sbox0{\spartable}%%
\ifdim\wd0>\linewidth\sbox0{\small\tabcolsep=4pt\spartable}\fi
\ifdim\wd0>\linewidth\sbox0{\footnotesize\tabcolsep=3pt\spartable}\fi
\ifdim\wd0>\linewidth\sbox0{\scriptsize\tabcolsep=2pt\spartable}\fi
\ifdim\wd0>\linewidth\sbox0{\tiny\tabcolsep=1.5pt\spartable}\fi
\noindent\usebox0}
`

// LaTeX returns the table as a tabular that fits the page, and needs the package booktabs and no other. A table
// that is too wide or too long is cut into several, each with the head and the first column.
func (t *Table) LaTeX() []byte {
	var blocks []string
	for _, columns := range t.columnBlocks() {
		for _, rows := range t.rowBlocks(columns) {
			blocks = append(blocks, fmt.Sprintf(fitted, t.tabular(columns, rows)))
		}
	}
	return []byte(strings.Join(blocks, "\\par\\medskip\n"))
}

// width returns the characters that a column takes. Its head is wrapped to the width of its cells, if its words allow.
func (t *Table) width(column int) int {
	width := 1
	for word := range strings.FieldsSeq(t.Head[column]) {
		width = max(width, min(utf8.RuneCountInString(word), cellWidth))
	}
	for _, row := range t.Rows {
		for _, line := range row[column].lines(cellWidth) {
			width = max(width, utf8.RuneCountInString(line))
		}
	}
	return width
}

// columnBlocks returns the columns of each tabular.
func (t *Table) columnBlocks() [][]int {
	blocks, used := [][]int{{0}}, t.width(0)
	for column := 1; column < len(t.Head); column++ {
		width := 1 + t.width(column) // with the gap before it
		if column > 1 && used+width > blockWidth {
			blocks = append(blocks, []int{0})
			used = t.width(0)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], column)
		used += width
	}
	return blocks
}

// rowBlocks returns the rows of each tabular that has some columns.
func (t *Table) rowBlocks(columns []int) [][][]Cell {
	blocks, used := [][][]Cell{nil}, 0
	for _, row := range t.Rows {
		height := 1
		for _, column := range columns {
			height = max(height, len(row[column].lines(cellWidth)))
		}
		if used > 0 && used+height > blockLines {
			blocks = append(blocks, nil)
			used = 0
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], row)
		used += height
	}
	return blocks
}

func (t *Table) tabular(columns []int, rows [][]Cell) string {
	var sides, head []string
	for _, column := range columns {
		side := "l"
		if t.Numeric(column) {
			side = "r"
		}
		sides = append(sides, side)
		head = append(head, Text(t.Head[column]).inLaTeX(t.width(column), side))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\\begin{tabular}{%s}\n\\toprule\n%s \\\\\n\\midrule\n", strings.Join(sides, ""), strings.Join(head, " & "))
	for _, row := range rows {
		var cells []string
		for i, column := range columns {
			cells = append(cells, row[column].inLaTeX(cellWidth, sides[i]))
		}
		text.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	return text.String() + "\\bottomrule\n\\end{tabular}"
}

func (c Cell) inLaTeX(width int, side string) string {
	if c.numbers != nil {
		return strings.ReplaceAll(escapeLaTeX(c.shown), "-", "$-$")
	}
	lines := c.lines(width)
	for i, line := range lines {
		lines[i] = escapeLaTeX(line)
	}
	if len(lines) == 1 {
		return lines[0]
	}
	return fmt.Sprintf(`\begin{tabular}[t]{@{}%s@{}}%s\end{tabular}`, side, strings.Join(lines, `\\`))
}

// lines wraps a cell of text: at a space or after a comma or slash, or where there is none within a word.
func (c Cell) lines(width int) (lines []string) {
	rest := []rune(c.shown)
	for c.numbers == nil && len(rest) > width {
		end := width
		for at := width; at > 0; at-- {
			if rest[at] == ' ' || rest[at-1] == ',' || rest[at-1] == '/' {
				end = at
				break
			}
		}
		lines = append(lines, string(rest[:end]))
		rest = []rune(strings.TrimLeft(string(rest[end:]), " "))
	}
	return append(lines, string(rest))
}

// latexEscapes are for what is a command, or another glyph in the default font. The end of a row would take a
// bracket or a star after it as its option.
var latexEscapes = map[rune]string{
	'#': `\#`, '$': `\$`, '%': `\%`, '&': `\&`, '_': `\_`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{"}`, '`': `\textasciigrave{}`, '[': `{[}`, '*': `{*}`,
}

// escapeLaTeX returns text that LaTeX prints as it is. A character that pdfLaTeX lacks is printed there as its number.
func escapeLaTeX(text string) string {
	var escaped strings.Builder
	before := ' '
	for _, r := range oneLine(text) {
		isWestern := r <= unicode.MaxASCII || 'À' <= r && r <= 'ÿ' && !strings.ContainsRune("ÐÞðþ", r)
		switch {
		case latexEscapes[r] != "":
			escaped.WriteString(latexEscapes[r])
		case r == before && (r == '-' || r == '\''): // two would be joined into a dash or a quotation mark
			escaped.WriteString("{}" + string(r))
		case isWestern:
			escaped.WriteRune(r)
		default:
			fmt.Fprintf(&escaped, `\ifdefined\Umathcode %c\else(U+%04X)\fi{}`, r, r)
		}
		before = r
	}
	return escaped.String()
}
