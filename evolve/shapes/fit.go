package shapes

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
)

// genome is a set of shapes, each with the placements that a pattern network would read.
type genome []models.TupleTable

func (g genome) reads() (reads int) {
	for _, shape := range g {
		reads += len(shape.Placements)
	}
	return reads
}

// express returns the n-tuple network of a genome, with weights of 0.
func (r *run) express(g genome) (model *models.Model, err error) {
	model = r.task.NewModel()
	model.Tuples, err = models.NewTuples(r.task.Game, model.Inputs, models.TupleShape{Tables: g}, models.Linear)
	return model, err
}

// fitted is a genome whose network has been fitted.
type fitted struct {
	genome     genome
	model      *models.Model
	fitter     models.AdaGrad
	meanSquare float64 // of its errors in the second half of the positions, by when most entries have been seen
}

func byError(a, b fitted) int { return cmp.Compare(a.meanSquare, b.meanSquare) }

// point returns the objectives, in which higher is better.
func (f fitted) point() []float64 { return []float64{-f.meanSquare, -float64(f.genome.reads())} }

func points(population []fitted) (all [][]float64) {
	for _, f := range population {
		all = append(all, f.point())
	}
	return all
}

// rate returns AdaGrad's first step, at which one position corrects a little over half of its own error.
func rate(model *models.Model) float64 {
	const share = 0.6
	return share / float64(genome(model.Tuples.Tables).reads()+len(model.Inputs.Features)+1)
}

// fit fits a genome's network from nothing, in one pass. It also returns what each target had left to explain.
func (r *run) fit(g genome, data *dataset) (f fitted, residuals []float32, err error) {
	f.genome, residuals = g, make([]float32, len(data.examples))
	if f.model, err = r.express(g); err != nil {
		return f, nil, err
	}
	f.model, _, err = f.fitter.FitAndKeep(r.task.Game, f.model, data.examples, rate(f.model), residuals)
	later := residuals[len(residuals)/2:]
	for _, residual := range later {
		f.meanSquare += float64(residual*residual) / float64(len(later))
	}
	return f, residuals, err
}

func (r *run) fitAll(ctx context.Context, genomes []genome, data *dataset) ([]fitted, error) {
	all := make([]fitted, len(genomes))
	return all, r.task.Arena.Each(ctx, len(genomes), func(_ context.Context, _ games.Cursor, i int) (err error) {
		all[i], _, err = r.fit(genomes[i], data)
		return err
	})
}

// play has the leader play a generation's games, and learn from them as it goes. The memory keeps the later
// two thirds of all games until it is full, since early targets come from a weak leader.
func (s *state) play(ctx context.Context) error {
	const rounds = 8
	leader, fitter := s.Leader, models.AdaGrad{Squares: slices.Clone(s.Fitter.Squares)}
	var fresh []selfplay.Game
	for round := range rounds {
		count := s.FitGames*(round+1)/rounds - len(fresh)
		if count == 0 {
			continue
		}
		played, err := s.td.Play(ctx, s.task, leader, count)
		if err != nil {
			return err
		}
		fresh = append(fresh, played...)
		byGame, err := selfplay.Examples(ctx, s.task, played)
		if err != nil {
			return err
		}
		examples := slices.Concat(byGame...)
		shuffle(examples, s.task.Random)
		if leader, _, err = fitter.Fit(ctx, s.task.Game, leader, examples, models.FitOptions{Rate: rate(leader)}); err != nil {
			return err
		}
	}
	memory := slices.Concat(s.Memory, fresh)
	kept := min(s.FitBuffer, len(memory), max(s.FitGames, 2*s.task.Games/3))
	s.Memory = memory[len(memory)-kept:]
	return nil
}

func shuffle(examples []models.Example, rng learn.Random) {
	rand.New(rng).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
}

// sample returns positions from the memory. Its two halves come from different games, so that a shape which
// merely recognises a game gains nothing in the second from having seen the first.
func (s *state) sample(ctx context.Context) (*dataset, error) {
	positions := 0
	for _, game := range s.Memory {
		positions += len(game.Targets)
	}
	stride := (positions+s.FitPositions-1)/s.FitPositions | 1 // odd, so that it meets both sides
	byGame, err := selfplay.Sample(ctx, s.task, s.Memory, stride)
	if err != nil {
		return nil, err
	}
	rng := random.New(s.Seed, random.Teaching, uint64(s.task.Games))
	rand.New(rng).Shuffle(len(byGame), func(i, j int) { byGame[i], byGame[j] = byGame[j], byGame[i] })
	examples := slices.Concat(byGame...)
	shuffle(examples[:len(examples)/2], rng)
	shuffle(examples[len(examples)/2:], rng)
	return newDataset(s.task, examples), nil
}
