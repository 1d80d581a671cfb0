// Package cli, in a browser, has no commands. "export --format web" compiles a program's main package
// with this file in the place of all the others, whose libraries would make the site several times larger.
package cli

import (
	"context"
	"io"
	"os"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/ui/web/api"
	"github.com/spar/spar/games"
)

type program struct {
	games  []*games.Game
	agents agents.Catalog
}

// Option adds something to the program.
type Option func(*program)

// Games adds games, of which the site plays its agent's.
func Games(all ...*games.Game) Option {
	return func(p *program) { p.games = append(p.games, all...) }
}

// Agent adds a name, which may take the place of one that every site offers.
func Agent(name string, create func(*games.Game) (agents.Agent, error)) Option {
	return func(p *program) { p.agents[name] = create }
}

func nothing(*program) {}

// Objective is of no use in a browser. It takes any value, since to name the type would link in the learners.
func Objective(string, any) Option { return nothing }

// Learner is as [Objective].
func Learner(string, string, any) Option { return nothing }

// Streams is of no use in a browser.
func Streams(io.Reader, io.Writer, io.Writer) Option { return nothing }

// Main answers the requests of the web worker that runs it.
func Main(options ...Option) { os.Exit(Run(context.Background(), nil, options...)) }

// Run is [Main] until ctx ends.
func Run(ctx context.Context, _ []string, options ...Option) int {
	p := &program{agents: agents.Catalog{}}
	for _, option := range options {
		option(p)
	}
	api.ServeWorker(ctx, p.games, p.agents)
	return 0
}
