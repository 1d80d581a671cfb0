package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/recipes"
)

// Growth is what is added to a comparison that has begun.
type Growth struct {
	Seeds    int // in all; 0 keeps them
	Budget   int // of every run, from its start; 0 keeps their length
	Entrants []string
}

// Check finds what would stop the larger comparison. Its test stays as it was.
func (g Growth) Check(ctx context.Context, lab *study.Lab) (*Setup, error) {
	setup := newSetup(lab.Plan)
	setup.Plan.Seeds = cmp.Or(g.Seeds, lab.Seeds)
	if setup.Plan.Seeds < lab.Seeds {
		if err := checkCut(ctx, lab, g.Seeds); err != nil {
			return nil, err
		}
	}
	if err := checkSize(len(lab.Entrants)+len(g.Entrants), setup.Plan.Seeds); err != nil {
		return nil, err
	}
	others, err := setup.readEntrants(lab)
	if err != nil {
		return nil, err
	}
	if g.Budget > 0 {
		if err := setup.changeBudget(ctx, lab, g.Budget); err != nil {
			return nil, err
		}
	}
	for _, spec := range g.Entrants {
		e, err := newEntrant(ctx, spec, others, lab.Tools)
		if err != nil {
			return nil, err
		}
		others = append(others, e)
		if err := setup.admit(ctx, e, lab); err != nil {
			return nil, err
		}
	}
	return setup, setup.eachRun(func(name string, resolved *config.Run) error {
		return setup.checkVacant(lab, lab.RunDir(name), resolved)
	})
}

// readEntrants takes on those that a comparison has, and returns them.
func (s *Setup) readEntrants(lab *study.Lab) (all []entrant, err error) {
	for i, name := range lab.Entrants {
		dir := lab.RunDir(runName(i, lab.Seed))
		if lab.IsControl(name) {
			dir = lab.ControlDir(i)
		}
		if agent := lab.Controls[name].Agent; agent != "" {
			s.configs = append(s.configs, nil)
			all = append(all, entrant{name: name, agent: config.LocateAgent(agent, dir, lab.Env.Agents)})
			continue
		}
		resolved, err := runs.ConfigOf(dir, lab.Learners, lab.Env.Agents)
		if err != nil {
			return nil, err
		}
		given, err := runs.SourceOf(dir)
		if err != nil {
			return nil, err
		}
		s.configs = append(s.configs, resolved)
		s.Local = cmp.Or(s.Local, resolved.Local())
		e := entrant{name: name, kind: resolved.Kind, recipe: resolved.Recipe, sources: []config.Source{given}, isSettled: true}
		all = append(all, e)
	}
	return all, s.takeBudget()
}

// admit adds an entrant to a comparison that has begun.
func (s *Setup) admit(ctx context.Context, e entrant, lab *study.Lab) error {
	if s.Plan.Budget > 0 && e.hasOwnLength() {
		return fmt.Errorf("entrant %s can have no length of its own, since every run has been given a budget of %d", e.name, s.Plan.Budget)
	}
	if e.agent == "" && !e.isSettled {
		if err := e.join(lab); err != nil {
			return err
		}
		e.sources = append(e.sources, config.Source{Layer: s.Plan.Length()})
	}
	if err := e.checkOwn(ctx, []entrant{e}, lab.Tools); err != nil {
		return err
	}
	if err := s.enter(ctx, e, lab.Tools); err != nil || e.foundersOf == "" {
		return err
	}
	last := len(s.configs) - 1
	return s.checkVacant(lab, lab.ControlDir(last), s.configs[last])
}

// checkCut lets unfinished seeds be taken back, but none that have finished results.
func checkCut(ctx context.Context, lab *study.Lab, seeds int) error {
	finished, err := lastFinished(ctx, lab)
	if err == nil && finished != nil && seeds < finished.extent.Seeds {
		return fmt.Errorf("the comparison has %d seeds already, and --seeds counts them all: give more", finished.extent.Seeds)
	}
	return err
}

