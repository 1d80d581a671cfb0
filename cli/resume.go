//go:build !js

package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/compare"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/learn"
)

func (p *program) resumeCommand() *urfave.Command {
	return &urfave.Command{
		Name: "resume", ArgsUsage: "DIR",
		Usage:       "go on with an interrupted run, comparison or experiment, or extend a finished one",
		Description: "A new length counts from the run's start. No other setting can change.\nA comparison may gain seeds, entrants and a larger --budget, and trains only what is new. Its report says so.",
		Flags: withSettingFlags(append(clusterFlags(), workersFlag(), jsonFlag(),
			listFlag("opponent", "let the run start an outside `ENGINE` that its settings name"),
			numberFlag("seeds", 0, 2, mostSeeds, "give a comparison `N` seeds in all"),
			listFlag("entrant", "add an entrant to a comparison, as [LABEL=]`NAME`[,KEY=VALUE...]"),
		), p.learners, func(s settings.Setting) bool { return s.IsLength }),
		Action: p.resume,
	}
}

func (p *program) resume(c *urfave.Context) error {
	flags, err := p.flagLayer()
	if err != nil {
		return refused(err)
	}
	if err := p.allowEngines(c.StringSlice("opponent"), c.Args().First()); err != nil {
		return err
	}
	if study.Is(c.Args().First()) {
		return p.resumeStudy(c, flags)
	}
	if isGrowing(c) {
		return errNoComparison
	}
	if owner := filepath.Join(c.Args().First(), "..", ".."); len(flags) > 0 && study.Is(owner) {
		return wrongCall{fmt.Errorf("the run is part of the study in %q, which has measured it: extend the study, or a copy of the run's folder", owner)}
	}
	folder, err := runs.Open(c.Args().First(), p.learners, p.agents)
	if err != nil {
		return err
	}
	defer folder.Close()
	game, err := p.game(folder.Info.Game)
	if err != nil {
		return err
	}
	if err := folder.Extend(flags); err != nil {
		return refused(err)
	}
	return p.finish(c, folder, game)
}

func (p *program) resumeStudy(c *urfave.Context, flags settings.Layer) error {
	lab, err := p.readStudy(c, c.Args().First())
	if err != nil {
		return err
	}
	if isGrowing(c) && lab.Name != compare.Name {
		return errNoComparison
	}
	budget, err := newBudget(lab, flags)
	if err != nil {
		return wrongCall{err}
	}
	if err := lab.Claim(); err != nil {
		return err
	}
	defer lab.Close()
	if lab.Name == compare.Name && (isGrowing(c) || budget > 0 || c.IsSet("cluster")) { // which must suit its runs
		if err := p.grow(c, lab, budget); err != nil {
			return err
		}
	}
	return p.finishStudy(c, lab)
}

// newBudget returns the budget that some flags give every run of a study, or 0 if there are no flags.
func newBudget(lab *study.Lab, flags settings.Layer) (int, error) {
	switch {
	case len(flags) == 0:
		return 0, nil
	case lab.Name != compare.Name:
		return 0, errors.New("an experiment goes on as it began: none of its settings can change")
	case len(flags) > 1 || flags["budget"] == nil:
		return 0, errors.New("of a comparison's settings, only --budget can change")
	}
	var shared learn.Settings
	if err := settings.Of(&shared).Apply(flags); err != nil {
		return 0, err
	}
	if shared.Budget < 1 {
		return 0, fmt.Errorf("budget must be at least 1, not %d", shared.Budget)
	}
	return shared.Budget, nil
}

func isGrowing(c *urfave.Context) bool { return c.IsSet("seeds") || c.IsSet("entrant") }

var errNoComparison = wrongCall{errors.New("--seeds and --entrant have no effect here: they need the folder of a comparison")}

// allowEngines lets the work in a folder start some engines, each of which its settings must name.
func (p *program) allowEngines(specs []string, dir string) error {
	for _, spec := range specs {
		name, _ := names.Split(spec)
		lab, _ := study.Read(dir) // a run has no opponent of a test
		isTested := lab != nil && lab.Tests(spec)
		if !engines.Is(name) || !isTested && !config.Names(dir, spec) {
			return wrongCall{fmt.Errorf("--opponent %q has no effect here: it only allows an outside engine that the run's "+
				"settings name; to train against another opponent, start a run with --init %s", spec, names.ShellWord(dir))}
		}
		p.agents.AllowEngine(spec)
	}
	return nil
}
