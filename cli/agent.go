//go:build !js

package cli

import (
	"context"
	"fmt"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/play/tablebase"
	"github.com/spar/spar/search"
)

// agent loads an agent that the command line names, with the flags as its defaults.
func (p *program) agent(c *urfave.Context, game *games.Game, spec string) (*agents.Agent, error) {
	p.agents.AllowEngine(spec)
	p.warnOfRepeatedOptions(spec)
	if err := p.tablesFor(c, game, spec); err != nil {
		return nil, err
	}
	defaults := search.Options{
		Depth:      get[int](c, "depth"),
		SecondBest: get[float64](c, "second-best"),
		Epsilon:    get[float64](c, "epsilon"),
	}
	agent, err := p.agents.Load(game, spec, defaults)
	mayDeepen := c.Command.Name == "engine" || c.Command.Name == "serve" // by a clock, or from the page
	if err == nil && !mayDeepen && names.Option(spec, "hash") != "" {
		err = agent.CheckHash()
	}
	return agent, refused(err)
}

// soleAgent is agent for a command that has no other, so that each of its flags must apply to this one.
func (p *program) soleAgent(c *urfave.Context, game *games.Game, spec string) (*agents.Agent, error) {
	agent, err := p.agent(c, game, spec)
	if err != nil {
		return nil, err
	}
	return agent, p.checkAgentFlags(c, agent)
}

func (p *program) warnOfRepeatedOptions(spec string) {
	_, options := names.Split(spec)
	seen := map[string]bool{}
	for key := range names.Options(options) {
		if seen[key] {
			p.warn(fmt.Sprintf("%s is given more than once in %q, and the last counts", key, spec))
		}
		seen[key] = true
	}
}

// checkAgentFlags refuses a flag that is the default of an option which none of a command's agents
// has. If all that have it are given their own, it is a repeat, and gets a warning.
func (p *program) checkAgentFlags(c *urfave.Context, all ...*agents.Agent) error {
	for _, flag := range []string{"depth", "second-best", "epsilon"} {
		has := func(a *agents.Agent) bool { return a.Has(flag) }
		takes := func(a *agents.Agent) bool {
			isLifted := flag == "depth" && a.Depth == 0 // by an engine's handicap
			return has(a) && names.Option(a.Spec, flag) == "" && !isLifted
		}
		switch {
		case !c.IsSet(flag):
		case !slices.ContainsFunc(all, has):
			return wrongCall{fmt.Errorf("--%s has no effect here: it needs an agent with that option, such as a plain wpc", flag)}
		case !slices.ContainsFunc(all, takes):
			p.warn(fmt.Sprintf("--%s is not used, since an agent's own option wins over it", flag))
		}
	}
	return nil
}

// tablesFor makes the endgame table that an agent asks for, so that this shows progress and can be interrupted.
func (p *program) tablesFor(c *urfave.Context, game *games.Game, spec string) (err error) {
	if names.Option(spec, "tables") == "true" && game.EndingPieces() > 0 {
		_, err = p.table(c.Context, game)
	}
	return err
}

func (p *program) table(ctx context.Context, game *games.Game) (*tablebase.Table, error) {
	progress := p.newMeter()
	defer progress.close()
	return tablebase.Get(ctx, game, progress.show)
}

// searchingAgent is agent for one that values positions, and does not play.
func (p *program) searchingAgent(c *urfave.Context, game *games.Game, spec string) (*agents.Agent, error) {
	agent, err := p.agent(c, game, spec)
	if err != nil {
		return nil, err
	}
	if _, err := agent.NewAnalyzer(); err != nil {
		return nil, wrongCall{err}
	}
	_, options := names.Split(spec)
	for option := range names.Options(options) {
		if agents.PlayOnly(option) {
			return nil, wrongCall{fmt.Errorf("the option %s has no effect on %s: it needs a command that plays, such as match",
				option, c.Command.Name)}
		}
	}
	return agent, p.checkAgentFlags(c, agent)
}
