package learn

import (
	"context"
	"math"
	"sort"

	"github.com/spar/spar/internal/base/cputime"
)

// A run under a Time takes steps until only its end fits in what is left. From there on it is the run of the
// least budget that allows those steps, so that budget repeats it exactly.

// rehearsalShare is the part of a Time after which the run's end is rehearsed. Sooner would be cheaper, and less like the real one.
const rehearsalShare = 0.15

// timer is what a run under a Time knows of its costs, in CPU seconds.
type timer struct {
	clock func() float64
	aside float64 // that the clock has counted for the rehearsal

	isRehearsed bool
	finalists   float64 // the cost of finding them, for each step before
	playOffGame float64
}

func newTimer(env Env) *timer {
	if env.Clock != nil {
		return &timer{clock: env.Clock}
	}
	began := cputime.Seconds()
	return &timer{clock: func() float64 { return cputime.Seconds() - began }}
}

// budgetFor returns the least budget that allows some steps.
func (s Settings) budgetFor(steps int, plan Plan) int {
	games := steps * plan.Games
	return games + sort.Search(s.PlayOff, func(extra int) bool {
		s.Budget = games + extra
		return s.LearningGames() >= games
	})
}

// playOffAfter returns the budget that would end the run after the present step, and the games of its play-off.
func (r *Run) playOffAfter() (budget, playOff int) {
	s, plan := r.lengthSettings(), r.Task.plan
	s.Budget, plan.Steps = s.budgetFor(r.Task.Round(), plan), 0
	_, playOff = s.split(plan)
	return s.Budget, playOff
}

// keepTime ends the run at the present step, if that brings it nearer to its Time than another would.
func (r *Run) keepTime(ctx context.Context, progress *Progress) error {
	t, timer := r.Task, r.timer
	spent := timer.clock() - timer.aside
	progress.Spent = min(spent/t.settings.Time, 1)
	if t.Round() < 1 || t.Round() == t.steps {
		return nil
	}
	budget, playOff := r.playOffAfter()
	if !timer.isRehearsed && spent >= rehearsalShare*t.settings.Time {
		if err := r.rehearse(ctx, playOff); err != nil {
			return err
		}
		progress.Aside = timer.clock() - timer.aside - spent
		timer.aside += progress.Aside
	}
	steps := float64(t.Round())
	whole := spent + float64(steps*timer.finalists) + float64(float64(playOff)*timer.playOffGame)
	affordable := max(math.Round(steps*t.settings.Time/max(whole, 1e-3)), steps)
	progress.Planned = int(min(affordable, float64(t.steps))) * t.plan.Games
	if affordable == steps {
		t.steps, r.playOffGames, progress.Budget = t.Round(), playOff, budget
	}
	return nil
}

// rehearse ends the run as it stands, to learn what that costs, and keeps nothing of it.
func (r *Run) rehearse(ctx context.Context, playOff int) error {
	t, timer := r.Task, r.timer
	venue := t.venue
	t.venue = t.Arena // whose games no journal keeps
	defer func() { t.venue = venue }()
	began := timer.clock()
	finalists, err := r.finalists(ctx)
	if err != nil {
		return err
	}
	found := timer.clock()
	if _, err := t.playOff(ctx, finalists, playOff); err != nil {
		return err
	}
	timer.isRehearsed = true
	timer.finalists = (found - began) / float64(t.Round())
	timer.playOffGame = (timer.clock() - found) / float64(max(playOff, 1))
	return nil
}
