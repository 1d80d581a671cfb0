package cli

import (
	"fmt"
	"io"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/search"
)

func (p *program) matchCommand() *urfave.Command {
	return &urfave.Command{
		Name: "match", ArgsUsage: "GAME A B",
		Usage: "play two agents against each other",
		Description: "An agent is random, wpc, an agent file or a run folder. Options after it win over the flags:\n" +
			"wpc,depth=4,second-best=0.05. Each opening is played twice, with the colours swapped.",
		Flags:  append(playFlags(), numberFlag("games", 1000, 1, arena.MaxGames, "play `N` games in all")),
		Action: p.match,
	}
}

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
	arena    *arena.Arena
}

func (p *program) contest(c *urfave.Context) (*contest, error) {
	game, err := p.game(c.Args().First())
	if err != nil {
		return nil, err
	}
	game = game.WithMaxPlies(get[int](c, "max-plies"))
	t := &contest{game: game, seed: uint64(get[int](c, "seed")), arena: arena.New(game, get[int](c, "workers"))}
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

func (p *program) match(c *urfave.Context) error {
	t, err := p.contest(c)
	if err != nil {
		return err
	}
	total, progress := get[int](c, "games"), p.newMeter()
	defer progress.close()
	var played arena.Outcomes
	for part := 16; len(played) < total; {
		began := time.Now()
		outcomes, err := t.arena.Play(c.Context, arena.Match{
			A: t.agents[0], B: t.agents[1], Openings: t.openings, Seed: t.seed, From: len(played), Games: min(part, total-len(played)),
		})
		if err != nil {
			return err
		}
		if played = append(played, outcomes[0]...); time.Since(began) < time.Second/2 {
			part *= 2
		}
		progress.show(len(played), total, grouped(len(played))+" games")
	}
	progress.close()

	r := newMatchResult(t, played)
	if 2*r.Distinct < r.Games {
		fmt.Fprintf(p.stderr, "spar: warning: only %d of the %d games are distinct: use more openings, or --second-best\n", r.Distinct, r.Games)
	}
	return p.print(c, r)
}

type matchResult struct {
	A string `json:"a"`
	B string `json:"b"`
	runs.Record
	Elo     *float64   `json:"elo"`
	EloLow  *float64   `json:"elo_low"`
	EloHigh *float64   `json:"elo_high"`
	Margin  float64    `json:"mean_margin"`
	Sides   []sideLine `json:"sides"`
	elo     arena.Estimate
}

type sideLine struct {
	Side string `json:"side"`
	arena.Tally
}

func newMatchResult(t *contest, played arena.Outcomes) matchResult {
	elo := played.Score().Elo()
	r := matchResult{
		A: t.agents[0].Name, B: t.agents[1].Name, Record: runs.RecordOf(played),
		Elo: finite(elo.Value), EloLow: finite(elo.Low), EloHigh: finite(elo.High), elo: elo,
		Margin: played.Mean(func(o arena.Outcome) float64 { return float64(o.Margin) }),
	}
	for _, side := range []games.Side{games.First, games.Second} {
		r.Sides = append(r.Sides, sideLine{t.game.SideName(side), played.As(side).Tally()})
	}
	return r
}

func (r matchResult) describe(w io.Writer) {
	fmt.Fprintf(w, "%s against %s: %s games, %s distinct\n\n", r.A, r.B, grouped(r.Games), grouped(r.Distinct))
	fmt.Fprintln(w, "\twins\tdraws\tlosses")
	for _, s := range r.Sides {
		fmt.Fprintf(w, "as %s\t%d\t%d\t%d\n", s.Side, s.Wins, s.Draws, s.Losses)
	}
	fmt.Fprintf(w, "in all\t%d\t%d\t%d\n\n", r.Wins, r.Draws, r.Losses)
	fmt.Fprintf(w, "win rate\t%s\n", percentage(r.WinRate, r.WinRateLow, r.WinRateHigh))
	fmt.Fprintf(w, "score\t%s\n", fraction(r.Score, r.ScoreLow, r.ScoreHigh))
	fmt.Fprintf(w, "Elo\t%+.0f (%+.0f to %+.0f)\n", r.elo.Value, r.elo.Low, r.elo.High)
	fmt.Fprintf(w, "mean margin\t%+.1f\n\nIntervals are 95%%, over openings.\n", r.Margin)
}
