// Package learn is what a learner is, and all that learners share.
//
// A learner is its settings, its [State] and one step. This package owns the rest: the loop and its
// budget, the opponents and openings, the hall of fame, the play-off and the checkpoints. Learners
// print nothing and write no files, and what they learn depends on the game and the settings alone.
package learn

import (
	"context"
	"fmt"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// Learner is a way to learn, with all its settings: a pointer to a struct that embeds [Settings], and
// so has the first two methods already. Its own settings are its fields that have a toml tag.
type Learner interface {
	// Shared returns the settings that every learner has.
	Shared() *Settings
	// Adopt makes the settings describe a model, so that a run can start from it.
	Adopt(*models.Model)
	// Start checks the settings, and returns the state before the first step. It changes no setting.
	Start(context.Context, *Task) (State, Plan, error)
}

// Fault is an error in a learner's own code. A run that is resumed would meet it again.
type Fault struct{ error }

func (f Fault) Unwrap() error { return f.error }

func faultf(format string, args ...any) error { return Fault{fmt.Errorf(format, args...)} }

// Selector is a [Learner] that may learn from nothing but the results of games. If such a run fails, its
// user is pointed to those that learn from positions.
type Selector interface {
	SelectsByGamesAlone() bool
}

// SingleFinalist is a [Learner] that has one finalist and cannot get worse. Then only a run with an Init has a play-off.
type SingleFinalist interface {
	HasOneFinalist() bool
}

// HasPlayOff reports whether a learner's run can end in a play-off.
func HasPlayOff(learner Learner) bool {
	single, is := learner.(SingleFinalist)
	return !is || !single.HasOneFinalist() || learner.Shared().Init != ""
}

// BudgetFitter is a learner that can make its steps smaller when a budget is too small for one.
type BudgetFitter interface {
	// FitBudget changes only settings that the user has not given, and returns a note if it has.
	FitBudget(isGiven func(key string) bool) (note string)
}

// State is all that a learner knows between two steps: a pointer to a struct, whose exported fields
// are its checkpoint. They are saved by gob, so a field may be added later but not renamed.
type State interface {
	// Step learns once more. A run can be saved in the midst of [Task.Play], as it stood before the step.
	// So until its last game, a step may assign to the state's fields, but not write through them.
	Step(context.Context) (Report, error)
	// Finalists returns the candidates for champion, the likeliest first. It plays no games.
	// It may be called between any two steps, and must not change what they learn. Before the first it may return none.
	Finalists(context.Context) ([]*models.Model, error)
}

// Multiobjective is a state that ends with a Pareto front: the models that no other beats in every objective.
type Multiobjective interface {
	// Front returns those, the smallest first, or none if the settings ask for no front. It is called after Finalists.
	Front(context.Context) ([]Member, error)
}

// Member is a model on a Pareto front.
type Member struct {
	Model      *models.Model
	Objectives []Metric // as they were in training; higher is better
}

// Genealogist is a state that knows how its models were bred.
type Genealogist interface {
	// Ancestry returns the line that led to a finalist, or to a leader that was kept for the play-off, the founder first.
	Ancestry(champion *models.Model) []Ancestor
}

// Ancestor is a genome, with how it came about.
type Ancestor struct {
	Generation       int
	ID, Parent, Mate int // a number from 1, or 0 for none; the Parent is the fitter
	Hidden, Links    int
	Mutations        string // how it differs from its Parent
}

// Restorer is a state that checks itself once it has been read from a checkpoint.
type Restorer interface{ Restored() error }

// Plan is the size of a learner's steps, and how many it wants.
type Plan struct {
	Games       int    // the most that a step plays
	Steps       int    // 0 goes on until the budget is spent
	Pretraining int    // the steps that come before those, and play no games
	Unit        string // what messages call a step, if it has a name of its own
	// Divisible says that a step can play any number of games, and plays [Task.StepGames].
	Divisible bool
	// Incumbent says that the first finalist wins among the finalists unless another clearly beats it.
	Incumbent bool
}

// Report is what a step has to show.
type Report struct {
	Leader  *models.Model // the best guess at a champion so far
	Metrics []Metric      // the learner's own, with the same names at every step
	Fitness []Axis        // of the population, if the learner has one
	Species []Species     // of that population, if it has any
	Shapes  []Shape       // that the leader reads, if the learner evolves those
	// Founders is the first step's report on the population that it began with, before any selection. It needs no Leader.
	Founders *Report
}

// Shape is a table of a pattern network.
type Shape struct {
	Cells  []int // of its first placement
	Reads  int   // its placements
	Slides bool
	Worth  float64 // the size of the values that it predicts with no other shape, where a game's reward is about 1
}

// Species is the size of one species.
type Species struct{ ID, Size int }

// SharedColumns are what is recorded of every step of every run. No [Metric] of a step may take their names.
func SharedColumns() []string {
	return []string{
		"step", "games", "cpu_seconds", "wins", "draws", "losses",
		"held_out_score", "held_out_low", "held_out_high", "leader_size",
	}
}

// Metric is a named measurement.
type Metric struct {
	Name  string
	Value float64 // NaN where it does not apply
}

// Axis is one objective, with its value for each member of a population.
type Axis struct {
	Name   string
	Values []float64
}

// Objective measures how good a model is, given the games that it has just played. Higher is better.
type Objective func(*models.Model, arena.Outcomes) float64

// PopulationObjective measures each model of a generation, which it sees whole. Higher is better.
type PopulationObjective func(Generation) []float64

// Generation is the candidates of one step.
type Generation struct {
	Game   *games.Game
	Models []*models.Model
	Games  []arena.Outcomes // that each has just played, with their Transcripts
}

// Env is the world around a run. Only Game is needed.
type Env struct {
	Game       *games.Game
	Workers    int                  // 0 means one on each core
	Agents     agents.Catalog       // names for opponents, beside the built-in ones
	Objectives map[string]Objective // names for objectives, beside a learner's own
	// PopulationObjectives are more such names.
	PopulationObjectives map[string]PopulationObjective
	// Locate returns a setting's text with its files named where they now are.
	Locate func(text string) string
	// Warn hears of what is left out of those files.
	Warn func(message string)
	// Venue plays the matches in place of this machine's arena. Its game has the settings' MaxPlies.
	Venue arena.Venue
	// Resume is a checkpoint of a run with the same settings, apart from its length.
	Resume []byte
	// Clock returns the CPU seconds that the run has taken, for a Time. By default they count from [Prepare].
	Clock func() float64
	// Report hears of each step. An error from it ends the run.
	Report func(Progress) error
}

// Progress is the state of a run after one more step.
type Progress struct {
	Report
	Step    int         // counted from 1
	Games   int         // played so far
	Spent   float64     // the share of a Time that has gone, or 0 without one
	Planned int         // the games that the run will have played when its play-off begins; under a Time, a guess
	Budget  int         // in the step that uses up a Time, the budget with which the run would have been the same
	Aside   float64     // the CPU seconds of this step that a Time does not count, as they went into timing the run's end
	Tally   arena.Tally // of this step's games, from the learner's side

	// Checkpoint returns what [Env.Resume] takes to go on from here. It may be called during this
	// report, and during any call to the Venue before the next.
	Checkpoint func() ([]byte, error)
}

// Result is what a finished run leaves.
type Result struct {
	Champion *models.Model
	Games    int        // the play-off's included
	Front    []Member   // if the learner keeps one
	Ancestry []Ancestor // of the champion, if the learner keeps that
	KeptInit bool       // the play-off did not show a model to be better than Init, so that is the champion
}
