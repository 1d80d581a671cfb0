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
	"sync"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/internal/ui/web"
)

func (p *program) serveCommand() *urfave.Command {
	return &urfave.Command{
		Name: "serve", ArgsUsage: "[AGENT...]",
		Usage:       "play and watch agents in a browser",
		Description: "wpc and random are always there. A run folder also shows its report, while it is still going too.",
		Flags:       []urfave.Flag{textFlag("listen", "127.0.0.1:8080", "listen at `HOST:PORT`; with no host, on 127.0.0.1")},
		Action:      p.serve,
	}
}

func (p *program) serve(c *urfave.Context) error {
	host, port, err := net.SplitHostPort(c.String("listen"))
	if err != nil {
		return wrongCall{fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080: %w", err)}
	}
	site := web.Site{Host: cmp.Or(host, "127.0.0.1"), Patience: 10 * time.Second, Searches: runtime.GOMAXPROCS(0)}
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

// furnish gives a site the games, and the agents and runs on the command line.
func (p *program) furnish(c *urfave.Context, site *web.Site) error {
	site.Games = slices.DeleteFunc(slices.Clone(p.games), func(game *games.Game) bool { return game.Err() != nil })
	type offer struct {
		game *games.Game
		spec string
	}
	var offers []offer
	loaded := map[offer]*agents.Agent{}
	for _, spec := range append(c.Args().Slice(), "wpc", "random") {
		name, _ := names.Split(spec)
		info, notRun := runs.ReadInfo(name)
		if notRun == nil && !slices.Contains(site.Runs, name) {
			site.Runs = append(site.Runs, name)
		}
		var failure error
		before := len(offers)
		for _, game := range site.Games {
			agent, err := p.agent(c, game, spec)
			if o := (offer{game, spec}); err == nil || notRun == nil && info.Summary == nil && info.Game == game.Name() {
				offers, loaded[o] = append(offers, o), agent
			}
			failure = cmp.Or(failure, err)
		}
		if len(offers) == before {
			return cmp.Or(failure, errors.New("there are no games"))
		}
	}
	var loading sync.Mutex
	site.Agents = func(game *games.Game) (all []*agents.Agent) {
		loading.Lock()
		defer loading.Unlock()
		for _, o := range offers {
			if o.game == game && loaded[o] == nil {
				loaded[o], _ = p.agent(c, game, o.spec) // until its run has finished, there is none
			}
			if o.game == game && loaded[o] != nil && !slices.Contains(all, loaded[o]) {
				all = append(all, loaded[o])
			}
		}
		return all
	}
	return nil
}
