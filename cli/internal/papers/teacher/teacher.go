// Package teacher is the algorithm of Garcia's reinforced model: supervised learning, and then deep Q-learning.
// A weak label teaches a network of the features, the judge, whose verdicts teach the model.
package teacher

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/rl"
	"github.com/spar/spar/rl/dqn"
)

//go:embed recipes/*.toml
var files embed.FS

// Learners returns the built-in learners, with this algorithm and its recipes among those of train.
func Learners() recipes.Learners {
	all := recipes.BuiltIn()
	train, _ := all.Find("train") // it is built in
	folder, _ := fs.Sub(files, "recipes")
	return all.With(train.With(folder, recipes.Algorithm{
		Name: "garcia", Summary: "has a weak label teach a network, and goes on by deep Q-learning (Garcia)",
		Defaults: &Settings{TeacherStates: 100_000, TeacherHidden: []int{32, 16}, TeacherEpochs: 32, TeacherBatch: 64},
	}))
}

// Settings are those of deep Q-learning, and of the lessons before it.
type Settings struct {
	dqn.Settings

	TeacherFeatures []string  `toml:"teacher-features" comment:"The features of the weak label."`
	TeacherWeights  []float64 `toml:"teacher-weights" range:"-1e6 1e6" comment:"The weight of each teacher feature. The label is the sign of their sum."`
	TeacherStates   int       `toml:"teacher-states" range:"10 2000000" comment:"The positions, from the top of the game tree. A fifth are held out."`
	TeacherHidden   []int     `toml:"teacher-hidden" range:"1 4096" comment:"The hidden layers of the network of features."`
	TeacherEpochs   int       `toml:"teacher-epochs" range:"1 10000" comment:"The passes over the positions, for each of the two networks."`
	TeacherBatch    int       `toml:"teacher-batch" range:"1 65536" comment:"The positions for each step."`
}

type state struct {
	dqn.State
	Judge *models.Model

	settings *Settings
	task     *learn.Task
	rows     []int // of the weak label's features among the game's
	// These derive from the seed and the Judge, so no checkpoint holds them.
	labelled []models.Example // with the weak label
	judged   []models.Example // with the judge's verdict, weighted by its confidence
}

// Start returns the state before the first lesson.
func (s *Settings) Start(ctx context.Context, task *learn.Task) (_ learn.State, plan learn.Plan, err error) {
	q, err := s.NewState(ctx, task)
	switch {
	case err != nil:
		return nil, plan, err
	case q.Online.MLP == nil:
		return nil, plan, errors.New("the teacher cannot teach n-tuples: choose another model")
	case len(s.TeacherFeatures) == 0:
		return nil, plan, errors.New("the teacher needs teacher-features, as in --recipe garcia-reinforced")
	case len(s.TeacherWeights) != len(s.TeacherFeatures):
		return nil, plan, fmt.Errorf("there are %d teacher-features but %d teacher-weights", len(s.TeacherFeatures), len(s.TeacherWeights))
	}
	t := &state{State: *q, Judge: task.NewModel(), settings: s, task: task}
	var known []string
	for _, feature := range task.Game.Features() {
		known = append(known, feature.Name)
	}
	for _, name := range s.TeacherFeatures {
		if !slices.Contains(known, name) {
			return nil, plan, fmt.Errorf("teacher-features are not those of %s: %w", task.Game.Name(), suggest.Unknown("feature", name, known))
		}
		t.rows = append(t.rows, slices.Index(known, name))
	}
	t.Judge.Inputs = models.Inputs{Board: models.NoBoard, Features: task.Game.Features()}
	if t.Judge.MLP, err = models.NewMLP(len(known), s.TeacherHidden, models.Tanh, random.Derive(s.Seed, random.Weights)); err != nil {
		return nil, plan, fmt.Errorf("teacher-hidden: %w", err)
	}
	plan = q.Plan()
	plan.Pretraining += 2 * s.TeacherEpochs
	return t, plan, nil
}

