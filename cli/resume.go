package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/internal/lab/study"
	"github.com/spar/spar/internal/play/engines"
)

func (p *program) resumeCommand() *urfave.Command {
	return &urfave.Command{
		Name: "resume", ArgsUsage: "DIR",
		Usage:       "go on with an interrupted run, comparison or experiment, or extend a finished run",
		Description: "A new length counts from the run's start. No other setting can change.",
		Flags: withSettingFlags(append(clusterFlags(), workersFlag(), jsonFlag(),
			listFlag("opponent", "let the run start an outside `ENGINE` that its settings name"),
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
		if len(flags) > 0 {
			return wrongCall{errors.New("a comparison or an experiment goes on as it began: none of its settings can change")}
		}
		return p.resumeStudy(c)
	}
	if owner := filepath.Join(c.Args().First(), "..", ".."); len(flags) > 0 && study.Is(owner) {
		return wrongCall{fmt.Errorf("the run is part of the study in %q, which has measured it: extend a copy of its folder", owner)}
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
	if folder.Config, err = folder.Config.With(flags); err != nil {
		return refused(err)
	}
	return p.finish(c, folder, game)
}

func (p *program) resumeStudy(c *urfave.Context) error {
	lab, err := p.readStudy(c, c.Args().First())
	if err != nil {
		return err
	}
	if err := lab.Claim(); err != nil {
		return err
	}
	defer lab.Close()
	return p.finishStudy(c, lab)
}

// allowEngines lets the work in a folder start some engines, each of which its settings must name.
func (p *program) allowEngines(specs []string, dir string) error {
	for _, spec := range specs {
		if name, _ := names.Split(spec); !engines.Is(name) || !runs.Names(dir, spec) {
			return wrongCall{fmt.Errorf("--opponent %q has no effect here: it only allows an outside engine that the run's "+
				"settings name; to train against another opponent, start a run with --init %s", spec, shellWord(dir))}
		}
		p.agents.AllowEngine(spec)
	}
	return nil
}
