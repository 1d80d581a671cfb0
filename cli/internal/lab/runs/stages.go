package runs

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/measure"
)

// runStages takes each stage to its end, and names its champion. It returns the games that they played.
func (r *runner) runStages(ctx context.Context) (played int, err error) {
	for _, name := range r.Config.Stages() {
		dir := r.path(stagesFolder + "/" + name)
		summary, err := r.runStage(ctx, name, dir)
		if err != nil {
			return 0, fmt.Errorf("%s%s: %w", config.StagePrefix, name, err)
		}
		played += summary.GamesPlayed
		r.env.Agents = config.WithAgent(r.env.Agents, config.StagePrefix+name, filepath.Join(dir, ChampionFile))
	}
	return played, nil
}

func (r *runner) runStage(ctx context.Context, name, dir string) (*measure.Summary, error) {
	stage, err := r.Config.Stage(ctx, name, r.env)
	if err != nil {
		return nil, err
	}
	if err := r.claim.Check(); err != nil {
		return nil, err
	}
	folder, err := Ensure(dir, stage, r.env)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	folder.Report = r.Report
	return folder.Run(ctx, r.env, func(s Status) {
		s.Stage = name
		r.watch(s)
	})
}
