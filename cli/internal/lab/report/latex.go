package report

import (
	"fmt"
	"strings"
	"unicode"
)

// LaTeX returns the table as a tabular, which needs the package booktabs and no other.
func (t *Table) LaTeX() []byte {
	var columns, body strings.Builder
	for column := range t.Head {
		if t.Numeric(column) {
			columns.WriteByte('r')
		} else {
			columns.WriteByte('l')
		}
	}
	body.WriteString(rowInLaTeX(t.head()))
	body.WriteString("\\midrule\n")
	for _, row := range t.Rows {
		body.WriteString(rowInLaTeX(row))
	}
	return fmt.Appendf(nil, "\\begin{tabular}{%s}\n\\toprule\n%s\\bottomrule\n\\end{tabular}\n", &columns, &body)
}

func rowInLaTeX(row []Cell) string {
	texts := make([]string, len(row))
	for i, cell := range row {
		texts[i] = escapeLaTeX(cell.shown)
		if cell.numbers != nil {
			texts[i] = strings.ReplaceAll(texts[i], "-", "$-$")
		}
	}
	return strings.Join(texts, " & ") + " \\\\\n"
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
