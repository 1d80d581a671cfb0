// Package learn holds what all learners share: their common [Settings], the [Env] that they run in,
// and the [Progress] that they report.
package learn

import (
	"context"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// Method is a learner with all its settings. It prints nothing and writes no files. Its result
// depends on the game and the settings alone.
type Method interface {
	// Shared returns the settings that every learner has.
	Shared() *Settings
	// Adopt makes the settings describe a model, so that a run can start from it.
	Adopt(*models.Model)
	// Check finds what would stop a run, without doing its work.
	Check(Env) error
	// Run learns until the run has its full length, and then holds a play-off.
	Run(context.Context, Env) (Result, error)
}

// Env is the world around a run. Only Game is needed.
type Env struct {
	Game    *games.Game
	Workers int            // 0 means one on each core
	Agents  agents.Catalog // names for opponents, beside the built-in ones
	// Venue plays the matches in place of this machine's arena. Its game has the settings' MaxPlies.
	Venue arena.Venue
	// Resume is a checkpoint of a run with the same settings, apart from its length.
	Resume []byte
	// Report hears of each generation or round. An error from it ends the run.
	Report func(Progress) error
	// Context, if set, ends a Check that has long files to read.
	Context context.Context
}

// Progress is the state of a run after one more generation or round.
type Progress struct {
	Step    int           // counted from 1
	Games   int           // played so far
	Planned int           // the games that the run will have played when its play-off begins
	Tally   arena.Tally   // of this step's games, from the learner's side
	Leader  *models.Model // the best guess at a champion so far
	Metrics []Metric      // the learner's own, with the same names at every step
	Fitness []Axis        // of the population, if the learner has one

	// Checkpoint returns what [Env.Resume] takes to go on from here. It may be called during this
	// report, and during any call to the Venue before the next.
	Checkpoint func() ([]byte, error)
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

// Result is what a finished run leaves.
type Result struct {
	Champion *models.Model
	Games    int  // the play-off's included
	KeptInit bool // the play-off did not show a model to be better than Init, so that is the champion
}
