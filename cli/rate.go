//go:build !js

package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/ladder"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
)

// With neither limit given, a rating stops at the first of these.
const (
	usualRatingTime  = time.Minute
	usualRatingGames = 1000
)

func (p *program) rateCommand() *urfave.Command {
	return &urfave.Command{
		Name: "rate", ArgsUsage: "GAME AGENT",
		Usage: "give an agent's strength as the playouts that mcts needs to match it",
		Description: "It plays short matches against mcts, in turn a little weaker and a little stronger than the agent seems.\n" +
			"With neither --time nor --games, it stops after a minute or " + grouped(usualRatingGames) + " games.",
		Flags: []urfave.Flag{
			textFlag("time", "", "stop after a `TIME` on the clock, such as 30s or 10m"),
			numberFlag("games", 0, 2, arena.MaxGames, "stop after `N` games"),
			textFlag("openings", names.Unseen, "begin games at these `OPENINGS`, as in match"),
			depthFlag(), seedFlag(), workersFlag(), jsonFlag(),
		},
		Action: p.withGame(p.rate),
	}
}

func (p *program) rate(c *urfave.Context, game *games.Game) error {
	limit, err := timeLimit(c)
	if err != nil {
		return err
	}
	most := get[int](c, "games")
	if !c.IsSet("time") && !c.IsSet("games") {
		limit, most = usualRatingTime, usualRatingGames
	}
	t, err := p.contest(c, game)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Context, limit)
	defer cancel()
	progress := p.newMeter()
	climb := ladder.Climb{Game: t.game, Agent: t.agents[0], Openings: t.openings, Seed: t.seed, Games: most}
	climb.Watch = func(games, playouts int) {
		progress.count(fmt.Sprintf("%s games, now against %s playouts", grouped(games), grouped(playouts)))
	}
	rating, err := climb.Rate(ctx, t.venue)
	progress.close()
	if err != nil && ctx.Err() == nil {
		return err
	}
	r := rateResult{Agent: t.agents[0].Name, Rating: rating, Games: rating.Games(), Partial: c.Err() != nil, isCut: err != nil}
	return p.printContest(c, r, r.Partial)
}

type rateResult struct {
	Agent string `json:"agent"`
	ladder.Rating
	Games   int  `json:"games"`
	Partial bool `json:"partial"` // it was interrupted
	isCut   bool // by the clock, or by an interrupt
}

func (r rateResult) describe(w io.Writer) {
	if r.Partial {
		fmt.Fprint(w, "This result is partial: play was interrupted.\n\n")
	}
	fmt.Fprintf(w, "%s against mcts\n\n", r.Agent)
	r.Table().Describe(w)
	fmt.Fprint(w, "\n", r.Verdict())
	if r.Low != nil || r.High != nil {
		fmt.Fprint(w, " The interval is 95%.")
	}
	fmt.Fprintln(w)
	if r.isCut && r.Games > 0 {
		fmt.Fprintf(w, "--games %d repeats these games, and a longer --time narrows it.\n", r.Games)
	}
}
