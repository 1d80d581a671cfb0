//go:build !js

package cli

import (
	"cmp"
	"errors"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/ui/protocols"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/search"
)

func (p *program) engineCommand() *urfave.Command {
	return &urfave.Command{
		Name: "engine", ArgsUsage: "GAME AGENT",
		Usage:  "play for another program, over standard input and output",
		Flags:  []urfave.Flag{textFlag("protocol", "gtp", "speak `NAME`: gtp, nboard for Othello, or uci for chess and Breakthrough"), depthFlag(), seedFlag()},
		Action: p.withGame(p.engine),
	}
}

func (p *program) engine(c *urfave.Context, game *games.Game) error {
	agent, err := p.soleAgent(c, game, c.Args().Get(1))
	if err != nil {
		return err
	}
	if c.String("protocol") == engines.Pipe {
		return wrongCall{errors.New("the protocol pipe is for agents that Spar asks: it answers in gtp, nboard or uci")}
	}
	if err := engines.Speaks(c.String("protocol"), game); err != nil {
		return wrongCall{err}
	}
	deepest := cmp.Or(agent.Depth, search.MaxDepth)
	e := protocols.Engine{Game: game, Agent: agent, Deepest: deepest, Seed: uint64(get[int](c, "seed")), Version: runs.Version()}
	return e.Serve(c.Context, c.String("protocol"), p.stdin, p.stdout)
}
