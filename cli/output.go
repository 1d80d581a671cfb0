//go:build !js

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/report"
)

// result is what a command ends with. Its exported fields are what --json prints.
type result interface {
	// describe writes it for people. Tabs separate the columns of tables.
	describe(w io.Writer)
}

func (p *program) print(c *urfave.Context, r result) error { return printTo(p.stdout, c, r) }

func printTo(w io.Writer, c *urfave.Context, r result) error {
	if c.Bool("json") {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	}
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	r.describe(table)
	_ = table.Flush() // to memory
	_, err := io.WriteString(w, printable(text.String()))
	return err
}

// printable keeps names from files and flags from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// grouped writes a count with commas between its thousands.
func grouped[T int | uint64](n T) string { return report.Count(n).String() }

func percentage(value, low, high float64) string {
	return fmt.Sprintf("%.1f%% (%.1f to %.1f)", 100*value, 100*low, 100*high)
}
