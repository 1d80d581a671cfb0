//go:build !js

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"slices"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/ui/web"
	"github.com/spar/spar/cli/internal/ui/web/api"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
)

func (p *program) serveCommand() *urfave.Command {
	return &urfave.Command{
		Name: "serve", ArgsUsage: "[AGENT...]",
		Usage:       "play and watch agents in a browser",
		Description: "wpc, mcts and random are always there. A run folder also offers its front, and shows its report as it goes. So does a comparison's folder.",
		Flags:       []urfave.Flag{textFlag("listen", "127.0.0.1:8080", "listen at `HOST:PORT`; with no host, on 127.0.0.1")},
		Action:      p.serve,
	}
}

func (p *program) serve(c *urfave.Context) error {
	host, port, err := net.SplitHostPort(c.String("listen"))
	if err != nil {
		return wrongCall{fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080: %w", err)}
	}
	site := web.Site{Host: cmp.Or(host, "127.0.0.1"), Offer: api.Offer{Patience: api.UsualPatience, Searches: runtime.GOMAXPROCS(0)}}
	if err := p.furnish(c, &site); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(site.Host, port))
	if err != nil && !c.IsSet("listen") { // the usual port is taken
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: site.Handler(), ReadTimeout: time.Minute, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return c.Context },
	}
	defer context.AfterFunc(c.Context, func() { _ = server.Close() })()
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	fmt.Fprintf(p.stdout, "Spar is at http://%s\n", net.JoinHostPort(site.Host, port))
	return server.Serve(listener)
}

// furnish gives a site the games, and the agents and folders on the command line.
func (p *program) furnish(c *urfave.Context, site *web.Site) error {
	site.Games = slices.DeleteFunc(slices.Clone(p.games), func(game *games.Game) bool { return game.Err() != nil })
	if len(site.Games) == 0 {
		return errors.New("there are no games")
	}
	load := func(game *games.Game, spec string) (*agents.Agent, error) { return p.agent(c, game, spec) }
	shelf := &shelf{load: load, catalog: p.agents}
	for _, spec := range append(c.Args().Slice(), api.Standard...) {
		name, _ := names.Split(spec)
		info, notRun := runs.ReadInfo(name)
		if (notRun == nil || study.Is(name)) && !slices.Contains(site.Runs, name) {
			site.Runs = append(site.Runs, name)
		}
		switch {
		case study.Is(name):
		case notRun == nil:
			game, err := p.game(info.Game)
			if err != nil {
				return err
			}
			if err := shelf.add(spec, game); err != nil && info.Summary != nil {
				return err
			}
			shelf.follow(spec, game)
		default:
			if err := shelf.add(spec, site.Games...); err != nil {
				return err
			}
		}
	}
	site.Agents = shelf.agents
	return nil
}
