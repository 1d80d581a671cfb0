package study

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
)

// Extension is a change to a comparison that had begun. It may have been chosen in view of the results,
// so it is reported with them.
type Extension struct {
	SeedsBefore int      `json:"seeds_before"`
	Seeds       int      `json:"seeds"`              // fewer than before, if unfinished ones were taken back
	Entrants    []string `json:"entrants,omitempty"` // those that were added
	// Budget is the one that every run was given, if any. BudgetBefore is 0 if they had another kind of length.
	BudgetBefore int `json:"budget_before,omitempty"`
	Budget       int `json:"budget,omitempty"`
	// Unrecorded marks one from a study of format 2, which does not say what it added.
	Unrecorded bool `json:"unrecorded,omitempty"`
}

// Before returns the plan as it was when it had only its first n extensions.
func (p *Plan) Before(n int) Plan {
	earlier := *p
	earlier.Extensions = p.Extensions[:n]
	if n < len(p.Extensions) {
		earlier.Seeds = p.Extensions[n].SeedsBefore
	}
	earlier.Budget = 0
	for _, e := range earlier.Extensions {
		earlier.Budget = cmp.Or(e.Budget, earlier.Budget)
	}
	for _, e := range p.Extensions[n:] {
		earlier.Entrants = earlier.Entrants[:len(earlier.Entrants)-len(e.Entrants)]
	}
	return earlier
}

func (p *Plan) hasSoundExtensions() bool {
	const fewest = 2 // seeds, and entrants, of any comparison
	entrants := len(p.Entrants)
	for _, e := range p.Extensions {
		entrants -= len(e.Entrants)
		if min(e.SeedsBefore, e.Seeds, entrants) < fewest || e.Budget < 0 {
			return false
		}
	}
	learns := func(name string) bool { return !p.IsControl(name) }
	return len(p.Controls) == 0 || slices.ContainsFunc(p.Entrants[:entrants], learns)
}

var extendingCommand = regexp.MustCompile(`\n.* --?(seeds|entrant)\b`)

// inferExtensions finds those of a study of format 2, in which each left only a line in the Command.
func (p *Plan) inferExtensions() {
	if p.Format != 2 {
		return
	}
	for range extendingCommand.FindAllString(p.Command, -1) {
		p.Extensions = append(p.Extensions, Extension{SeedsBefore: p.Seeds, Seeds: p.Seeds, Unrecorded: true})
	}
}

// Length returns the plan's Budget as a setting, or no setting if it has none.
func (p *Plan) Length() settings.Layer {
	if p.Budget == 0 {
		return nil
	}
	return settings.Layer{"budget": p.Budget}
}

// Lengthen gives a run of a claimed study the plan's Budget, if it has one.
func (l *Lab) Lengthen(name string) error {
	if l.Budget == 0 || l.folder == nil {
		return nil
	}
	folder, err := runs.Open(l.RunDir(name), l.Learners, l.Env.Agents)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Reopen(l.Length())
}

// KeepRuns copies the runs as they are before the next extension, which is to change their budget.
func (l *Lab) KeepRuns() error {
	copies := l.runsBefore(len(l.Extensions))
	if err := os.RemoveAll(copies); err != nil { // of an attempt that was killed
		return err
	}
	return os.CopyFS(copies, os.DirFS(filepath.Join(l.Dir, runsFolder)))
}

// runsBefore returns the folder that keeps the runs as they were when the plan had n extensions.
func (l *Lab) runsBefore(n int) string {
	return filepath.Join(l.Dir, earlierFolder, fmt.Sprint("before-extension-", n+1))
}

// Earlier returns the study as one that is only being read, with the runs that its first n extensions had.
// It returns nil if their copies have been deleted.
func (l *Lab) Earlier(n int) *Lab {
	reader := &Lab{Plan: l.Plan, Tools: l.Tools, Dir: l.Dir}
	next := slices.IndexFunc(l.Extensions[n:], func(e Extension) bool { return e.Budget > 0 })
	if next < 0 {
		return reader
	}
	reader.keptRuns = l.runsBefore(n + next)
	if !files.Has(reader.keptRuns) {
		return nil
	}
	return reader
}
