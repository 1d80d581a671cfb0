//go:build !js

package cli

import (
	"errors"
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
)

func (p *program) reportCommand() *urfave.Command {
	return &urfave.Command{
		Name: "report", ArgsUsage: "DIR...",
		Usage:       "draw the report of a run or a study as it stands, or overlay several runs",
		Description: "Beside report.html, the folder named report has each table as CSV and each plot as SVG and PDF.",
		Flags:       []urfave.Flag{textFlag("out", "", "save in `DIR`, instead of the run's folder or a new one below runs"), jsonFlag()},
		Action:      p.report,
	}
}

func (p *program) report(c *urfave.Context) error {
	var all []*runs.Snapshot
	for _, dir := range c.Args().Slice() {
		if study.Is(dir) {
			return p.reportStudy(c, dir)
		}
		run, err := runs.Read(dir)
		if err != nil {
			return err
		}
		all = append(all, run)
	}
	if len(all) > 1 {
		page, err := pages.Overlay(all)
		if err != nil {
			return wrongCall{err}
		}
		page.Command = p.command
		return p.savePage(c, page, all[0].Info.Game+"-report")
	}
	game, err := p.game(all[0].Info.Game)
	if err != nil {
		return err
	}
	page, err := pages.Run(all[0], game)
	if err != nil {
		return err
	}
	if c.IsSet("out") {
		return p.savePage(c, page, "")
	}
	if err := page.Save(all[0].Dir); err != nil {
		return err
	}
	return p.print(c, savedPage(page, all[0].Dir))
}

func (p *program) reportStudy(c *urfave.Context, dir string) error {
	if c.NArg() > 1 || c.IsSet("out") {
		return wrongCall{fmt.Errorf("%q is a study, whose report is drawn alone and in its own folder: to overlay its runs, name those", dir)}
	}
	lab, err := p.readStudy(c, dir)
	if err != nil {
		return err
	}
	r, err := p.runStudy(c, lab)
	if errors.Is(err, study.ErrUnfinished) {
		return goOn(fmt.Errorf("%q has nothing to report yet: %w", dir, err), dir)
	} else if err != nil {
		return err
	}
	return p.print(c, r)
}

// savePage saves and prints a page that belongs to no run.
func (p *program) savePage(c *urfave.Context, page *report.Page, prefix string) error {
	dir, err := pageDir(c, prefix)
	if err != nil {
		return err
	}
	if err := page.Save(dir); err != nil {
		return err
	}
	return p.print(c, savedPage(page, dir))
}

// pageDir returns a folder in which a page replaces no other.
func pageDir(c *urfave.Context, prefix string) (string, error) {
	dir, err := outDir(c, prefix)
	if err != nil {
		return "", err
	}
	return dir, files.Vacant(dir, report.File, report.Folder, runs.ConfigFile, runs.StudyFile)
}
