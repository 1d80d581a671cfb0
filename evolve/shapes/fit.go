package shapes

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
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

func (g genome) medianCells() int {
	var cells []int
	for _, shape := range g {
		cells = append(cells, len(shape.Placements[0]))
	}
	slices.Sort(cells)
	return cells[len(cells)/2]
}

// entries returns the size of some shapes' tables together.
func (r *run) entries(shapes ...models.TupleTable) (entries int) {
	for _, shape := range shapes {
		entries += tableSize(r.task.Game.Planes()+1, shape.Placements[0])
	}
	return entries
}

// express returns the pattern network of a genome, which values every position at 0.
func (r *run) express(g genome) (model *models.Model, err error) {
	const width = 16 // the narrowest, and so the quickest to fit
	model = r.task.NewModel()
	model.Tuples, err = models.NewPatterns(r.task.Game, model.Inputs, models.TupleShape{Tables: g, Phases: r.Phases}, width, 1)
	return model, err
}

func (r *run) fitsBoard(g genome) bool {
	_, err := r.express(g)
	return err == nil && len(g) > 0
}

// fitted is a genome whose network has been fitted.
type fitted struct {
	genome     genome
	model      *models.Model
	residuals  []float32 // what each target had left to explain
	meanSquare float64   // of its errors in the second half of the positions, by when most entries have been seen
}

// byError puts the most accurate first, and of equals the cheapest.
func byError(a, b fitted) int {
	return cmp.Or(cmp.Compare(a.meanSquare, b.meanSquare), a.genome.reads()-b.genome.reads())
}

// point returns the objectives, in which higher is better.
func (f fitted) point() []float64 { return []float64{-f.meanSquare, -float64(f.genome.reads())} }

func points(population []fitted) (all [][]float64) {
	for _, f := range population {
		all = append(all, f.point())
	}
	return all
}

// descent is how every network is fitted. The batch is that of td's recipes.
func (r *run) descent(workers int) models.FitOptions {
	return models.FitOptions{Rate: r.FitRate, Batch: 512, Workers: workers}
}

// fit fits a genome's network from nothing, in one pass.
func (r *run) fit(ctx context.Context, g genome, data *dataset) (f fitted, err error) {
	const largest = 1 // error, which is a whole reward: a few routs must not choose the shapes
	if err := ctx.Err(); err != nil {
		return f, err
	}
	f.genome, f.residuals = g, make([]float32, len(data.examples))
	if f.model, err = r.express(g); err != nil {
		return f, err
	}
	cores := cmp.Or(r.task.Env.Workers, runtime.GOMAXPROCS(0))
	options := r.descent(max(cores/r.Population, 1)) // the whole population is fitted at once
	options.Residuals = f.residuals
	f.model, _, err = new(models.PatternFitter).Fit(ctx, r.task.Game, f.model, data.examples, options)
	for i, residual := range f.residuals {
		f.residuals[i] = min(max(residual, -largest), largest)
	}
	later := f.residuals[len(f.residuals)/2:]
	for _, residual := range later {
		f.meanSquare += float64(residual*residual) / float64(len(later))
	}
	return f, err
}

func (r *run) fitAll(ctx context.Context, genomes []genome, data *dataset) ([]fitted, error) {
	all := make([]fitted, len(genomes))
	return all, r.task.Arena.Each(ctx, len(genomes), func(ctx context.Context, _ games.Cursor, i int) (err error) {
		all[i], err = r.fit(ctx, genomes[i], data)
		return err
	})
}

// play has the leader play a generation's games, and learn from them as it goes. The memory keeps the later
// two thirds of all games until it is full, since early targets come from a weak leader.
func (s *state) play(ctx context.Context) error {
	const rounds = 8
	leader, fitter := s.Leader, new(models.PatternFitter)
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
		if leader, _, err = fitter.Fit(ctx, s.task.Game, leader, examples, s.descent(s.task.Env.Workers)); err != nil {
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
	stride := max((positions+s.FitPositions/2)/s.FitPositions, 1)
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
