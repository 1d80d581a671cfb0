package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
)

// changeBudget gives the runs of a comparison's entrants a budget in place of their length, unless they have it.
func (s *Setup) changeBudget(ctx context.Context, lab *study.Lab, budget int) error {
	learners := s.learners()
	before := learners[0].Lengths()
	for _, resolved := range learners {
		if !maps.Equal(limits(resolved.Lengths()), limits(before)) {
			return errors.New("the entrants differ in length, and one --budget would undo that: start a new comparison")
		}
	}
	if maps.Equal(limits(before), config.Lengths{"budget": float64(budget)}) {
		return nil
	}
	if err := checkUnspent(lab, budget); err != nil {
		return err
	}
	s.Plan.Budget, s.budgetBefore = budget, int(before["budget"])
	if err := s.takeBudget(); err != nil {
		return err
	}
	for _, resolved := range s.learners() {
		if _, err := resolved.Prepare(ctx, lab.Env); err != nil {
			return err
		}
	}
	return nil
}

// limits returns the lengths that set a limit.
func limits(lengths config.Lengths) config.Lengths {
	lengths = maps.Clone(lengths)
	maps.DeleteFunc(lengths, func(_ string, length float64) bool { return length == 0 })
	return lengths
}

// checkUnspent refuses a budget that a run has reached.
func checkUnspent(lab *study.Lab, budget int) error {
	for _, name := range runNames(lab.Plan) {
		run, err := runs.Read(lab.RunDir(name))
		if err != nil {
			return err
		}
		played := 0
		if run.Summary != nil {
			played = run.Summary.GamesPlayed
		} else if len(run.Rows) > 0 {
			played = run.Rows[len(run.Rows)-1].Games
		}
		if played >= budget {
			return fmt.Errorf("the run %s has played %d games already, and --budget counts from its start: give more", name, played)
		}
	}
	return nil
}

// takeBudget gives the configs of the entrants that learn the plan's budget, if it has one.
func (s *Setup) takeBudget() (err error) {
	for i, name := range s.Plan.Entrants {
		if s.Plan.Budget == 0 || s.Plan.IsControl(name) {
			continue
		}
		if s.configs[i], err = s.configs[i].With(s.Plan.Length()); err != nil {
			return err
		}
	}
	return nil
}
