package rl

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// gameRecord is a game of other players, with its result.
type gameRecord struct {
	games.Transcript
	result games.Result
}

const (
	maxRecords     = 2_000_000 // about a gigabyte of moves
	recordsPerStep = 512       // so that a step takes well under a second
	mostNamed      = 20        // of the rejected games in a file; the rest are counted
)

func (r *run) readRecords(ctx context.Context) error {
	for _, name := range r.Pretrain {
		if err := r.readFile(ctx, r.task.Env.Locate(name)); err != nil {
			return err
		}
	}
	return nil
}

// readFile keeps the games that have moves and a result.
func (r *run) readFile(ctx context.Context, path string) error {
	var rejections []*records.Rejection
	before, rejected, unseen := len(r.records), 0, 0
	c := r.task.Game.WithoutDraws().NewCursor()
	for record, err := range records.ReadFile(ctx, r.task.Game, path) {
		switch rejection, isRejected := errors.AsType[*records.Rejection](err); {
		case isRejected:
			rejected++
			if rejected <= mostNamed {
				rejections = append(rejections, rejection)
			}
		case err != nil:
			return fmt.Errorf("pretrain: %w", err)
		case len(r.records) == maxRecords:
			return fmt.Errorf("pretrain is past the limit of %d games", maxRecords)
		case !record.HasOutcome() || len(record.Moves) == 0:
		case r.HoldOut && arena.BeginsUnseen(c, record.Transcript):
			unseen++
		default:
			r.records = append(r.records, gameRecord{Transcript: record.Transcript, result: *record.Result})
		}
	}
	switch {
	case len(r.records) == before && unseen > 0:
		return fmt.Errorf("pretrain: each game in %s begins with an unseen opening: to learn from them, set hold-out=false", path)
	case len(r.records) == before && rejected > 0:
		return fmt.Errorf("pretrain has no games to learn from: %w", rejections[0])
	case len(r.records) == before:
		return fmt.Errorf("pretrain: %s has no games with moves and a result", path)
	}
	for _, rejection := range rejections {
		r.task.Env.Warn("left out " + rejection.Error())
	}
	if rejected > mostNamed {
		r.task.Env.Warn(fmt.Sprintf("left out %d more", rejected-mostNamed))
	}
	if unseen > 0 {
		r.task.Env.Warn(fmt.Sprintf("%s: left out %d games of unseen openings; hold-out=false learns from them too", path, unseen))
	}
	return nil
}

func (r *run) stepsPerEpoch() int { return (len(r.records) + recordsPerStep - 1) / recordsPerStep }

func (q *state) learnFromRecords(ctx context.Context) (done outcome, err error) {
	q.Online, done.loss, err = q.fitRecords(ctx, &q.Adam, q.Online)
	q.Target, q.Average, done.leader = q.Online, q.Online, q.Online
	return done, err
}

// fitRecords fits a model to how some of the recorded games ended.
func (r *run) fitRecords(ctx context.Context, adam *models.Adam, model *models.Model) (*models.Model, float64, error) {
	step := r.task.Step - r.lessons()
	epoch := step / r.stepsPerEpoch()
	first := step % r.stepsPerEpoch() * recordsPerStep
	order := rand.New(random.New(r.Seed, random.Teaching, 0, uint64(epoch))).Perm(len(r.records))

	var examples []models.Example
	c := r.task.Game.WithoutDraws().NewCursor()
	for _, i := range order[first:min(first+recordsPerStep, len(order))] {
		if err := c.Replay(r.records[i].Transcript); err != nil {
			return nil, 0, err
		}
		examples = append(examples, r.discounted(c, r.records[i])...)
	}
	rng := random.New(r.Seed, random.Teaching, uint64(r.task.Step))
	return r.fit(ctx, adam, model, examples, r.fitOptions(r.LearningRate, r.Batch), rng)
}

// discounted takes a cursor back from the end of a game, and gives each position its discounted result.
func (r *run) discounted(c games.Cursor, game gameRecord) []models.Example {
	dataset := learn.NewDataset(c.Game(), r.task.Inputs, len(game.Moves))
	sign, margin := game.result.For(games.First)
	if margin == 0 { // the record names only the winner
		margin = sign * int(r.survey.Margin)
	}
	value := r.rewards.Of(sign, margin)
	for range game.Moves {
		c.Pop()
		value *= r.Discount
		example := dataset.Add(c.Here().At(0))
		example.Target = float32(value)
		if c.Turn() == games.Second && sign != 0 {
			example.Target = -example.Target
		}
	}
	return dataset.Examples
}
