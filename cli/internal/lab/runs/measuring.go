package runs

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/search"
)

// TestOpenings is the word for the openings that a run is measured on.
func (c *checkpoint) TestOpenings() string {
	if c.SawUnseen {
		return "random"
	}
	return "unseen"
}

func (r *runner) examiner() measure.Examiner {
	return measure.Examiner{
		Game: r.game, Survey: r.survey, Venue: &r.journal, Settings: r.shared(),
		Agents: r.env.Agents, Load: r.load, Openings: r.TestOpenings(), Watch: r.beginPart,
	}
}

// beginPart notes that a part of the champion's measuring begins.
func (r *runner) beginPart(part string) {
	r.part = part
	r.gamesBeforePart = r.journal.Asked()
	r.watch(r.status())
}

// load returns an agent that the settings name.
func (r *runner) load(spec string, options search.Options) (*agents.Agent, error) {
	if err := r.claim.Check(); err != nil {
		return nil, err
	}
	agent, err := r.env.Agents.Load(r.game, r.Config.Locate(spec), options)
	if err == nil {
		agent.Name = names.Label(spec)
	}
	return agent, err
}

// measureDue adds a point to the learning curve, if one is waiting.
func (r *runner) measureDue(ctx context.Context) (err error) {
	if r.Due == nil {
		return nil
	}
	defer r.clock.measure()()
	if r.yardstick == nil {
		if r.yardstick, err = r.load(r.shared().Yardstick, search.Options{Depth: r.shared().Depth}); err != nil {
			return err
		}
	}
	row := &r.Rows[len(r.Rows)-1]
	if row.HeldOut, err = r.examiner().CurvePoint(ctx, r.Due, r.yardstick, r.Rows, r.Planned); err != nil {
		return err
	}
	r.Due = nil
	r.journal.Clear()
	return nil
}