// Step is a lesson, or once those are over a step of deep Q-learning.
func (t *state) Step(ctx context.Context) (learn.Report, error) {
	if t.task.Step < 2*t.settings.TeacherEpochs {
		return t.lesson(ctx)
	}
	report, err := t.State.Step(ctx)
	return withAccuracy(report, math.NaN(), math.NaN()), err
}

func withAccuracy(report learn.Report, accuracy, majority float64) learn.Report {
	report.Metrics = append(report.Metrics, learn.Metric{Name: "accuracy", Value: accuracy}, learn.Metric{Name: "majority", Value: majority})
	return report
}

// lesson is one epoch of the judge on the weak labels, or of the model on the judge's verdicts.
func (t *state) lesson(ctx context.Context) (_ learn.Report, err error) {
	s := t.settings
	if t.labelled == nil {
		t.labelled = t.label()
	}
	pupil, examples := &t.Judge, t.labelled
	if t.task.Step >= s.TeacherEpochs {
		if t.judged == nil {
			if t.judged, err = t.judge(examples); err != nil {
				return learn.Report{}, err
			}
		}
		pupil, examples = &t.Online, t.judged
	}
	taught, heldOut := slices.Clone(examples[:len(examples)*4/5]), examples[len(examples)*4/5:]
	descent := rl.Descent{Fitter: t.Fitter, Rate: s.LearningRate, Batch: s.TeacherBatch}
	fitted, loss, err := t.Fit(ctx, descent, *pupil, taught, random.New(s.Seed, random.Teaching, uint64(t.task.Step)))
	if err != nil {
		return learn.Report{}, err
	}
	*pupil = fitted
	if (t.task.Step+1)%s.TeacherEpochs == 0 {
		t.Fitter, t.Target, t.Average = new(models.Adam), t.Online, t.Online
	}

	values, err := fitted.Predict(t.task.Game, heldOut)
	var agreed, positive float64
	for i, value := range values {
		if value > 0 == (heldOut[i].Target > 0) {
			agreed++
		}
		if heldOut[i].Target > 0 {
			positive++
		}
	}
	n := float64(len(heldOut))
	return withAccuracy(t.Report(fitted, loss), agreed/n, max(positive, n-positive)/n), err
}

// Restored checks a state that has been read from a checkpoint.
func (t *state) Restored() error {
	if t.Judge == nil {
		return errors.New("it has no judge")
	}
	return t.State.Restored()
}

// label explores the game tree ply by ply, and gives each position that it meets the weak label.
func (t *state) label() []models.Example {
	dataset := learn.NewDataset(t.task.Game, t.Judge.Inputs, t.settings.TeacherStates)
	dataset.Explore(t.task.Game.NewCursor(), t.settings.TeacherStates)
	for i, example := range dataset.Examples {
		dataset.Examples[i].Target = WeakLabel(example.Features, t.rows, t.settings.TeacherWeights)
	}
	rl.Shuffle(dataset.Examples, random.New(t.settings.Seed, random.Teaching))
	return dataset.Examples
}

// WeakLabel is the sign of a weighted sum of some rows of the features.
func WeakLabel(features []float32, rows []int, weights []float64) float32 {
	sum := 0.0
	for i, row := range rows {
		sum += float64(weights[i] * float64(features[row]))
	}
	if sum > 0 {
		return 1
	}
	return -1
}

// judge replaces weak labels with the judge's verdicts, which count for less where the two differ.
func (t *state) judge(labelled []models.Example) ([]models.Example, error) {
	verdicts, err := t.Judge.Predict(t.task.Game, labelled)
	judged := slices.Clone(labelled)
	for i, verdict := range verdicts {
		doubt := judged[i].Target - verdict
		judged[i].Target, judged[i].Weight = verdict, 1/(1+max(doubt, -doubt))
	}
	return judged, err
}
