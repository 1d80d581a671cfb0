package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/lab/runs"
)

// runResult is the end of a run.
type runResult struct {
	Champion string `json:"champion"`
	Run      string `json:"run"`
	*runs.Summary
	CPUSeconds       float64 `json:"cpu_seconds"`
	MeasuringSeconds float64 `json:"measuring_seconds"`
	program, game    string
	budget           int
}

func (r runResult) describe(w io.Writer) {
	fmt.Fprintf(w, "The run played %s games in %.0f s of CPU time, and measuring took %.0f s more.\n", grouped(r.GamesPlayed), r.CPUSeconds, r.MeasuringSeconds)
	fmt.Fprint(w, "Its champion, in fresh games, with 95% intervals:\n\n")
	r.Table().Describe(w)
	if r.Rating != nil {
		fmt.Fprintf(w, "\n%s\n", r.Rating.Verdict())
	}
	if r.KeptInit {
		fmt.Fprintf(w, "\n%s\n", runs.KeptInitNote)
	}
	if r.Front != nil {
		fmt.Fprintf(w, "\n%s\n", r.Front.Verdict(r.Run))
		fmt.Fprintf(w, "%s lists the whole front.\n", filepath.Join(r.Run, runs.FrontFile))
	}
	agent := r.Run
	if _, options := names.Split(agent); options != "" {
		agent = r.Champion
	}
	fmt.Fprintf(w, "\nThe champion is %s, and %s shows how it learned. To try next:\n", r.Champion, filepath.Join(r.Run, report.File))
	fmt.Fprintf(w, "  %s match %s %s wpc,depth=4\n", r.program, r.game, shellWord(agent))
	fmt.Fprintf(w, "  %s rate %s %s\n", r.program, r.game, shellWord(agent))
	fmt.Fprintf(w, "  %s analyze %s %s\n", r.program, r.game, shellWord(agent))
	fmt.Fprintf(w, "  %s resume %s --budget %d\n", r.program, shellWord(r.Run), 2*max(r.budget, r.GamesPlayed))
}
