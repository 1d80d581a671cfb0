package api

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

// Bundle returns what a static site needs beside its program: a line with the game's name, and the packed agent.
func Bundle(game *games.Game, agent *agents.Agent) ([]byte, error) {
	packed, err := agent.Pack()
	return slices.Concat([]byte(game.Name()+"\n"), packed), err
}

// Unbundle returns the service of a static site, which has one game.
func Unbundle(bundle []byte, all []*games.Game, catalog agents.Catalog) (*Service, error) {
	name, packed, _ := bytes.Cut(bundle, []byte("\n"))
	game := games.Find(all, string(name))
	if game == nil {
		return nil, fmt.Errorf("the site's program has no game %.40q: export it again", name)
	}
	own, err := catalog.Unpack(game, packed)
	if err != nil {
		return nil, fmt.Errorf("the site's agent cannot be read: %w", err)
	}
	offered := []*agents.Agent{own}
	for _, name := range Standard {
		agent, err := catalog.Load(game, name, search.Options{})
		if err != nil {
			return nil, err
		}
		offered = append(offered, agent)
	}
	offer := Offer{Games: []*games.Game{game}, Patience: UsualPatience, Searches: 1}
	offer.Agents = func(*games.Game) []*agents.Agent { return offered }
	return New(offer), nil
}
