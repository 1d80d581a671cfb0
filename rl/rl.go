// Package rl learns an evaluator by deep Q-learning.
//
// The network values positions, for the side to move, and Q of a move is the value of the position
// that it leads to. So a game needs no fixed set of actions, and the result is an ordinary evaluator.
package rl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/gym"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// Run trains a champion.
func (s *Settings) Run(ctx context.Context, env learn.Env) (learn.Result, error) {
	r, err := s.prepare(ctx, env)
	if err != nil {
		return learn.Result{}, err
	}
	for r.Step < r.schooling()+r.rounds {
		step := r.round
		if r.Step < r.lessons() {
			step = r.lesson
		} else if r.Step < r.schooling() {
			step = r.reading
		}
		done, err := step(ctx)
		if errors.Is(err, models.ErrDiverged) {
			err = fmt.Errorf("%w in step %d: start a run with a learning-rate below %v", err, r.Step+1, s.LearningRate)
		}
		if err != nil {
			return learn.Result{}, err
		}
		if r.Step++; env.Report != nil {
			if err := env.Report(r.progress(done)); err != nil {
				return learn.Result{}, err
			}
		}
	}
	finalists := slices.Concat([]*models.Model{r.Average, r.Online}, r.Kept)
	r.gym.Hall = r.Hall
	result, err := r.gym.PlayOff(ctx, finalists, r.playOff)
	result.Games += r.Games
	return result, err
}

// round plays new games, and fits the network to the returns of those and of some old ones.
func (r *run) round(ctx context.Context) (report, error) {
	round := r.Step - r.schooling()
	rng := random.New(r.Seed, random.Sampling, uint64(round))
	episodes, tally, err := r.play(ctx, round)
	if err != nil {
		return report{}, err
	}
	fresh := episodes
	for range int(r.Replay * float64(min(len(fresh), len(r.Memory)))) {
		episodes = append(episodes, r.Memory[rng.IntN(len(r.Memory))])
	}
	examples, err := r.examples(ctx, episodes)
	if err != nil {
		return report{}, err
	}
	var loss float64
	for range r.Epochs {
		if r.Online, loss, err = r.fit(ctx, r.Online, examples, r.Batch, rng); err != nil {
			return report{}, err
		}
	}

	if (round+1)%r.TargetEvery == 0 {
		r.Target = r.Online
	}
	r.Average = r.Average.Towards(r.Online, 1/float32(min(r.Averaging, 1+round/8)))
	r.keep(round + 1)
	r.Hall = gym.Induct(&r.Settings.Settings, r.Hall, round+1, r.Average)
	r.Memory = append(r.Memory, fresh...)
	r.Memory = r.Memory[max(0, len(r.Memory)-r.Buffer):]
	r.Games += tally.Games
	return report{leader: r.Average, tally: tally, loss: loss}, nil
}

// fit makes one pass over some examples, which it shuffles.
func (r *run) fit(ctx context.Context, model *models.Model, examples []models.Example, batch int, rng *random.Stream) (*models.Model, float64, error) {
	shuffle(examples, rng)
	if r.Augment || r.Symmetric {
		for i := range examples {
			examples[i].Symmetry = rng.IntN(len(r.gym.Game.Symmetries()))
		}
	}
	return r.Adam.Fit(ctx, r.gym.Game, model, examples, models.FitOptions{Rate: r.LearningRate, Batch: batch, Workers: r.workers})
}

func shuffle(examples []models.Example, rng *random.Stream) {
	rand.New(rng).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
}

// keep sets earlier champions aside for the play-off. Their spacing grows with the run, so they
// cover about its second half wherever it ends.
func (r *run) keep(rounds int) {
	const kept = 6
	if spacing := 1 << bits.Len(uint(rounds/16)); rounds%spacing == 0 && r.PlayOff > 0 {
		r.Kept = append([]*models.Model{r.Average}, r.Kept[:min(len(r.Kept), kept-1)]...)
	}
}

