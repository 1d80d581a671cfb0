// Package selfplay has a model play, and turns its games into targets to learn from, by TD(λ) (Sutton, 1988).
package selfplay

import (
	"context"
	"errors"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// TD says how the games are played and become targets. The search that chooses a move also values its position.
type TD struct {
	Depth   int     // of that search
	Explore float64 // the chance of a random move, at which a return is cut
	Solve   int     // the moves left at which the game's own solver, if it has one, takes over
	learn.Return
	learn.Rewards
}

// Game is a game with a target for the position before each move that followed its opening.
type Game struct {
	games.Transcript
	Targets []float32
}

// Play has a model play some games against the task's opponents, which mostly are the model itself.
func (td TD) Play(ctx context.Context, task *learn.Task, model *models.Model, count int) ([]Game, error) {
	learner, lesson, err := td.lesson(task, model)
	if err != nil {
		return nil, err
	}
	episodes, err := task.EpisodesOf(ctx, learner, count, lesson)
	played := make([]Game, 0, len(episodes))
	for _, episode := range episodes {
		if len(episode.Valuations) > 1 { // an opponent that resigns at once leaves nothing to learn
			played = append(played, Game{Transcript: episode.Transcript, Targets: td.targets(episode.Valuations)})
		}
	}
	return played, err
}

// PlayEarly begins the games of the next step's Play, as [learn.Task.PlayEarly] does.
func (td TD) PlayEarly(ctx context.Context, task *learn.Task, model *models.Model, count int) (wait func(), err error) {
	learner, lesson, err := td.lesson(task, model)
	if err != nil {
		return nil, err
	}
	return task.PlayEarly(ctx, learner, count, lesson), nil
}

func (td TD) lesson(task *learn.Task, model *models.Model) (*agents.Agent, arena.Lesson, error) {
	learner, err := agents.FromModel(task.Game, "the learner", model)
	if err != nil {
		return nil, arena.Lesson{}, err
	}
	learner.Options = task.Options()
	learner.Depth = td.Depth
	return learner, arena.Lesson{IsValued: true, Explore: max(td.Explore, learner.Epsilon), Solve: td.Solve}, nil
}

// targets returns the λ-return of each position of a game but the last.
func (td TD) targets(valuations []arena.Valuation) []float32 {
	plies := make([]learn.Ply, len(valuations))
	for t, v := range valuations {
		plies[t] = learn.Ply{Turn: v.Turn, Value: v.Value, OffPolicy: v.IsFinal}
		if v.IsKnown {
			plies[t].Value = float32(td.Of(v.Sign, v.Margin))
		}
	}
	return td.All(plies)
}

// Examples returns the positions of each of some games, with their targets.
func Examples(ctx context.Context, task *learn.Task, played []Game) ([][]models.Example, error) {
	return Sample(ctx, task, played, 1)
}

// Sample is Examples with one position in each stride. The positions of one game are much alike, so a few of each
// of many games teach more than all of a few.
func Sample(ctx context.Context, task *learn.Task, played []Game, stride int) ([][]models.Example, error) {
	examples := make([][]models.Example, len(played))
	err := task.Arena.Each(ctx, len(played), func(_ context.Context, c games.Cursor, i int) (err error) {
		examples[i], err = played[i].examples(c, task.Inputs, i%stride, stride)
		return err
	})
	return examples, err
}

func (g Game) examples(c games.Cursor, inputs models.Inputs, first, stride int) ([]models.Example, error) {
	opening := len(g.Moves) - len(g.Targets)
	if opening < 0 || len(g.Targets) == 0 {
		return nil, errors.New("a game has no targets, or more than moves")
	}
	if err := c.Replay(g.Transcript); err != nil {
		return nil, err
	}
	dataset := learn.NewDataset(c.Game(), inputs, (len(g.Targets)+stride-1)/stride)
	for len(c.History()) > opening {
		c.Pop()
		if ply := len(c.History()) - opening; ply%stride == first {
			dataset.Add(c.Here().At(0)).Target = g.Targets[ply]
		}
	}
	return dataset.Examples, nil
}
