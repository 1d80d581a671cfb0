package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/recipes"
)

// Growth is what is added to a comparison that has begun.
type Growth struct {
	Seeds    int // in all; 0 keeps them
	Entrants []string
}

// Check finds what would stop the larger comparison. Its test stays as it was.
func (g Growth) Check(ctx context.Context, lab *study.Lab) (*Setup, error) {
	setup := &Setup{Plan: lab.Plan}
	setup.Plan.Seeds = cmp.Or(g.Seeds, lab.Seeds)
	if setup.Plan.Seeds < lab.Seeds {
		if err := checkCut(ctx, lab, g.Seeds); err != nil {
			return nil, err
		}
	}
	if err := checkSize(len(lab.Entrants)+len(g.Entrants), setup.Plan.Seeds); err != nil {
		return nil, err
	}
	for i := range lab.Entrants {
		resolved, err := runs.ConfigOf(lab.RunDir(runName(i, lab.Seed)), lab.Learners, lab.Env.Agents)
		if err != nil {
			return nil, err
		}
		setup.configs = append(setup.configs, resolved)
		setup.Local = cmp.Or(setup.Local, resolved.Local())
	}
	for _, spec := range g.Entrants {
		e, err := newEntrant(ctx, spec, lab.Tools)
		if err == nil {
			err = e.join(lab)
		}
		if err == nil {
			err = setup.enter(ctx, e, lab.Tools)
		}
		if err != nil {
			return nil, err
		}
	}
	return setup, setup.eachRun(func(name string, resolved *config.Run) error { return checkVacant(lab, name, resolved) })
}

// checkCut lets unfinished seeds be taken back, but none that have finished results.
func checkCut(ctx context.Context, lab *study.Lab, seeds int) error {
	finished, err := lastFinished(ctx, lab)
	if err == nil && finished != nil && seeds < finished.extent.Seeds {
		return fmt.Errorf("the comparison has %d seeds already, and --seeds counts them all: give more", finished.extent.Seeds)
	}
	return err
}

// join gives a new entrant the task of the others, and over its own settings those that were given to them all.
func (e *entrant) join(lab *study.Lab) error {
	var task, shared []config.Source
	for i := range slices.Backward(lab.Entrants) { // so that the first one's count
		given, err := runs.SourceOf(lab.RunDir(runName(i, lab.Seed)))
		if err != nil {
			return err
		}
		given.Layer = e.kind.Known(given.Layer)
		task = append(task, given.Only(slices.Concat(fairKeys, []string{"time"})))
		keys := slices.Clone(lab.Shared)
		if slices.ContainsFunc(keys, func(key string) bool { return recipes.Spells(key, fmt.Sprint(given.Layer[recipes.AlgorithmKey])) }) {
			keys = append(keys, recipes.AlgorithmKey) // which is all that the run has kept of a --model pattern
		}
		shared = append(shared, given.Only(keys))
	}
	e.sources = slices.Concat(task, e.sources, shared, []config.Source{{Layer: settings.Layer{"seed": settings.Typed(fmt.Sprint(lab.Seed))}}})
	return nil
}

// checkVacant refuses a folder that a new run needs, unless it has that run. An earlier growth that was
// killed may have left one.
func checkVacant(lab *study.Lab, name string, resolved *config.Run) error {
	dir := lab.RunDir(name)
	if !files.Has(filepath.Join(dir, runs.ConfigFile)) {
		return nil
	}
	there, err := runs.ConfigOf(dir, lab.Learners, lab.Env.Agents)
	if err == nil && !slices.Equal(settings.Of(there.Settings).List(), settings.Of(resolved.Settings).List()) {
		return fmt.Errorf("%q holds another run than the comparison needs there: move it away", dir)
	}
	return err
}

// Grow makes the folders of the new runs, and then has the study count them and record the extension.
func (s *Setup) Grow(lab *study.Lab) error {
	if s.Plan.Seeds == lab.Seeds && len(s.Plan.Entrants) == len(lab.Entrants) {
		return nil
	}
	if err := s.eachRun(lab.Prepare); err != nil {
		return err
	}
	extension := study.Extension{SeedsBefore: lab.Seeds, Seeds: s.Plan.Seeds, Entrants: s.Plan.Entrants[len(lab.Entrants):]}
	s.Plan.Extensions = append(s.Plan.Extensions, extension)
	return lab.Replan(s.Plan)
}

// describeExtensions says how a comparison was changed and what that means for its test, or nothing if it was not.
func describeExtensions(extensions []study.Extension) string {
	if len(extensions) == 0 {
		return ""
	}
	return "The comparison was changed after it began, by " + listChanges(extensions) + ". " +
		"Its p values and intervals do not allow for that, and overstate the evidence if a change was chosen in view of the results."
}

func listChanges(extensions []study.Extension) string {
	var changes []string
	for _, e := range extensions {
		var parts []string
		switch {
		case e.Unrecorded:
			parts = append(parts, "adding seeds or entrants")
		case e.Seeds > e.SeedsBefore:
			parts = append(parts, fmt.Sprintf("raising the seeds from %d to %d", e.SeedsBefore, e.Seeds))
		case e.Seeds < e.SeedsBefore:
			parts = append(parts, fmt.Sprintf("cutting the seeds from %d to %d", e.SeedsBefore, e.Seeds))
		}
		if len(e.Entrants) > 0 {
			parts = append(parts, "entering "+listed(e.Entrants))
		}
		changes = append(changes, strings.Join(parts, " and "))
	}
	return strings.Join(changes, ", then ")
}
