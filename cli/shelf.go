//go:build !js

package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
)

// shelf holds the agents that a site offers. It loads one again when its file has changed.
type shelf struct {
	load    func(*games.Game, string) (*agents.Agent, error)
	catalog agents.Catalog

	sync.Mutex
	offers []*offer
}

type offer struct {
	game    *games.Game
	spec    string
	agent   *agents.Agent // nil until its run has a champion
	written time.Time     // when its file was

	isRun bool
	front []*offer
}

// add offers an agent in each of some games that it can play, of which there must be one.
func (s *shelf) add(spec string, all ...*games.Game) (failure error) {
	before := len(s.offers)
	for _, game := range all {
		o := &offer{game: game, spec: spec}
		if err := s.refresh(o); err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		s.offers = append(s.offers, o)
		if o.agent.Model != nil { // it names its game
			break
		}
	}
	if len(s.offers) > before {
		return nil
	}
	return failure
}

// follow offers a run's champion and front, whenever it has them.
func (s *shelf) follow(spec string, game *games.Game) {
	if last := len(s.offers) - 1; last < 0 || s.offers[last].spec != spec {
		s.offers = append(s.offers, &offer{game: game, spec: spec})
	}
	s.offers[len(s.offers)-1].isRun = true
}

// refresh keeps the agent that it has if a newer one cannot be read.
func (s *shelf) refresh(o *offer) error {
	name, _ := names.Split(o.spec)
	var written time.Time
	if info, err := os.Stat(s.catalog.File(name)); err == nil {
		written = info.ModTime()
	}
	if o.agent != nil && written.Equal(o.written) {
		return nil
	}
	agent, err := s.load(o.game, o.spec)
	if err == nil {
		o.agent, o.written = agent, written
	}
	return err
}

// listFront brings the members of a run's front up to date.
func (o *offer) listFront() {
	dir, _ := names.Split(o.spec)
	info, err := runs.ReadInfo(dir)
	if err != nil || info.Summary == nil || info.Summary.Front == nil {
		return
	}
	earlier := o.front
	o.front = nil
	for _, member := range info.Summary.Front.Members {
		next := &offer{game: o.game, spec: filepath.Join(dir, filepath.FromSlash(member.Agent))}
		if i := slices.IndexFunc(earlier, func(e *offer) bool { return e.spec == next.spec }); i >= 0 {
			next = earlier[i]
		}
		if filepath.IsLocal(member.Agent) {
			o.front = append(o.front, next)
		}
	}
}

// agents returns those of a game, with the fronts last.
func (s *shelf) agents(game *games.Game) (all []*agents.Agent) {
	s.Lock()
	defer s.Unlock()
	offers := slices.DeleteFunc(slices.Clone(s.offers), func(o *offer) bool { return o.game != game })
	for _, o := range offers {
		if o.isRun {
			o.listFront()
			offers = append(offers, o.front...)
		}
	}
	for _, o := range offers {
		_ = s.refresh(o) // until its run has finished, there is none
		if o.agent != nil && !slices.ContainsFunc(all, func(a *agents.Agent) bool { return a.Name == o.agent.Name }) {
			all = append(all, o.agent)
		}
	}
	return all
}
