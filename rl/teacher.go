package rl

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// course is what the teacher teaches from. It derives from the seed, so no checkpoint holds it.
type course struct {
	rows     []int            // of the weak label's features among the game's
	labelled []models.Example // with the weak label
	judged   []models.Example // with the judge's verdict, weighted by its confidence
}

// lessons returns the teacher's steps: the epochs of the judge, then of the model.
func (s *Settings) lessons() int {
	if len(s.TeacherFeatures) == 0 {
		return 0
	}
	return 2 * s.TeacherEpochs
}

func (q *state) prepareTeacher() (err error) {
	if q.lessons() == 0 {
		return nil
	}
	if len(q.TeacherWeights) != len(q.TeacherFeatures) {
		return fmt.Errorf("there are %d teacher-features but %d teacher-weights", len(q.TeacherFeatures), len(q.TeacherWeights))
	}
	var known []string
	for _, feature := range q.task.Game.Features() {
		known = append(known, feature.Name)
	}
	for _, name := range q.TeacherFeatures {
		if !slices.Contains(known, name) {
			return fmt.Errorf("teacher-features are not those of %s: %w", q.task.Game.Name(), suggest.Unknown("feature", name, known))
		}
		q.course.rows = append(q.course.rows, slices.Index(known, name))
	}
	q.Judge = q.task.NewModel()
	q.Judge.Inputs = models.Inputs{Board: models.NoBoard, Features: q.task.Game.Features()}
	seed := random.Derive(q.Seed, random.Weights)
	if q.Judge.MLP, err = models.NewMLP(len(known), q.TeacherHidden, models.Tanh, seed); err != nil {
		return fmt.Errorf("teacher-hidden: %w", err)
	}
	return nil
}

// lesson is one epoch of the judge on the weak labels, or of the model on the judge's verdicts.
func (q *state) lesson(ctx context.Context) (done outcome, err error) {
	if q.course.labelled == nil {
		q.course.labelled = q.label()
	}
	pupil, examples := &q.Judge, q.course.labelled
	if q.task.Step >= q.TeacherEpochs {
		if q.course.judged == nil {
			if q.course.judged, err = q.judge(examples); err != nil {
				return done, err
			}
		}
		pupil, examples = &q.Online, q.course.judged
	}
	taught, heldOut := slices.Clone(examples[:len(examples)*4/5]), examples[len(examples)*4/5:]
	rng := random.New(q.Seed, random.Teaching, uint64(q.task.Step))
	*pupil, done.loss, err = q.fit(ctx, &q.Adam, *pupil, taught, q.fitOptions(q.LearningRate, q.TeacherBatch), rng)
	if err != nil {
		return done, err
	}
	if (q.task.Step+1)%q.TeacherEpochs == 0 {
		q.Adam, q.Target, q.Average = models.Adam{}, q.Online, q.Online
	}

	values, err := (*pupil).Predict(q.task.Game, heldOut)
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
	done.leader, done.accuracy, done.majority = *pupil, agreed/n, max(positive, n-positive)/n
	return done, err
}

// label explores the game tree ply by ply, and gives each position that it meets the weak label.
func (q *state) label() []models.Example {
	dataset := learn.NewDataset(q.task.Game, q.Judge.Inputs, q.TeacherStates)
	dataset.Explore(q.task.Game.NewCursor(), q.TeacherStates)
	for i, example := range dataset.Examples {
		dataset.Examples[i].Target = q.weakLabel(example.Features)
	}
	shuffle(dataset.Examples, random.New(q.Seed, random.Teaching))
	return dataset.Examples
}

func (q *state) weakLabel(features []float32) float32 {
	sum := 0.0
	for i, row := range q.course.rows {
		sum += float64(q.TeacherWeights[i] * float64(features[row]))
	}
	if sum > 0 {
		return 1
	}
	return -1
}

// judge replaces weak labels with the judge's verdicts, which count for less where the two differ.
func (q *state) judge(labelled []models.Example) ([]models.Example, error) {
	verdicts, err := q.Judge.Predict(q.task.Game, labelled)
	judged := slices.Clone(labelled)
	for i, verdict := range verdicts {
		doubt := judged[i].Target - verdict
		judged[i].Target, judged[i].Weight = verdict, 1/(1+max(doubt, -doubt))
	}
	return judged, err
}
