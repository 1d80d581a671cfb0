//go:build !js

package cli

import (
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
)

func (p *program) matchCommand() *urfave.Command {
	return &urfave.Command{
		Name: "match", ArgsUsage: "GAME A B",
		Usage: "play two agents against each other",
		Description: "An agent is random, wpc, mcts, an agent file, a run folder, or an engine such as uci:stockfish.\n" +
			"Options after it win over the flags: wpc,depth=4,second-best=0.05. Each opening is played twice, with the colours swapped.",
		Flags: append(playFlags(),
			numberFlag("games", 1000, 1, arena.MaxGames, "play `N` games in all"),
			textFlag("sprt", "", "stop once it is clear which of `ELO0,ELO1` is nearer to A's lead, or after --games or "+grouped(sprtGames))),
		Action: p.withGame(p.match),
	}
}

func (p *program) match(c *urfave.Context, game *games.Game) error {
	test, err := parseSPRT(c)
	if err != nil {
		return wrongCall{err}
	}
	t, err := p.contest(c, game)
	if err != nil {
		return err
	}
	total := get[int](c, "games")
	if test != nil && !c.IsSet("games") {
		total = sprtGames
	}
	var played arena.Outcomes
	partial, err := p.play(c, t, total, func(venue arena.Venue) error {
		for len(played) < total && !test.decided() {
			m := arena.Match{A: t.agents[0], B: t.agents[1], Openings: t.openings, Seed: t.seed, From: len(played), Games: total - len(played)}
			if test != nil {
				m.Games = min(m.Games, test.sprt().NextLook(m.From)-m.From)
			}
			outcomes, err := venue.Play(c.Context, m)
			played = append(played, outcomes[0]...)
			if test != nil && len(played) > 0 {
				test.look(played)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(played) == 0 {
		return p.printContest(c, noResult{Partial: true}, partial)
	}
	r := newMatchResult(t, played)
	r.SPRT, r.Partial, r.planned = test, partial, total
	if r.Repetitive() {
		fmt.Fprintf(p.stderr, "spar: warning: only %d of the %d games are distinct: use more openings, or --second-best\n", r.Distinct, r.Games)
	}
	return p.printContest(c, r, partial)
}

type matchResult struct {
	A string `json:"a"`
	B string `json:"b"`
	measure.Record
	Elo     *float64        `json:"elo"`
	EloLow  *float64        `json:"elo_low"`
	EloHigh *float64        `json:"elo_high"`
	Margin  float64         `json:"mean_margin"`
	Sides   []sideLine      `json:"sides"`
	SPRT    *sequentialTest `json:"sprt"`
	Partial bool            `json:"partial"` // it was interrupted
	elo     arena.Estimate
	planned int // games
}

type sideLine struct {
	Side string `json:"side"`
	arena.Tally
}

func newMatchResult(t *contest, played arena.Outcomes) matchResult {
	elo := played.Score().Elo()
	r := matchResult{
		A: t.agents[0].Name, B: t.agents[1].Name, Record: measure.RecordOf(played),
		Elo: report.Finite(elo.Value), EloLow: report.Finite(elo.Low), EloHigh: report.Finite(elo.High), elo: elo,
		Margin: played.Mean(func(o arena.Outcome) float64 { return float64(o.Margin) }),
	}
	for _, side := range []games.Side{games.First, games.Second} {
		r.Sides = append(r.Sides, sideLine{t.game.SideName(side), played.As(side).Tally()})
	}
	return r
}

func (r matchResult) describe(w io.Writer) {
	if r.Partial {
		fmt.Fprintf(w, "This result is partial: play stopped after %s of %s games.\n\n", grouped(r.Games), grouped(r.planned))
	}
	fmt.Fprintf(w, "%s against %s: %s games, %s distinct\n\n", r.A, r.B, grouped(r.Games), grouped(r.Distinct))
	fmt.Fprintln(w, "\twins\tdraws\tlosses")
	for _, s := range r.Sides {
		fmt.Fprintf(w, "as %s\t%d\t%d\t%d\n", s.Side, s.Wins, s.Draws, s.Losses)
	}
	fmt.Fprintf(w, "in all\t%d\t%d\t%d\n\n", r.Wins, r.Draws, r.Losses)
	fmt.Fprintf(w, "win rate\t%s\n", percentage(r.WinRate, r.WinRateLow, r.WinRateHigh))
	fmt.Fprintf(w, "score\t%s\n", report.Range("%.3f", r.ScoreEstimate()))
	fmt.Fprintf(w, "Elo\t%s\n", strings.ReplaceAll(report.Range("%+.0f", r.elo).String(), "Inf", "∞"))
	fmt.Fprintf(w, "mean margin\t%s\n\nIntervals are 95%%, over openings.\n", report.Number("%+.1f", r.Margin))
	if r.SPRT != nil {
		r.SPRT.describe(w)
	}
}
