package rl

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/suggest"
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

func (r *run) prepareTeacher() (err error) {
	if r.lessons() == 0 {
		return nil
	}
	if len(r.TeacherWeights) != len(r.TeacherFeatures) {
		return fmt.Errorf("there are %d teacher-features but %d teacher-weights", len(r.TeacherFeatures), len(r.TeacherWeights))
	}
	var known []string
	for _, feature := range r.gym.Game.Features() {
		known = append(known, feature.Name)
	}
	for _, name := range r.TeacherFeatures {
		if !slices.Contains(known, name) {
			return fmt.Errorf("teacher-features are not those of %s: %w", r.gym.Game.Name(), suggest.Unknown("feature", name, known))
		}
		r.course.rows = append(r.course.rows, slices.Index(known, name))
	}
	r.Judge = r.gym.NewModel()
	r.Judge.Inputs = models.Inputs{Board: models.NoBoard, Features: r.gym.Game.Features()}
	if r.Judge.MLP, err = r.newMLP(r.Judge.Inputs, r.TeacherHidden, models.Tanh); err != nil {
		return fmt.Errorf("teacher-hidden: %w", err)
	}
	return nil
}

// lesson is one epoch of the judge on the weak labels, or of the model on the judge's verdicts.
func (r *run) lesson(ctx context.Context) (done report, err error) {
	if r.course.labelled == nil {
		r.course.labelled = r.label()
	}
	pupil, examples := &r.Judge, r.course.labelled
	if r.Step >= r.TeacherEpochs {
		if r.course.judged == nil {
			if r.course.judged, err = r.judge(examples); err != nil {
				return done, err
			}
		}
		pupil, examples = &r.Online, r.course.judged
	}
	taught, heldOut := slices.Clone(examples[:len(examples)*4/5]), examples[len(examples)*4/5:]
	if *pupil, done.loss, err = r.fit(ctx, *pupil, taught, r.TeacherBatch, random.New(r.Seed, random.Teaching, uint64(r.Step))); err != nil {
		return done, err
	}
	if (r.Step+1)%r.TeacherEpochs == 0 {
		r.Adam, r.Target, r.Average = models.Adam{}, r.Online, r.Online
	}

	values, err := (*pupil).Predict(r.gym.Game, heldOut)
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
func (r *run) label() []models.Example {
	c, album := r.gym.Game.NewCursor(), newAlbum(r.gym.Game, r.TeacherStates, true)
	var explore func(depth int)
	explore = func(depth int) {
		if depth == 0 {
			album.add(c.Here().At(0)).Target = r.weakLabel(c.Here().At(0))
			return
		}
		for _, m := range c.Moves() {
			if len(album.examples) < r.TeacherStates {
				c.Push(m)
				explore(depth - 1)
				c.Pop()
			}
		}
	}
	for depth, before := 0, -1; len(album.examples) > before; depth++ {
		before = len(album.examples)
		explore(depth)
	}
	shuffle(album.examples, random.New(r.Seed, random.Teaching))
	return album.examples
}

func (r *run) weakLabel(v games.View) float32 {
	sum := 0.0
	for i, row := range r.course.rows {
		sum += float64(r.TeacherWeights[i] * float64(v.Feature(row)))
	}
	if sum > 0 {
		return 1
	}
	return -1
}

// judge replaces weak labels with the judge's verdicts, which count for less where the two differ.
func (r *run) judge(labelled []models.Example) ([]models.Example, error) {
	verdicts, err := r.Judge.Predict(r.gym.Game, labelled)
	judged := slices.Clone(labelled)
	for i, verdict := range verdicts {
		doubt := judged[i].Target - verdict
		judged[i].Target, judged[i].Weight = verdict, 1/(1+max(doubt, -doubt))
	}
	return judged, err
}
