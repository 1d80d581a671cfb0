package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Task is what a learner works on: the shared [Settings] with every name resolved, and how far the
// run has come. A learner reads its fields, and leaves them as they are.
type Task struct {
	Game      *games.Game // with the settings' MaxPlies
	Inputs    models.Inputs
	Init      *models.Model   // nil for a run from scratch
	Opponents []*agents.Agent // each once
	Arena     *arena.Arena    // this machine's workers
	Env       Env             // whose Locate and Warn are never nil

	Step, Games int             // those done so far
	Hall        []*models.Model // of fame: earlier leaders, the latest first
	Survey      func() Survey   // of the Game, which is made when it is first asked for
	Random      Random          // of the present step, or of the start

	settings   *Settings
	plan       Plan
	steps      int   // of the run, that play
	state      State // that is learning
	hasPlayOff bool
	venue      arena.Venue
	keepsMoves bool
	turns      []int // the order in which the Opponents are played
	openings   []arena.Openings

	leader  *models.Model   // of the last step, if its candidates played one
	earlier []*models.Model // leaders that are kept for the play-off, the latest first

	early []arena.Outcomes // of the next step's lesson, if that has been played

	playsLeader bool        // the present step's candidates have Self or Fame among their opponents
	tally       arena.Tally // of the present step
	challenges  int         // those that the play-off has held, each in games of its own
	schedules   int         // how many times that has played
}

// IsOwn reports whether an opponent is [Self], [Fame] or [Peers].
func IsOwn(spec string) bool { return spec == Self || spec == Fame || spec == Peers }

func newTask(ctx context.Context, s *Settings, env Env) (*Task, error) {
	if env.Game == nil {
		return nil, errors.New("a run needs a game")
	}
	if err := env.Game.Err(); err != nil {
		return nil, err
	}
	if len(s.Opponents) == 0 || len(s.Openings) == 0 {
		return nil, errors.New("opponents and openings need at least one entry each")
	}
	if env.Locate == nil {
		env.Locate = func(text string) string { return text }
	}
	if env.Warn == nil {
		env.Warn = func(string) {}
	}
	game := env.Game.WithMaxPlies(s.MaxPlies)
	local := arena.New(game, env.Workers)
	t := &Task{Game: game, Arena: local, Env: env, Random: random.New(s.Seed, random.Weights), settings: s, venue: local}
	t.Survey = sync.OnceValue(func() Survey { return NewSurvey(game) })
	if err := t.loadOpenings(ctx); err != nil {
		return nil, err
	}
	if err := t.loadOpponents(); err != nil {
		return nil, err
	}
	return t, t.loadInputs()
}

func (t *Task) loadOpenings(ctx context.Context) error {
	for _, spec := range t.settings.Openings {
		openings, err := arena.LoadTrainingOpenings(ctx, t.Game, t.Env.Locate(spec), t.settings.HoldOut)
		if err != nil {
			return err
		}
		if warning := openings.Warning(); warning != "" {
			t.Env.Warn(warning)
		}
		t.openings = append(t.openings, openings)
	}
	return nil
}

func (t *Task) loadOpponents() error {
	for _, spec := range t.settings.Opponents {
		turn := slices.IndexFunc(t.Opponents, func(a *agents.Agent) bool { return a.Spec == spec })
		if turn < 0 {
			opponent, err := t.loadOpponent(spec)
			if err != nil {
				return fmt.Errorf("opponents: %w", err)
			}
			turn = len(t.Opponents)
			t.Opponents = append(t.Opponents, opponent)
		}
		t.turns = append(t.turns, turn)
	}
	if _, err := t.loadOpponent(t.settings.Yardstick); err != nil {
		return fmt.Errorf("yardstick: %w", err)
	}
	if IsOwn(t.settings.Yardstick) {
		return fmt.Errorf("yardstick: %s changes during the run: name a fixed agent", t.settings.Yardstick)
	}
	return nil
}

func (t *Task) loadOpponent(spec string) (*agents.Agent, error) {
	if IsOwn(spec) {
		return &agents.Agent{Name: spec, Spec: spec}, nil
	}
	agent, err := t.Env.Agents.Load(t.Game, t.Env.Locate(spec), t.Options())
	if err == nil {
		agent.Name = names.Label(spec)
		agent.Spec = spec
	}
	return agent, err
}

// Options are those of both sides in a training game.
func (t *Task) Options() search.Options {
	return search.Options{Depth: t.settings.Depth, SecondBest: t.settings.SecondBest, Epsilon: t.settings.Epsilon}
}

// Round counts the steps done since pretraining. It is negative until that ends.
func (t *Task) Round() int { return t.Step - t.plan.Pretraining }
