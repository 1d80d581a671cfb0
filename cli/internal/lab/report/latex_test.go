package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestLaTeXTablesCompileAndTheirTextStaysText(t *testing.T) {
	_, err := exec.LookPath("pdflatex")
	must.Have(t, "pdflatex", err)
	table := NewTable("entrant_1", "% won")
	for _, name := range []string{`[2pt]`, `*`, `\input{nothing}`, `a&b $x^2_i$ #1 ~ 50% {`, "λ=0.7 é 😀 þ", `--x "<|>" ?` + "`", "^^5cundefined"} {
		table.Add(Text(name), Number("%+.1f", -1.5))
	}
	dir := t.TempDir()
	document := `\documentclass{article}\usepackage{booktabs}\begin{document}` + "\n" + string(table.LaTeX()) + `\end{document}`
	must.Do(os.WriteFile(filepath.Join(dir, "table.tex"), []byte(document), 0o666))
	latex := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex")
	latex.Dir = dir
	if said, err := latex.Output(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for _, want := range []string{`{[}2pt] & $-$1.5 \\`, `\textbackslash{}input\{nothing\}`, `-{}-x`} {
		if !strings.Contains(document, want) {
			t.Errorf("the table lacks %s: %s", want, document)
		}
	}
}
