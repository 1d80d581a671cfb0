package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

// typeset returns what pdfLaTeX says of an article with some text.
func typeset(t *testing.T, text string) string {
	_, err := exec.LookPath("pdflatex")
	must.Have(t, "pdflatex", err)
	dir := t.TempDir()
	document := `\documentclass{article}\usepackage{booktabs}\begin{document}` + "\n" + text + `\end{document}`
	must.Do(os.WriteFile(filepath.Join(dir, "table.tex"), []byte(document), 0o666))
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex")
	latex.Dir = dir
	said, err := latex.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return string(said)
}

func TestAWideAndLongTableFitsThePage(t *testing.T) {
	const rows, columns = 60, 20
	table := NewTable(append([]string{"entrant"}, slices.Repeat([]string{"games played"}, columns)...)...)
	for range rows {
		name := Text("no speciation objectives=[score,size,diversity] " + strings.Repeat("x", 30))
		table.Add(append([]Cell{name}, slices.Repeat([]Cell{Count(1_234_567)}, columns)...)...)
	}
	text := string(table.LaTeX())
	if said := typeset(t, text); strings.Contains(said, "Overfull") {
		t.Error(said)
	}
	if got := strings.Count(text, "1,234,567"); got != rows*columns {
		t.Errorf("it has %d of its %d numbers", got, rows*columns)
	}
}

func TestLaTeXTablesCompileAndTheirTextStaysText(t *testing.T) {
	table := NewTable("entrant_1", "% won")
	for _, name := range []string{`[2pt]`, `*`, `\input{nothing}`, `a&b $x^2_i$ #1 ~ 50% {`, "λ=0.7 é 😀 þ", `--x "<|>" ?` + "`", "^^5cundefined"} {
		table.Add(Text(name), Number("%+.1f", -1.5))
	}
	document := string(table.LaTeX())
	typeset(t, document)
	for _, want := range []string{`{[}2pt] & $-$1.5 \\`, `\textbackslash{}input\{nothing\}`, `-{}-x`} {
		if !strings.Contains(document, want) {
			t.Errorf("the table lacks %s: %s", want, document)
		}
	}
}
