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
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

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
	Heading, Text  string
	Warning        bool
	Table          *Table
	Name           string // of the file for its table, drawing or passage
	drawing        Drawing
	isAttached     bool // its drawing is only a file, which a link leads to
	SVG, NarrowSVG template.HTML
	Progress       *float64 // the share that is done, of the work that a warning is about
	Terms          []term   // that are explained after it
}

// ID names the block in every version of its page, so that a live one can keep its reader's place.
func (b block) ID() string {
	if b.Table != nil {
		return "table-" + b.Name
	}
	return cmp.Or(b.Name, "section-"+strings.ReplaceAll(b.Heading, " ", "-"))
}

// Files returns the names of those that it is saved as.
func (b block) Files() (names []string) {
	var extensions []string
	switch {
	case b.Table != nil:
		extensions = []string{".csv", ".tex"}
	case b.isAttached:
		extensions = []string{".svg"}
	case b.drawing != nil:
		extensions = []string{".svg", ".pdf"}
	case b.Name != "":
		extensions = []string{".tex"}
	}
	for _, extension := range extensions {
		names = append(names, b.Name+extension)
	}
	return names
}

func (b block) file(name string) ([]byte, error) {
	switch extension := path.Ext(name); {
	case b.drawing != nil:
		return Format(extension[1:]).Render(b.drawing)
	case extension == ".csv":
		return b.Table.CSV(), nil
	case b.Table != nil:
		return b.Table.LaTeX(), nil
	}
	return []byte(escapeLaTeX(b.Text) + "\n"), nil
}

// File returns one of the files that the page links to.
func (p *Page) File(name string) ([]byte, error) {
	for _, b := range p.blocks {
		if slices.Contains(b.Files(), name) {
			return b.file(name)
		}
	}
	return nil, fs.ErrNotExist
}

// Lead puts a paragraph before all else.
func (p *Page) Lead(text string) { p.blocks = slices.Insert(p.blocks, 0, block{Text: text}) }

// Heading begins a section.
func (p *Page) Heading(text string) { p.blocks = append(p.blocks, block{Heading: text}) }

// Say adds a paragraph.
func (p *Page) Say(text string) { p.blocks = append(p.blocks, block{Text: text}) }

// Passage adds a paragraph for a paper, which is saved as name.tex.
func (p *Page) Passage(name, text string) { p.blocks = append(p.blocks, block{Name: name, Text: text}) }

// Warn adds a paragraph that must not be missed.
func (p *Page) Warn(text string) { p.blocks = append(p.blocks, block{Text: text, Warning: true}) }

// Unfinished adds a warning about work of which some share is done.
func (p *Page) Unfinished(text string, done float64) {
	p.blocks = append(p.blocks, block{Text: text, Warning: true, Progress: &done})
}

// Attach adds a drawing that the page does not show, which is saved as name.svg. It returns that file's address.
func (p *Page) Attach(name string, d Drawing) string {
	p.blocks = append(p.blocks, block{Name: name, drawing: d, isAttached: true})
	return Folder + "/" + name + ".svg"
}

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
		heading = ""
		if b.Table != nil {
			b.Table.Describe(w)
		} else {
			fmt.Fprintln(w, oneLine(b.Text))
		}
	}
}

//go:embed page.html
var layout string

var pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{"kind": kindOfFile}).Parse(layout))

func kindOfFile(name string) string {
	return map[string]string{".svg": "SVG", ".pdf": "PDF", ".csv": "CSV", ".tex": "LaTeX"}[path.Ext(name)]
}

func inline(d Drawing, room vg.Length) (template.HTML, error) {
	svg, err := SVG.render(d, room)
	_, drawing, _ := strings.Cut(string(svg), "<svg")
	return template.HTML("<svg" + drawing), err // the canvas has escaped its text
}

// HTML returns the page as one file that needs no other. It has each drawing twice, for a wide screen and for a phone.
func (p *Page) HTML() (_ []byte, err error) {
	shown := slices.DeleteFunc(slices.Clone(p.blocks), func(b block) bool { return b.isAttached })
	explain(p.Title, shown)
	for i := range shown {
		b := &shown[i]
		if b.drawing == nil {
			continue
		}
		if b.SVG, err = inline(b.drawing, figureWidth); err != nil {
			return nil, err
		}
		if b.NarrowSVG, err = inline(b.drawing, narrowWidth); err != nil {
			return nil, err
		}
	}
	var html bytes.Buffer
	err = pageTemplate.Execute(&html, struct {
		*Page
		Blocks []block
	}{p, shown})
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
	outdated := linkedFiles(dir)
	for _, b := range p.blocks {
		for _, name := range b.Files() {
			data, err := b.file(name)
			if err == nil {
				err = files.Write(filepath.Join(dir, Folder, name), data)
			}
			if err != nil {
				return err
			}
			delete(outdated, name)
		}
	}
	if err := files.Write(filepath.Join(dir, File), html); err != nil {
		return err // the old page stays, with the files that it links to
	}
	for name := range outdated {
		_ = os.Remove(filepath.Join(dir, Folder, name)) // someone may have done so
	}
	return nil
}

var fileLink = regexp.MustCompile(`<a href="` + Folder + `/([\w-]+\.\w+)"`)

// linkedFiles returns the files of the page that a folder has now.
func linkedFiles(dir string) map[string]bool {
	names := map[string]bool{}
	html, _ := os.ReadFile(filepath.Join(dir, File)) // there may be none
	for _, link := range fileLink.FindAllSubmatch(html, -1) {
		names[string(link[1])] = true
	}
	return names
}
