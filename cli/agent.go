package cli

import (
	"context"
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/endings"
	"github.com/spar/spar/internal/names"
	"github.com/spar/spar/search"
)

// agent loads an agent that the command line names, with the flags as its defaults.
func (p *program) agent(c *urfave.Context, game *games.Game, spec string) (*agents.Agent, error) {
	p.agents.AllowEngine(spec)
	if err := p.tablesFor(c, game, spec); err != nil {
		return nil, err
	}
	agent, err := p.agents.Load(game, spec, search.Options{Depth: get[int](c, "depth"), SecondBest: get[float64](c, "second-best"), Epsilon: get[float64](c, "epsilon")})
	return agent, refused(err)
}

// gameAndAgent loads the game that is the first argument, and an agent for it.
func (p *program) gameAndAgent(c *urfave.Context, spec string) (*games.Game, *agents.Agent, error) {
	game, err := p.game(c.Args().First())
	if err != nil {
		return nil, nil, err
	}
	agent, err := p.agent(c, game, spec)
	return game, agent, err
}

// tablesFor makes the endgame table that an agent asks for, so that this shows progress and can be interrupted.
func (p *program) tablesFor(c *urfave.Context, game *games.Game, spec string) (err error) {
	if names.Option(spec, "tables") == "true" && game.EndingPieces() > 0 {
		_, err = p.table(c.Context, game)
	}
	return err
}

func (p *program) table(ctx context.Context, game *games.Game) (*endings.Table, error) {
	progress := p.newMeter()
	defer progress.close()
	return endings.Get(ctx, game, progress.show)
}

// searchingAgent is agent for one that must have an evaluator.
func (p *program) searchingAgent(c *urfave.Context, game *games.Game, spec string) (*agents.Agent, error) {
	agent, err := p.agent(c, game, spec)
	if err == nil && agent.Evaluator == nil {
		err = wrongCall{fmt.Errorf("%s puts no value on positions: name wpc or a learned agent", agent.Name)}
	}
	return agent, err
}
