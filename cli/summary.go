//go:build !js

package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/learn"
)

// runResult is the end of a run.
type runResult struct {
	Champion string `json:"champion"`
	Run      string `json:"run"`
	*measure.Summary
	CPUSeconds       float64 `json:"cpu_seconds"`
	MeasuringSeconds float64 `json:"measuring_seconds"`
	program, game    string
	notes            []string
	budget           int
	isByGames        bool // it was selected by games alone, with no gradients
}

func (r runResult) describe(w io.Writer) {
	fmt.Fprintf(w, "The run played %s games in %.0f s of CPU time, and measuring took %.0f s more.\n", grouped(r.GamesPlayed), r.CPUSeconds, r.MeasuringSeconds)
	fmt.Fprint(w, "Its champion, in fresh games, with 95% intervals:\n\n")
	pages.FigureTable(r.HeldOut).Describe(w)
	if r.Rating != nil {
		fmt.Fprintf(w, "\n%s\n", r.Rating.Verdict())
	}
	if r.HasNotLearned() {
		r.advise(w)
	}
	for _, note := range r.notes {
		fmt.Fprintf(w, "\n%s\n", note)
	}
	if r.Front != nil {
		fmt.Fprintf(w, "\n%s\n", pages.FrontVerdict(r.Front, r.Run))
		fmt.Fprintf(w, "%s lists the whole front.\n", filepath.Join(r.Run, runs.FrontFile))
	}
	agent := r.Run
	if _, options := names.Split(agent); options != "" {
		agent = r.Champion
	}
	fmt.Fprintf(w, "\nThe champion is %s, and %s shows how it learned. To try next:\n", r.Champion, filepath.Join(r.Run, report.File))
	fmt.Fprintf(w, "  %s serve %s\n", r.program, names.ShellWord(agent))
	fmt.Fprintf(w, "  %s match %s %s wpc,depth=4\n", r.program, r.game, names.ShellWord(agent))
	fmt.Fprintf(w, "  %s rate %s %s\n", r.program, r.game, names.ShellWord(agent))
	fmt.Fprintf(w, "  %s analyze %s %s\n", r.program, r.game, names.ShellWord(agent))
	if r.Decline == nil {
		fmt.Fprintf(w, "  %s resume %s --budget %d\n", r.program, names.ShellWord(r.Run), 2*max(r.budget, r.GamesPlayed))
	}
}

// advise says that a run has not learned, and what is likelier to.
func (r runResult) advise(w io.Writer) {
	fmt.Fprintf(w, "\n%s\n", pages.NotLearned(r.Summary))
	switch {
	case r.isByGames:
		fmt.Fprint(w, "Games alone tell little about each weight, so a large board takes very many. These also learn from every position:\n")
		fmt.Fprintf(w, "  %s train %s\n  %[1]s evolve %[2]s --recipe lamarck\n", r.program, r.game)
	case r.Decline == nil:
		fmt.Fprintf(w, "Give it a larger budget, and see what this warns of:\n  %s check %s\n", r.program, r.game)
	}
}

func isByGames(learner learn.Learner) bool {
	selector, can := learner.(learn.Selector)
	return can && selector.SelectsByGamesAlone()
}
