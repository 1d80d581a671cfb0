package pages

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/models"
)

// addOpening says what was run, how strong its champion is and how sure that is, and then what went wrong.
func addOpening(s *runs.Snapshot, p *report.Page, champion *models.Model) {
	unseen := s.Summary.Unseen()
	what := fmt.Sprintf("To learn %s, %s played %s games in %.0f s of CPU time.",
		s.Info.Game, s.Info.Learner, report.Count(s.Summary.GamesPlayed), s.CPUSeconds)
	strong := fmt.Sprintf("Its champion, %s, scores %.3f against %s on %s openings, at depth %d.",
		describeModel(champion), unseen.Score, unseen.Opponent, s.TestOpenings(), unseen.Depth)
	sure := fmt.Sprintf("That is from %s games, which give a 95%% interval of %.3f to %.3f, and say nothing of a run with another seed.",
		report.Count(unseen.Games), unseen.ScoreLow, unseen.ScoreHigh)
	p.Lead(what + " " + strong + " " + sure)
	if s.Summary.HasNotLearned() {
		p.Warn(NotLearned(s.Summary))
	}
	if len(s.Rows) == 0 || s.Rows[len(s.Rows)-1].Step < 2 {
		p.Warn("This run is too short to judge its method by: it took only one generation or round.")
	}
	for _, note := range Notes(s.Summary, s.Info) {
		p.Warn(note)
	}
}

// NotLearned is the verdict on a run that has not.
func NotLearned(s *measure.Summary) string {
	return fmt.Sprintf("The run has not learned to play well: its champion scores %.3f against %s.", s.Unseen().Score, s.Unseen().Opponent)
}

func describeModel(model *models.Model) string {
	size := measure.SizeOf(model)
	if model.Network() != nil {
		return "a network of " + describeSize(size)
	}
	return fmt.Sprintf("tables of %s with %s for each position", report.Counted(model.Size(), "weight"), report.Counted(size.Reads, "read"))
}

// addProgress says how far an unfinished run has come, and whether it is going on.
func addProgress(s *runs.Snapshot, p *report.Page) {
	played := 0
	if len(s.Rows) > 0 {
		played = s.Rows[len(s.Rows)-1].Games
	}
	done := float64(played) / float64(max(s.Planned, 1))
	if limit, _ := strconv.ParseFloat(s.Setting("time"), 64); limit > 0 { // a run that has saved nothing has no settings
		done = s.CPUSeconds / limit
	}
	done = min(done, 1)
	progress := fmt.Sprintf("It has played %s games, and is %d%% of the way through its learning.", report.Count(played), int(100*done))
	if done == 1 {
		progress = fmt.Sprintf("It has played %s games, and has yet to settle on its champion and to measure it.", report.Count(played))
	}
	if files.InUse(s.Dir) {
		p.Unfinished("This run is going on. "+progress, done)
		return
	}
	resume := cmp.Or(s.Info.Program, "spar") + " resume " + names.ShellWord(s.Dir)
	p.Unfinished("This run has stopped before its end. "+progress+" To go on: "+resume, done)
}