// join gives a new entrant the task of the others, and over those of its file the settings that were given to them all.
func (e *entrant) join(lab *study.Lab) error {
	var task, shared []config.Source
	for i, name := range slices.Backward(lab.Entrants) { // so that the first one's count
		if lab.IsControl(name) {
			continue
		}
		given, err := runs.SourceOf(lab.RunDir(runName(i, lab.Seed)))
		if err != nil {
			return err
		}
		// What was typed for that entrant alone is not handed on.
		alike := entrant{kind: e.kind, own: settings.Layer{}}
		for key, value := range lab.Own[name] {
			alike.own[key] = value
		}
		given.Layer = e.kind.Known(given.Layer)
		maps.DeleteFunc(given.Layer, func(key string, _ any) bool { return !alike.takes(key) })
		task = append(task, given.Only(slices.Concat(fairKeys, []string{"time"})))
		keys := slices.Clone(lab.Shared)
		if slices.ContainsFunc(keys, func(key string) bool { return recipes.Spells(key, fmt.Sprint(given.Layer[recipes.AlgorithmKey])) }) {
			keys = append(keys, recipes.AlgorithmKey) // which is all that the run has kept of a --model pattern
		}
		shared = append(shared, given.Only(keys))
	}
	e.sources = slices.Concat(task, e.sources, shared, []config.Source{{Layer: seedLayer(lab.Seed)}})
	return nil
}

// checkVacant refuses a folder that a new run needs, unless it has that run. An earlier growth that was
// killed may have left one.
func (s *Setup) checkVacant(lab *study.Lab, dir string, resolved *config.Run) error {
	if !files.Has(filepath.Join(dir, runs.ConfigFile)) {
		return nil
	}
	there, err := runs.ConfigOf(dir, lab.Learners, lab.Env.Agents)
	if err == nil && s.Plan.Budget > 0 { // it will be lengthened
		there, err = there.With(limits(resolved.Lengths()).Layer())
	}
	if err == nil && !slices.Equal(settings.Of(there.Settings).List(), settings.Of(resolved.Settings).List()) {
		return fmt.Errorf("%q holds another run than the comparison needs there: move it away", dir)
	}
	return err
}

// Grow makes the folders of the new runs, and then has the study count them and record the extension.
func (s *Setup) Grow(ctx context.Context, lab *study.Lab) error {
	if s.Plan.Seeds == lab.Seeds && len(s.Plan.Entrants) == len(lab.Entrants) && s.Plan.Budget == lab.Budget {
		return nil
	}
	extension := study.Extension{SeedsBefore: lab.Seeds, Seeds: s.Plan.Seeds, Entrants: s.Plan.Entrants[len(lab.Entrants):]}
	if s.Plan.Budget != lab.Budget {
		extension.BudgetBefore, extension.Budget = s.budgetBefore, s.Plan.Budget
		if err := lab.KeepRuns(); err != nil {
			return err
		}
	}
	if err := s.prepareControls(ctx, lab, len(lab.Entrants)); err != nil {
		return err
	}
	if err := s.eachRun(lab.Prepare); err != nil {
		return err
	}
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
		switch {
		case e.Budget == 0:
		case e.BudgetBefore == 0:
			parts = append(parts, fmt.Sprintf("giving every run a budget of %s games", report.Count(e.Budget)))
		case e.Budget > e.BudgetBefore:
			parts = append(parts, fmt.Sprintf("raising the budget from %s to %s games", report.Count(e.BudgetBefore), report.Count(e.Budget)))
		default:
			parts = append(parts, fmt.Sprintf("cutting the budget from %s to %s games", report.Count(e.BudgetBefore), report.Count(e.Budget)))
		}
		if len(e.Entrants) > 0 {
			parts = append(parts, "entering "+listed(e.Entrants))
		}
		changes = append(changes, strings.Join(parts, " and "))
	}
	return strings.Join(changes, ", then ")
}
