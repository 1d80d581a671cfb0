package rl

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/models"
)

// classic is a game of other players, with its result.
type classic struct {
	games.Transcript
	result games.Result
}

const (
	maxClassics  = 2_000_000
	classicsEach = 512 // in one step
)

// readClassics keeps the games that have moves and a result.
func (r *run) readClassics(ctx context.Context) error {
	for _, path := range r.Pretrain {
		before := len(r.classics)
		var rejection *records.Rejection
		for record, err := range records.ReadFile(ctx, r.gym.Game, path) {
			switch {
			case errors.As(err, &rejection):
			case err != nil:
				return fmt.Errorf("pretrain: %w", err)
			case len(r.classics) == maxClassics:
				return fmt.Errorf("pretrain is past the limit of %d games", maxClassics)
			case record.Result != nil && len(record.Moves) > 0:
				r.classics = append(r.classics, classic{record.Transcript, *record.Result})
			}
		}
		if len(r.classics) == before && rejection != nil {
			return fmt.Errorf("pretrain has no games to learn from: %w", rejection)
		} else if len(r.classics) == before {
			return fmt.Errorf("pretrain: %s has no games with moves and a result", path)
		}
	}
	return nil
}

// readings returns the steps of pretraining.
func (r *run) readings() int { return r.PretrainEpochs * r.readingsInEpoch() }

func (r *run) readingsInEpoch() int { return (len(r.classics) + classicsEach - 1) / classicsEach }

// reading fits the model to how some of the classics ended.
func (r *run) reading(ctx context.Context) (done report, err error) {
	step := r.Step - r.lessons()
	epoch, first := step/r.readingsInEpoch(), step%r.readingsInEpoch()*classicsEach
	order := rand.New(random.New(r.Seed, random.Teaching, 0, uint64(epoch))).Perm(len(r.classics))
	order = order[first:min(first+classicsEach, len(order))]
	var examples []models.Example
	c := r.gym.Game.WithoutDraws().NewCursor()
	for _, i := range order {
		game := r.classics[i]
		if err := c.Replay(game.Transcript); err != nil {
			return done, err
		}
		album, value := newAlbum(c.Game(), len(game.Moves), len(r.gym.Inputs.Features) > 0), r.Reward
		for range game.Moves {
			c.Pop()
			outcome, _ := game.result.For(c.Turn())
			value *= r.Discount
			album.add(c.Here().At(0)).Target = float32(float64(outcome) * value)
		}
		examples = append(examples, album.examples...)
	}
	r.Online, done.loss, err = r.fit(ctx, r.Online, examples, r.Batch, random.New(r.Seed, random.Teaching, uint64(r.Step)))
	r.Target, r.Average, done.leader = r.Online, r.Online, r.Online
	return done, err
}
