//go:build !js

package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/compare"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/papers"
	"github.com/spar/spar/games"
)

func (p *program) tools(c *urfave.Context, game *games.Game) study.Tools {
	return study.Tools{Env: p.env(c, game), Learners: p.learners}
}

// beginStudy makes the folder of a study, lets prepare fill it, and does the work.
func (p *program) beginStudy(c *urfave.Context, plan study.Plan, tools study.Tools, prefix string, prepare func(*study.Lab) error) error {
	dir, err := outDir(c, prefix)
	if err != nil {
		return err
	}
	plan.Command = p.command
	lab, err := study.Create(dir, plan, tools)
	if err != nil {
		return err
	}
	defer lab.Close()
	if err := prepare(lab); err != nil {
		return err
	}
	if err := lab.Begin(); err != nil {
		return err
	}
	return p.finishStudy(c, lab)
}

// readStudy opens an earlier study for reading.
func (p *program) readStudy(c *urfave.Context, dir string) (*study.Lab, error) {
	lab, err := study.Read(dir)
	if err != nil {
		return nil, err
	}
	game, err := p.game(lab.Game)
	if e, unknown := papers.Find(lab.Name); unknown == nil {
		game, err = e.Game, nil
	}
	lab.Tools = p.tools(c, game)
	return lab, err
}

func (p *program) finishStudy(c *urfave.Context, lab *study.Lab) error {
	lab.Env.Game = lab.Env.Game.WithMaxPlies(lab.MaxPlies)
	if err := p.join(c, nil); err != nil {
		return err
	}
	if p.cluster != nil {
		game := lab.Env.Game
		lab.Env.Venue = p.cluster.Venue(game, lab.Env.Workers)
		lab.Farm = func(ctx context.Context, dir string) ([]byte, error) { return p.cluster.Finish(ctx, game, dir) }
		lab.Delegate = p.cluster.Delegate
	}
	r, err := p.runStudy(c, lab)
	if err != nil {
		return goOn(err, lab.Dir)
	}
	return p.print(c, r)
}

func (p *program) runStudy(c *urfave.Context, lab *study.Lab) (result, error) {
	progress := p.newMeter()
	defer progress.close()
	lab.Watch = progress.show
	if lab.Name == compare.Name {
		r, err := compare.Run(c.Context, lab)
		if err != nil {
			return nil, err
		}
		return struct {
			*compare.Result
			pageResult
		}{r, savedPage(r.Page, lab.Dir)}, nil
	}
	experiment, err := papers.Find(lab.Name)
	if err != nil {
		return nil, err
	}
	r, err := experiment.Run(c.Context, lab)
	if err != nil {
		return nil, err
	}
	return struct {
		*papers.Result
		pageResult
	}{r, savedPage(r.Page, lab.Dir)}, nil
}

// pageResult is a result that people read as a report.
type pageResult struct {
	Report *string `json:"report"` // the path of the page, if it was saved
	page   *report.Page
}

func savedPage(page *report.Page, dir string) pageResult {
	return pageResult{new(filepath.Join(dir, report.File)), page}
}

func (r pageResult) describe(w io.Writer) {
	r.page.Describe(w)
	if r.Report != nil {
		fmt.Fprintf(w, "\nThe report, with its plots, is %s.\n", *r.Report)
	}
}
