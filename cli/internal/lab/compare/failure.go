package compare

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Failure is an entrant that is left out, because one of its runs failed.
type Failure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// leaveOut takes an entrant whose run failed out of the comparison, with all its seeds. It returns the cause
// if that must stop the comparison instead. The reason is stored for a report, which cannot try the run again.
func (c *comparison) leaveOut(ctx context.Context, i int, run string, cause error) (err error) {
	step, reason := run+"-failure", cause.Error()
	learners, _ := c.learners()
	switch {
	case slices.Equal(learners, c.entrants[i:i+1]): // no other learns
		return cause
	case !c.IsClaimed():
		reason, err = study.Load[string](c.Lab, step)
		if errors.Is(err, fs.ErrNotExist) {
			return cause
		}
	case ctx.Err() == nil && c.goesOnWithout(i, cause):
		err = study.Store(c.Lab, step, reason)
	default:
		return cause
	}
	if err != nil {
		return err
	}
	gone := c.entrants[i]
	c.failures = append(c.failures, Failure{Name: gone, Reason: reason})
	c.field.Agents = slices.DeleteFunc(c.field.Agents, func(a *agents.Agent) bool {
		isEntered := a.Name == gone && c.IsControl(gone) && gone != c.opponent()
		return isEntered || strings.HasPrefix(a.Name, gone+", seed ")
	})
	c.entrants = slices.Delete(c.entrants, i, i+1)
	c.numbers = slices.Delete(c.numbers, i, i+1)
	c.trials = slices.Delete(c.trials, i, i+1)
	return nil
}

// goesOnWithout reports whether a failure only leaves an entrant out. That is so if it would come again, or
// if the entrant was added: the others' results must not wait for it.
func (c *comparison) goesOnWithout(i int, cause error) bool {
	if errors.Is(cause, files.ErrDeleted) {
		return false
	}
	_, isFaulty := errors.AsType[learn.Fault](cause)
	isAdded := c.numbers[i] >= len(c.Before(0).Entrants)
	return isAdded || isFaulty || errors.Is(cause, models.ErrDiverged)
}

// describeFailures says in a sentence who is left out, or nothing if nobody is.
func describeFailures(failures []Failure) string {
	var names []string
	for _, failure := range failures {
		names = append(names, failure.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("The results leave out %s, whose training failed.", listed(names))
}
