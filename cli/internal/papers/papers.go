// Package papers repeats published experiments, and sets what it measures beside their figures.
package papers

import (
	"context"
	"fmt"
	"math"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
)

// Experiment is one source's.
type Experiment struct {
	Name   string      `json:"name"`
	Title  string      `json:"title"`
	Game   *games.Game `json:"-"`
	Depths []int       `json:"-"` // those that it may be run at, the usual one first
	run    func(context.Context, *trial) error
}

// NeuroChess is the name of the experiment that takes records.
const NeuroChess = "neurochess"

// All lists the experiments.
func All() []Experiment {
	return []Experiment{
		{"johnson", "Johnson: NEAT with NSGA-II for Othello", othello.Game, []int{2, 3}, johnson},
		{"johnson-variants", "Johnson: what each detail of his program is worth", othello.Game, nil, johnsonVariants},
		{"garcia", "Garcia: deep Q-learning for checkers", checkers.Game, nil, garcia},
		{"garcia-variants", "Garcia: what each detail of his board model is worth", checkers.Game, nil, garciaVariants},
		{"minimax-checkers", "Minimax checkers: positions, pruning and depth", checkers.Game, nil, minimaxCheckers},
		{"wyman", "Wyman: a genetic algorithm for king and pawn against king", chess.Game, nil, wyman},
		{"wyman-variants", "Wyman: what each choice that he leaves open is worth", chess.Game, nil, wymanVariants},
		{NeuroChess, "Thrun: NeuroChess, by temporal differences and explanation", chess.Game, nil, neurochess},
		{"gleich", "Gleich: genetic programming for king and rook against king", chess.Game, nil, gleich},
		{"seliger", "Seliger: networks that choose a move without search", chess.Game, nil, seliger},
	}
}

// Find returns the experiment with a name.
func Find(name string) (Experiment, error) {
	var known []string
	for _, e := range All() {
		if e.Name == name {
			return e, nil
		}
		known = append(known, e.Name)
	}
	return Experiment{}, suggest.Unknown("experiment", name, known)
}

// Result is what an experiment measured.
type Result struct {
	Name    string       `json:"name"`
	Quick   bool         `json:"quick"`
	Figures []Figure     `json:"figures"`
	Page    *report.Page `json:"-"`
}

// Figure is one number of an experiment. What does not apply is nil.
type Figure struct {
	Name      string   `json:"name"`
	Published *float64 `json:"published"`
	Measured  *float64 `json:"measured"`
	Low       *float64 `json:"measured_low"`
	High      *float64 `json:"measured_high"`
}

// Run does what is left of the experiment, and publishes its report.
func (e Experiment) Run(ctx context.Context, lab *study.Lab) (*Result, error) {
	lab.Learners = teacher.Learners() // whatever a program has put in their place
	t := &trial{Lab: lab, Result: Result{Name: e.Name, Quick: lab.Quick, Page: &report.Page{Title: e.Title}}}
	if lab.Quick {
		t.Page.Title += " (quick version)"
		t.Page.Warn("This is the quick version. It is far smaller than the experiment, and its figures cannot be held against the published ones.")
	}
	t.Page.Lead("This repeats an experiment that its source describes. The first table has what was measured here, beside any figure " +
		"that the source published. A range in brackets is a 95% interval, and a figure without one may be luck unless it is an exact count.")
	t.figures = report.NewTable("figure", "published", "measured")
	t.Page.Table("figures", t.figures)
	if err := e.run(ctx, t); err != nil {
		return nil, err
	}
	return &t.Result, lab.Publish(t.Page)
}

// trial is an experiment in progress.
type trial struct {
	*study.Lab
	Result
	figures *report.Table
}

// unpublished stands for a figure that the source does not give.
var unpublished = math.NaN()

// exactly returns an estimate that has no interval.
func exactly(x float64) arena.Estimate {
	return arena.Estimate{Value: x, Low: math.NaN(), High: math.NaN()}
}

// figure adds to the experiment's main table.
func (t *trial) figure(name, verb string, published float64, measured arena.Estimate) {
	t.Figures = append(t.Figures, Figure{name, report.Finite(published), report.Finite(measured.Value), report.Finite(measured.Low), report.Finite(measured.High)})
	t.figures.Add(report.Text(name), report.Number(verb, published), report.Range(verb, measured))
}

func (t *trial) sized(whole, quick int) int { return t.repeat(0).sized(whole, quick) }

// plan prepares a run of a recipe with some settings changed, which [study.Lab.Run] then finishes.
func (t *trial) plan(ctx context.Context, name, learner, recipe string, seed uint64, changes settings.Layer) error {
	kind, err := teacher.Learners().Find(learner)
	if err != nil {
		return err
	}
	changes["seed"] = settings.Typed(fmt.Sprint(seed))
	resolved, err := config.Resolve(ctx, kind, recipe, t.Env, config.Source{Layer: changes})
	if err != nil {
		return err
	}
	defer t.Ahead(ctx, name)
	return t.Prepare(name, resolved)
}
