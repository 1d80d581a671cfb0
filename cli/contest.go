package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/journal"
	"github.com/spar/spar/search"
)

// playFlags say how games between agents are played.
func playFlags() []urfave.Flag {
	return []urfave.Flag{
		depthFlag(),
		numberFlag("second-best", 0.0, 0, 1, "play the second-best move with chance `P`"),
		numberFlag("epsilon", 0.0, 0, 1, "play a random move with chance `P`"),
		textFlag("openings", "random", "begin games at start, after random:N plies, or at the lines of a `FILE`"),
		numberFlag("max-plies", 0, 1, games.PlyLimit, "draw a game after `N` plies, instead of the game's own limit"),
		seedFlag(), workersFlag(), jsonFlag(),
	}
}

// contest is what the arguments GAME AGENT... and the playFlags name.
type contest struct {
	game     *games.Game
	agents   []*agents.Agent
	openings arena.Openings
	seed     uint64
	venue    arena.Venue
	workers  int
}

func (p *program) contest(c *urfave.Context) (*contest, error) {
	game, err := p.game(c.Args().First())
	if err != nil {
		return nil, err
	}
	game = game.WithMaxPlies(get[int](c, "max-plies"))
	t := &contest{game: game, seed: uint64(get[int](c, "seed")), workers: get[int](c, "workers")}
	t.venue = arena.New(game, t.workers)
	defaults := search.Options{Depth: get[int](c, "depth"), SecondBest: get[float64](c, "second-best"), Epsilon: get[float64](c, "epsilon")}
	for _, spec := range c.Args().Tail() {
		agent, err := p.agents.Load(game, spec, defaults)
		if err != nil {
			return nil, refused(err)
		}
		t.agents = append(t.agents, agent)
	}
	t.openings, err = arena.LoadOpenings(game, c.String("openings"))
	return t, refused(err)
}

// watched returns a venue that shows how many of some games have been played.
func (t *contest) watched(progress *meter, total int) arena.Venue {
	var played arena.Outcomes
	return &journal.Venue{Inner: t.venue, Workers: t.workers, Games: &played, Rest: func(bool) error {
		progress.show(len(played), total, grouped(len(played))+" games")
		return nil
	}}
}
