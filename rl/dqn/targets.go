package dqn

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// examples replays some episodes, and gives each position its target under the present networks.
func (q *State) examples(ctx context.Context, episodes []learn.Episode) ([]models.Example, error) {
	online, err := q.Online.Compile(q.task.Game)
	if err != nil {
		return nil, err
	}
	target := online
	if q.Target != q.Online {
		if target, err = q.Target.Compile(q.task.Game); err != nil {
			return nil, err
		}
	}
	deeper := &agents.Agent{Evaluator: target, Options: search.Options{Depth: q.TargetDepth}}
	each := make([][]models.Example, len(episodes))
	err = q.task.Arena.Each(ctx, len(episodes), func(ctx context.Context, c games.Cursor, i int) (err error) {
		r := &replay{run: q.run, c: c, online: online, target: target}
		if r.deeper, err = deeper.NewAnalyzer(); err != nil {
			return err
		}
		each[i], err = r.examples(ctx, episodes[i])
		return err
	})
	return slices.Concat(each...), err
}

// replay goes through one episode.
type replay struct {
	*run
	c              games.Cursor
	online, target search.Evaluator
	deeper         search.Analyzer // of the target network
	values         []float32
}

func (r *replay) examples(ctx context.Context, e learn.Episode) ([]models.Example, error) {
	c := r.c
	if err := c.Replay(games.Transcript{Start: e.Start}); err != nil {
		return nil, err
	}
	dataset := learn.NewDataset(c.Game(), r.task.Inputs, len(e.Moves))
	plies := make([]learn.Ply, 0, len(e.Moves)+1)
	times := make([]int, 0, len(e.Moves)) // the ply of each example

	// Go through the game, and value the best move in each position.
	for t, move := range e.Moves {
		ply, err := r.ply(ctx, move, e.Opponent)
		if err != nil {
			return nil, err
		}
		plies = append(plies, ply)
		afterOwnMove := t > 0 && plies[t-1].Turn != e.Opponent
		if r.Positions == "all" || afterOwnMove {
			example := dataset.Add(c.Here().At(0))
			times = append(times, t)
			if r.StepSize < 1 {
				example.Target = r.value(r.online, c.Turn())
			}
		}
		c.Push(move)
	}
	result := c.Result()
	if len(c.Moves()) > 0 { // the side to move resigned
		result = games.Result{Winner: c.Turn().Other()}
	}
	plies = append(plies, learn.Ply{Turn: c.Turn(), Value: r.reward(result, c.Turn())})

	// Q ← Q + α(return − Q)
	returns := learn.Return{Discount: r.Discount, Steps: r.Steps, Lambda: r.Lambda}
	for i, t := range times {
		q := &dataset.Examples[i].Target
		*q += float32(float32(r.StepSize) * (returns.At(plies, t) - *q))
	}
	return dataset.Examples, nil
}

// ply values the current position, in which a move was played.
func (r *replay) ply(ctx context.Context, move games.Move, opponent games.Side) (learn.Ply, error) {
	ply := learn.Ply{Turn: r.c.Turn()}
	played := slices.Index(r.c.Moves(), move)
	if played < 0 {
		return ply, errors.New("the replay buffer holds an illegal move")
	}
	if r.Assume == "played" && ply.Turn == opponent {
		ply.Sampled = true
		return ply, nil
	}
	ply.Value, ply.OffPolicy = r.backUp(played)
	if r.TargetDepth == 1 {
		return ply, nil
	}
	score, err := r.deeper.Score(ctx, r.c)
	ply.Value = float32(min(max(score.Value(r.target), -r.Reward), r.Reward))
	return ply, err
}

// backUp returns the value of the best move, and whether the move played is far worse. In double
// Q-learning one network picks the move and the other values it, so that noise is not taken for worth.
func (r *replay) backUp(played int) (best float32, offPolicy bool) {
	chooser := r.target
	if r.Double {
		chooser = r.online
	}
	mover, children := r.c.Turn(), r.c.Children()
	q := r.evaluate(chooser, children)
	for i := range q {
		q[i] = -q[i]
	}
	for _, e := range children.Exceptions() {
		q[e.Index] = -q[e.Index]
		if e.Over {
			q[e.Index] = r.reward(e.Result, mover)
		}
	}
	best = slices.Max(q)
	offPolicy = best-q[played] > float32(r.Tolerance)
	if r.Double {
		r.c.Push(r.c.Moves()[max(slices.Index(q, best), 0)])
		best = r.value(r.target, mover)
		r.c.Pop()
	}
	return best, offPolicy
}

// value returns what the current position is worth to a side.
func (r *replay) value(network search.Evaluator, side games.Side) float32 {
	if len(r.c.Moves()) == 0 {
		return r.reward(r.c.Result(), side)
	}
	value := r.evaluate(network, r.c.Here())[0]
	if side != r.c.Turn() {
		return -value
	}
	return value
}

func (r *replay) reward(result games.Result, side games.Side) float32 {
	outcome, _ := result.For(side)
	return float32(float64(outcome) * r.Reward)
}

// evaluate returns values after the last activation, on the scale of the rewards.
func (r *replay) evaluate(network search.Evaluator, b *games.Batch) []float32 {
	r.values = slices.Grow(r.values[:0], b.Stride())[:b.Stride()]
	network.Evaluate(b, r.values)
	if displayer, ok := network.(search.Displayer); ok {
		for i, value := range r.values[:b.Len()] {
			r.values[i] = float32(displayer.Display(value))
		}
	}
	return r.values[:b.Len()]
}
