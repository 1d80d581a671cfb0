package cli

import (
	"fmt"
	"io"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/runs"
)

// runResult is the end of a run.
type runResult struct {
	Champion string `json:"champion"`
	Run      string `json:"run"`
	*runs.Summary
	CPUSeconds    float64 `json:"cpu_seconds"`
	program, game string
	budget        int
}

func (r runResult) describe(w io.Writer) {
	fmt.Fprintf(w, "The run played %s games in %.0f s of CPU time. Its champion, in fresh games, with 95%% intervals:\n\n",
		grouped(r.GamesPlayed), r.CPUSeconds)
	fmt.Fprintln(w, "depth\topponent\topenings\twins\tdraws\tlosses\twin rate\tscore")
	for _, f := range r.HeldOut {
		openings := f.Openings
		if f.SecondBest > 0 {
			openings += fmt.Sprintf(", %g%% second-best", 100*f.SecondBest)
		}
		fmt.Fprintf(w, "%d\t%s\t%s\t%d\t%d\t%d\t%s\t%s\n", f.Depth, f.Opponent, openings, f.Wins, f.Draws, f.Losses,
			percentage(f.WinRate, f.WinRateLow, f.WinRateHigh), fraction(f.Score, f.ScoreLow, f.ScoreHigh))
	}
	agent := r.Run
	if _, options := agents.Split(agent); options != "" {
		agent = r.Champion
	}
	fmt.Fprintf(w, "\nThe champion is %s. To try next:\n", r.Champion)
	fmt.Fprintf(w, "  %s match %s %s wpc,depth=4\n", r.program, r.game, shellWord(agent))
	fmt.Fprintf(w, "  %s analyze %s %s\n", r.program, r.game, shellWord(agent))
	fmt.Fprintf(w, "  %s resume %s --budget %d\n", r.program, shellWord(r.Run), 2*max(r.budget, r.GamesPlayed))
}
