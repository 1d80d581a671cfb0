// Package report lays out results once, and writes them for a browser, a terminal, a spreadsheet and
// a paper. Whatever text it is given stays text in each.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spar/spar/internal/base/files"
)

// File is the name of a saved page, and Folder that of the folder with its tables and plots.
const (
	File   = "report.html"
	Folder = "report"
)

// Page is a report. It is built from the top down.
type Page struct {
	Title   string
	Command string // repeats the work
	blocks  []block
}

// block has one of a heading, a paragraph, a table and a drawing.
type block struct {
	Heading, Text string
	Warning       bool
	Table         *Table
	Name          string // of the file for its table, drawing or passage
	drawing       Drawing
	SVG           template.HTML
}

// Heading begins a section.
func (p *Page) Heading(text string) { p.blocks = append(p.blocks, block{Heading: text}) }

// Say adds a paragraph.
func (p *Page) Say(text string) { p.blocks = append(p.blocks, block{Text: text}) }

// Passage adds a paragraph for a paper, which is saved as name.tex.
func (p *Page) Passage(name, text string) { p.blocks = append(p.blocks, block{Name: name, Text: text}) }

// Warn adds a paragraph that must not be missed.
func (p *Page) Warn(text string) { p.blocks = append(p.blocks, block{Text: text, Warning: true}) }

// Table adds a table, which is saved as name.csv and name.tex.
func (p *Page) Table(name string, t *Table) { p.blocks = append(p.blocks, block{Name: name, Table: t}) }

// Figure adds a drawing, which is saved as name.svg and name.pdf, with a caption.
func (p *Page) Figure(name string, d Drawing, caption string) {
	p.blocks = append(p.blocks, block{Name: name, drawing: d, Text: caption})
}

// Describe writes the page for a terminal, with tabs between columns. It leaves out drawings, tables
// of details, and sections that have nothing else.
func (p *Page) Describe(w io.Writer) {
	fmt.Fprintf(w, "%s\n", oneLine(p.Title))
	heading := ""
	for _, b := range p.blocks {
		switch {
		case b.Heading != "":
			heading = "\n== " + oneLine(b.Heading) + "\n"
			continue
		case b.drawing != nil || b.Table != nil && (b.Table.Details || b.Table.Wide):
			continue
		}
		fmt.Fprintln(w, heading)
		if heading = ""; b.Table != nil {
			b.Table.Describe(w)
		} else {
			fmt.Fprintln(w, oneLine(b.Text))
		}
	}
}

//go:embed page.html
var layout string

var pageTemplate = template.Must(template.New("").Parse(layout))

// HTML returns the page as one file that needs no other.
func (p *Page) HTML() ([]byte, error) {
	for i, b := range p.blocks {
		if b.drawing != nil {
			svg, err := SVG.Render(b.drawing)
			if err != nil {
				return nil, err
			}
			_, drawing, _ := strings.Cut(string(svg), "<svg")
			p.blocks[i].SVG = template.HTML("<svg" + drawing) // the canvas has escaped its text
		}
	}
	var html bytes.Buffer
	err := pageTemplate.Execute(&html, struct {
		*Page
		Blocks []block
	}{p, p.blocks})
	return html.Bytes(), err
}

// Save writes the page into a folder, with a file in each format for its tables and drawings.
func (p *Page) Save(dir string) error {
	html, err := p.HTML()
	if err == nil {
		err = os.MkdirAll(filepath.Join(dir, Folder), 0o777)
	}
	if err != nil {
		return err
	}
	for _, b := range p.blocks {
		if err := b.save(filepath.Join(dir, Folder, b.Name)); err != nil {
			return err
		}
	}
	return files.Write(filepath.Join(dir, File), html)
}

func (b block) save(stem string) error {
	switch {
	case b.Table != nil:
		return cmp.Or(files.Write(stem+".csv", b.Table.CSV()), files.Write(stem+".tex", b.Table.LaTeX()))
	case b.drawing != nil:
		for _, format := range []Format{SVG, PDF} {
			data, err := format.Render(b.drawing)
			if err != nil {
				return err
			}
			if err := files.Write(stem+"."+string(format), data); err != nil {
				return err
			}
		}
	case b.Name != "":
		return files.Write(stem+".tex", []byte(escapeLaTeX(b.Text)+"\n"))
	}
	return nil
}
