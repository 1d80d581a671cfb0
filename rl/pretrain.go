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

// readRecords keeps the games that have moves and a result.
func (t *Trainer) readRecords(ctx context.Context, path string) error {
	var rejections []*records.Rejection
	before, rejected, unseen := len(t.records), 0, 0
	c := t.task.Game.WithoutDraws().NewCursor()
	for record, err := range records.ReadFile(ctx, t.task.Game, path) {
		switch rejection, isRejected := errors.AsType[*records.Rejection](err); {
		case isRejected:
			rejected++
			if rejected <= mostNamed {
				rejections = append(rejections, rejection)
			}
		case err != nil:
			return fmt.Errorf("pretrain: %w", err)
		case len(t.records) == maxRecords:
			return fmt.Errorf("pretrain is past the limit of %d games", maxRecords)
		case !record.HasOutcome() || len(record.Moves) == 0:
		case t.settings.HoldOut && arena.BeginsUnseen(c, record.Transcript):
			unseen++
		default:
			t.records = append(t.records, gameRecord{Transcript: record.Transcript, result: *record.Result})
		}
	}
	switch {
	case len(t.records) == before && unseen > 0:
		return fmt.Errorf("pretrain: each game in %s begins with an unseen opening: to learn from them, set hold-out=false", path)
	case len(t.records) == before && rejected > 0:
		return fmt.Errorf("pretrain has no games to learn from: %w", rejections[0])
	case len(t.records) == before:
		return fmt.Errorf("pretrain: %s has no games with moves and a result", path)
	}
	for _, rejection := range rejections {
		t.task.Env.Warn("left out " + rejection.Error())
	}
	if rejected > mostNamed {
		t.task.Env.Warn(fmt.Sprintf("left out %d more", rejected-mostNamed))
	}
	if unseen > 0 {
		t.task.Env.Warn(fmt.Sprintf("%s: left out %d games of unseen openings; hold-out=false learns from them too", path, unseen))
	}
	return nil
}

func (t *Trainer) stepsPerEpoch() int { return (len(t.records) + recordsPerStep - 1) / recordsPerStep }

func (t *Trainer) pretrainingSteps() int { return t.settings.PretrainEpochs * t.stepsPerEpoch() }

// LearnFromRecords is a step of pretraining: it fits a model to how some of the recorded games ended.
func (t *Trainer) LearnFromRecords(ctx context.Context, d Descent, model *models.Model, rewards learn.Rewards) (*models.Model, float64, error) {
	step := t.task.Round() + t.pretrainingSteps()
	epoch := step / t.stepsPerEpoch()
	first := step % t.stepsPerEpoch() * recordsPerStep
	order := rand.New(random.New(t.settings.Seed, random.Teaching, 0, uint64(epoch))).Perm(len(t.records))

	var examples []models.Example
	c := t.task.Game.WithoutDraws().NewCursor()
	for _, i := range order[first:min(first+recordsPerStep, len(order))] {
		if err := c.Replay(t.records[i].Transcript); err != nil {
			return nil, 0, err
		}
		examples = append(examples, t.discounted(c, t.records[i], rewards)...)
	}
	rng := random.New(t.settings.Seed, random.Teaching, uint64(t.task.Step))
	return t.Fit(ctx, d, model, examples, rng)
}

// discounted takes a cursor back from the end of a game, and gives each position its discounted result.
func (t *Trainer) discounted(c games.Cursor, game gameRecord, rewards learn.Rewards) []models.Example {
	dataset := learn.NewDataset(c.Game(), t.task.Inputs, len(game.Moves))
	sign, margin := game.result.For(games.First)
	if margin == 0 { // the record names only the winner
		margin = sign * int(t.task.Survey().Margin)
	}
	value := rewards.Of(sign, margin)
	for range game.Moves {
		c.Pop()
		value *= t.settings.Discount
		example := dataset.Add(c.Here().At(0))
		example.Target = float32(value)
		if c.Turn() == games.Second && sign != 0 {
			example.Target = -example.Target
		}
	}
	return dataset.Examples
}
