// Package rl learns an evaluator by deep Q-learning, or a pattern network by TD(λ).
//
// The network values positions, for the side to move, and Q of a move is the value of the position
// that it leads to. So a game needs no fixed set of actions, and the result is an ordinary evaluator.
package rl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Run trains a champion.
func (s *Settings) Run(ctx context.Context, env learn.Env) (learn.Result, error) {
	return learn.Learn(ctx, s, env)
}

// state is all that a run knows between two steps.
type state struct {
	*run
	Online  *models.Model   // the newest network
	Target  *models.Model   // an earlier one, whose values the returns end in
	Average *models.Model   // the running mean of Online, which is steadier
	Kept    []*models.Model // earlier Averages, the latest first
	Judge   *models.Model   // the teacher's network of features
	Adam    models.Adam
	Memory  []learn.Episode // the replay buffer, the oldest first
}

// Step is a lesson from the teacher, a pass over some game records, or a round of Q-learning.
func (q *state) Step(ctx context.Context) (learn.Report, error) {
	step := q.round
	if q.task.Step < q.lessons() {
		step = q.lesson
	} else if q.task.Step < q.pretraining() {
		step = q.learnFromRecords
	}
	done, err := step(ctx)
	return q.report(done), q.explain(err)
}

// explain adds the way out to an error of a step that has one.
func (r *run) explain(err error) error {
	if errors.Is(err, models.ErrDiverged) {
		return fmt.Errorf("%w in step %d: start a run with a learning-rate below %v", err, r.task.Step+1, r.LearningRate)
	}
	return err
}

// round is deep Q-learning (Mnih and others, 2015), on weights that are frozen while the games are played.
func (q *state) round(ctx context.Context) (outcome, error) {
	// Play, ε-greedily.
	fresh, err := q.play(ctx)
	if err != nil {
		return outcome{}, err
	}

	// Experience replay: learn from the new games, and from some old ones.
	examples, err := q.examples(ctx, slices.Concat(fresh, q.recall(len(fresh))))
	if err != nil {
		return outcome{}, err
	}
	q.remember(fresh)

	// Gradient descent towards the returns.
	var loss float64
	for range q.Epochs {
		q.Online, loss, err = q.fit(ctx, &q.Adam, q.Online, examples, q.fitOptions(q.LearningRate, q.Batch), q.task.Random)
		if err != nil {
			return outcome{}, err
		}
	}

	rounds := q.task.Step + 1 - q.pretraining()
	if rounds%q.TargetEvery == 0 {
		q.Target = q.Online
	}
	q.average(rounds)
	return outcome{leader: q.Average, loss: loss}, nil
}

func (r *run) fitOptions(rate float64, batch int) models.FitOptions {
	return models.FitOptions{Rate: rate, Batch: batch, Workers: r.task.Env.Workers}
}

// fit makes one pass over some examples, which it shuffles.
func (r *run) fit(ctx context.Context, adam *models.Adam, model *models.Model, examples []models.Example,
	options models.FitOptions, rng learn.Random,
) (*models.Model, float64, error) {
	shuffle(examples, rng)
	if r.Augment || r.Symmetric {
		for i := range examples {
			examples[i].Symmetry = rng.IntN(len(r.task.Game.Symmetries()))
		}
	}
	return adam.Fit(ctx, r.task.Game, model, examples, options)
}

func shuffle(examples []models.Example, rng learn.Random) {
	rand.New(rng).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
}

// average moves the running mean towards the newest network, and sets some means aside for the
// play-off. Their spacing grows with the run, so they cover about its second half wherever it ends.
func (q *state) average(rounds int) {
	const (
		recent = 8 // early in a run the mean covers only its last eighth, or it would lag behind
		kept   = 6 // which with the two newest networks makes three rounds of halving
	)
	window := min(q.Averaging, 1+(rounds-1)/recent)
	q.Average = q.Average.Towards(q.Online, 1/float32(window))

	spacing := 1 << bits.Len(uint(rounds/16))
	if rounds%spacing == 0 && q.PlayOff > 0 {
		q.Kept = append([]*models.Model{q.Average}, q.Kept[:min(len(q.Kept), kept-1)]...)
	}
}

// Finalists returns the candidates for champion, the likeliest first.
func (q *state) Finalists(context.Context) ([]*models.Model, error) {
	return slices.Concat([]*models.Model{q.Average, q.Online}, q.Kept), nil
}

// outcome is what a step has to say.
type outcome struct {
	leader             *models.Model
	loss               float64
	accuracy, majority float64 // of a lesson
}

func (r *run) report(done outcome) learn.Report {
	metrics := []learn.Metric{{Name: "loss", Value: done.loss}, {Name: "explore", Value: r.exploration()}}
	if r.lessons() > 0 {
		if r.task.Step >= r.lessons() {
			done.accuracy, done.majority = math.NaN(), math.NaN()
		}
		metrics = append(metrics, learn.Metric{Name: "accuracy", Value: done.accuracy})
		metrics = append(metrics, learn.Metric{Name: "majority", Value: done.majority})
	}
	return learn.Report{Leader: done.leader, Metrics: metrics}
}
