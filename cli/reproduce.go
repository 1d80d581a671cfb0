//go:build !js

package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/papers"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

func (p *program) reproduceCommand() *urfave.Command {
	return &urfave.Command{
		Name: "reproduce", ArgsUsage: "[NAME]",
		Usage: "run a published experiment beside its published figures, or list them",
		Flags: slices.Concat([]urfave.Flag{
			switchFlag("quick", "run a small version, whose figures say little"),
			numberFlag("depth", 0, 1, search.MaxDepth, "search `N` plies: for johnson, 2 or 3"),
			listFlag("records", "for neurochess, learn from the masters' games in a PGN `FILE`"),
			seedFlag(),
		}, workFlags(), clusterFlags()),
		Action: p.reproduce,
	}
}

func (p *program) reproduce(c *urfave.Context) error {
	if !c.Args().Present() {
		for _, flag := range p.call.flags {
			if flag.name != "json" {
				return wrongCall{fmt.Errorf("--%s has no effect on the list of experiments: it needs the NAME of one", flag.name)}
			}
		}
		return p.print(c, experimentList{papers.All()})
	}
	e, err := papers.Find(c.Args().First())
	if err != nil {
		return wrongCall{err}
	}
	plan := study.Plan{Name: e.Name, Game: e.Game.Name(), Seed: uint64(get[int](c, "seed")), Quick: c.Bool("quick"), Depth: get[int](c, "depth")}
	switch {
	case plan.Depth > 0 && len(e.Depths) == 0:
		return wrongCall{fmt.Errorf("%s takes no --depth", e.Name)}
	case plan.Depth > 0 && !slices.Contains(e.Depths, plan.Depth):
		return wrongCall{fmt.Errorf("the depth of %s is one of %v, not %d", e.Name, e.Depths, plan.Depth)}
	case c.IsSet("records") && e.Name != papers.NeuroChess:
		return wrongCall{fmt.Errorf("%s takes no --records", e.Name)}
	case plan.Depth == 0 && len(e.Depths) > 0:
		plan.Depth = e.Depths[0]
	}
	var read recordsResult
	paths := c.StringSlice("records")
	if err := read.each(c.Context, e.Game, paths, func(records.Record) error { return c.Err() }); err != nil {
		return refused(err)
	}
	read.listRejections(p.stderr, leftOut)
	for i, file := range paths {
		plan.Records = append(plan.Records, fmt.Sprintf("inputs/%d-%s", i+1, filepath.Base(file)))
	}
	if err := p.join(c, nil); err != nil {
		return err
	}
	return p.beginStudy(c, plan, p.tools(c, e.Game), e.Name, func(lab *study.Lab) (err error) {
		for i := 0; err == nil && i < len(paths); i++ {
			err = files.Copy(filepath.Join(lab.Dir, plan.Records[i]), paths[i])
		}
		return err
	})
}

type experimentList struct {
	Experiments []papers.Experiment `json:"experiments"`
}

func (r experimentList) describe(w io.Writer) {
	for _, e := range r.Experiments {
		fmt.Fprintf(w, "%s\t%s\n", e.Name, e.Title)
	}
}