// Check finds what would stop a run, without doing its work.
func (s *Settings) Check(env learn.Env) error {
	_, err := s.prepare(cmp.Or(env.Context, context.Background()), env)
	return err
}

// run is the settings, resolved for one game, and the state of learning.
type run struct {
	*Settings
	state
	gym                         *gym.Gym
	workers                     int
	rounds, roundGames, playOff int
	course                      course
	classics                    []classic
}

// schooling returns the steps before the first round.
func (r *run) schooling() int { return r.lessons() + r.readings() }

func (s *Settings) prepare(ctx context.Context, env learn.Env) (r *run, err error) {
	if err := settings.Of(s).Check(); err != nil {
		return nil, err
	}
	if s.Output == string(models.Tanh) && s.Reward > 1 {
		return nil, fmt.Errorf("tanh cannot reach a reward of %v: set output=linear", s.Reward)
	}
	r = &run{Settings: s, workers: env.Workers}
	if r.gym, err = gym.New(&s.Settings, env); err != nil {
		return nil, err
	}
	for _, step := range []func() error{func() error { return r.readClassics(ctx) }, r.plan, r.begin, r.prepareTeacher} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, r.restore(env.Resume)
}

func (r *run) plan() error {
	switch {
	case r.RoundGames == 0 && r.schooling() == 0:
		return errors.New("with no teacher and no pretrain, round-games must be at least 1")
	case r.RoundGames == 0 && r.gym.Init != nil: // its only games are to beat the initial model
		r.playOff = min(r.PlayOff, cmp.Or(r.Budget, r.PlayOff))
		return nil
	case r.RoundGames == 0:
		return nil
	case r.Budget == 0 && r.Rounds == 0:
		return errors.New("the run would never end: set rounds or budget")
	}
	r.roundGames = r.RoundGames
	if r.Budget > 0 {
		r.roundGames = min(r.RoundGames, gym.ForLearning(r.Shared()))
	}
	r.rounds, r.playOff = gym.Split(r.Shared(), r.Rounds, r.roundGames)
	return nil
}

// begin sets up the initial model, or a new one.
func (r *run) begin() (err error) {
	model, init, its := r.gym.NewModel(), r.gym.Init, *r.Settings
	if init != nil {
		its.Adopt(init)
	}
	switch {
	case init != nil && init.Graph != nil:
		return fmt.Errorf("init %q is an evolved network, which train cannot go on with: play against it with --opponent", r.Init)
	case its.Model != r.Model || its.Output != r.Output || its.Phases != r.Phases || !slices.Equal(its.Hidden, r.Hidden):
		return fmt.Errorf("init %q was made with model=%s, hidden=%v, phases=%d and output=%s, which cannot change", r.Init, its.Model, its.Hidden, its.Phases, its.Output)
	case r.Model == nTuple && r.lessons() > 0:
		return errors.New("the teacher cannot teach n-tuples: choose another model")
	case init != nil:
		model.MLP, model.Tuples = init.MLP, init.Tuples
	case r.Model == nTuple:
		model.Tuples, err = models.NewTuples(r.gym.Game, model.Inputs, models.TupleShape{Cells: r.TupleCells, Placements: r.Tuples, Phases: r.Phases}, models.Activation(r.Output))
	case r.Model == linear:
		model.MLP, err = r.newMLP(model.Inputs, nil, models.Activation(r.Output))
	default:
		model.MLP, err = r.newMLP(model.Inputs, r.Hidden, models.Activation(r.Output))
	}
	if err != nil {
		return fmt.Errorf("model %s: %w", r.Model, err)
	}
	r.Online, r.Target, r.Average = model, model, model
	return nil
}

func (r *run) newMLP(in models.Inputs, hidden []int, output models.Activation) (*models.MLP, error) {
	return models.NewMLP(len(in.Names(r.gym.Game)), hidden, output, random.Derive(r.Seed, random.Weights))
}

// report is what a lesson or a round has to say.
type report struct {
	leader             *models.Model
	tally              arena.Tally
	loss               float64
	accuracy, majority float64 // of a lesson
}
