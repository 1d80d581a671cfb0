package rl

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// step is what a return needs to know of one position of an episode.
type step struct {
	turn    games.Side
	sampled bool    // the opponent is to move, and is assumed to play as it did
	astray  bool    // the move played is far from the best, so what followed says little of this position
	best    float32 // max Q: the value of the best move; at the end of the game, the reward
}

// returnAt is the n-step return of position t, for its side to move. It follows the game as it was
// played for n of the learner's choices, and ends in the value of the best move at the last of them.
// With a λ below 1 it is the truncated λ-return.
func (s *Settings) returnAt(steps []step, t int) float32 {
	weight, left, shorter := float32(1), s.Steps, float32(0)
	for ; t < len(steps)-1; t++ {
		if !steps[t].sampled {
			weight *= float32(s.Discount)
			if left--; left == 0 || steps[t].astray {
				break
			}
			shorter += float32(weight * float32(1-s.Lambda) * steps[t].best)
			weight *= float32(s.Lambda)
		}
		if steps[t+1].turn != steps[t].turn {
			weight = -weight
		}
	}
	return shorter + float32(weight*steps[t].best)
}

// examples replays some episodes, and gives each position its target under the present networks.
func (r *run) examples(ctx context.Context, episodes []episode) ([]models.Example, error) {
	online, err := r.Online.Compile(r.gym.Game)
	if err != nil {
		return nil, err
	}
	target := online
	if r.Target != r.Online {
		if target, err = r.Target.Compile(r.gym.Game); err != nil {
			return nil, err
		}
	}
	each := make([][]models.Example, len(episodes))
	err = r.gym.Arena.Each(ctx, len(episodes), func(ctx context.Context, c games.Cursor, i int) (err error) {
		each[i], err = (&replay{run: r, c: c, online: online, target: target}).examples(ctx, episodes[i])
		return err
	})
	return slices.Concat(each...), err
}

// replay goes through one episode.
type replay struct {
	*run
	c              games.Cursor
	online, target search.Evaluator
	values         []float32
}

func (r *replay) examples(ctx context.Context, e episode) ([]models.Example, error) {
	c, searcher := r.c, search.New(r.target, search.Options{Depth: r.TargetDepth}, 0)
	if err := c.Replay(games.Transcript{Start: e.Start}); err != nil {
		return nil, err
	}
	steps, times := make([]step, len(e.Moves)+1), make([]int, 0, len(e.Moves))
	album := newAlbum(c.Game(), len(e.Moves), len(r.gym.Inputs.Features) > 0)
	for t, m := range e.Moves {
		played := slices.Index(c.Moves(), m)
		if played < 0 {
			return nil, errors.New("the replay buffer holds an illegal move")
		}
		steps[t] = step{turn: c.Turn(), sampled: r.Assume == "played" && c.Turn() == e.Opponent}
		if !steps[t].sampled {
			steps[t].best, steps[t].astray = r.backUp(played)
		}
		if !steps[t].sampled && r.TargetDepth > 1 {
			score, err := searcher.Score(ctx, c)
			if err != nil {
				return nil, err
			}
			steps[t].best = float32(min(max(score.Value(r.target), -r.Reward), r.Reward))
		}
		if r.Positions == "all" || t > 0 && steps[t-1].turn != e.Opponent {
			example := album.add(c.Here().At(0))
			if times = append(times, t); r.StepSize < 1 {
				example.Target = r.value(r.online, c.Turn())
			}
		}
		c.Push(m)
	}
	steps[len(e.Moves)] = step{turn: c.Turn(), best: r.value(r.target, c.Turn())}
	for i, t := range times {
		q := &album.examples[i].Target
		*q += float32(float32(r.StepSize) * (float32(r.returnAt(steps, t)) - *q))
	}
	return album.examples, nil
}

// backUp returns the value of the best move, and whether the move played is far worse. In double
// Q-learning one network picks the move and the other values it, so that noise is not taken for merit.
func (r *replay) backUp(played int) (best float32, astray bool) {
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
		if q[e.Index] = -q[e.Index]; e.Over {
			q[e.Index] = r.reward(e.Result, mover)
		}
	}
	best = slices.Max(q)
	astray = best-q[played] > float32(r.Tolerance)
	if r.Double {
		r.c.Push(r.c.Moves()[max(slices.Index(q, best), 0)])
		best = r.value(r.target, mover)
		r.c.Pop()
	}
	return best, astray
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

// album collects up to some number of positions as examples, in three blocks of memory.
type album struct {
	examples        []models.Example
	planes          []uint64
	features        []float32
	words, measured int // of each position
}

func newAlbum(game *games.Game, size int, withFeatures bool) *album {
	a := &album{examples: make([]models.Example, 0, size), words: game.Words()}
	if withFeatures {
		a.measured = len(game.Features())
	}
	a.planes, a.features = make([]uint64, size*a.words), make([]float32, size*a.measured)
	return a
}

func (a *album) add(v games.View) *models.Example {
	i := len(a.examples)
	e := models.Example{Planes: a.planes[i*a.words:][:a.words], Features: a.features[i*a.measured:][:a.measured], Weight: 1}
	for w := range e.Planes {
		e.Planes[w] = v.Word(w)
	}
	for f := range e.Features {
		e.Features[f] = v.Feature(f)
	}
	a.examples = append(a.examples, e)
	return &a.examples[i]
}
