package shapes

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// founders returns the first genomes: the systematic shapes or those that Shapes names, random snakes, or both.
func (r *run) founders() (founders []genome) {
	rng := random.New(r.Seed, random.Breeding)
	if r.ShapesFrom != "snakes" || r.Shapes != "" {
		founder := r.systematic
		for founder.reads() > r.mostReads && len(founder) > 1 {
			founder = founder[:len(founder)-1]
		}
		founders = append(founders, founder)
	}
	for r.ShapesFrom != "systematic" && r.Shapes == "" && len(founders) < r.Population {
		var founder genome
		const mostMisses = 100 // snakes that are too large or not new, by when few others are left
		for misses := 0; misses < mostMisses && founder.reads()+len(r.task.Game.Symmetries()) <= r.mostReads; {
			snake := models.PlaceShape(r.task.Game, r.snake(rng), false)
			if r.entries(founder...)+r.entries(snake) > r.mostEntries || slices.ContainsFunc(founder, snake.IsSame) {
				misses++
				continue
			}
			founder = append(founder, snake)
		}
		founders = append(founders, founder)
	}
	return founders
}

// breed returns a generation's children, fitted. Half improve the most accurate parent, and may have all the reads that
// are allowed. The rest come from tournaments, with more or fewer reads than their parent, which spreads the front.
func (s *state) breed(ctx context.Context, parents []fitted, data *dataset) ([]fitted, error) {
	if s.task.Step == 0 || s.Mutants == 0 { // the first games are too poor to choose shapes by
		return nil, nil
	}
	if len(data.examples) < fewestPositions {
		s.task.Env.Warn(fmt.Sprintf("generation %d keeps its shapes, since %d positions are too few to choose others by: raise the budget",
			s.task.Step+1, len(data.examples)))
		return nil, nil
	}
	best := slices.MinFunc(parents, byError)
	if s.task.Machines() > 0 {
		return s.delegate(ctx, slices.IndexFunc(parents, func(parent fitted) bool { return parent.model == best.model }))
	}
	children := make([]fitted, s.Population)
	return children, s.task.Arena.Each(ctx, len(children), func(ctx context.Context, _ games.Cursor, i int) (err error) {
		children[i], err = s.child(ctx, i, best, data)
		return err
	})
}

// improves reports whether the child with some number comes from the most accurate parent.
func (s *state) improves(child int) bool { return child < max(s.Population/2, 1) }

func (s *state) child(ctx context.Context, number int, best fitted, data *dataset) (fitted, error) {
	const fewest, most = 0.5, 1.2 // times the parent's reads
	rng := random.New(s.Seed, random.Breeding, uint64(s.task.Step), uint64(number))
	tournament := func() genome { return s.Genomes[min(rng.IntN(len(s.Genomes)), rng.IntN(len(s.Genomes)))] }
	var offered genome
	if rng.Happens(s.Crossover) {
		offered = tournament()
	}
	if s.improves(number) {
		return s.improve(ctx, best, offered, data, rng)
	}
	parent := tournament()
	allowance := int(float64(parent.reads()) * (fewest + float64((most-fewest)*rng.Float64())))
	allowance = min(max(allowance, len(s.task.Game.Symmetries())), s.mostReads)
	return s.exchange(ctx, parent, offered, allowance, data, rng)
}

// improve enlarges a genome's shapes, and then makes several exchanges. It keeps each change that lowers the error.
func (r *run) improve(ctx context.Context, best fitted, offered genome, data *dataset, rng *random.Stream) (fitted, error) {
	child, err := r.enlargeAll(ctx, best, data)
	for exchanges := 0; err == nil; exchanges++ {
		if child.meanSquare < best.meanSquare {
			best = child
		}
		if exchanges == r.Exchanges {
			break
		}
		child, err = r.exchange(ctx, best.genome, offered, r.mostReads, data, rng)
	}
	return best, err
}

// enlargeAll gives each of a parent's shapes the cells that best explain the parent's errors. That costs no reads.
func (r *run) enlargeAll(ctx context.Context, parent fitted, data *dataset) (fitted, error) {
	child := slices.Clone(parent.genome)
	screen := newScreen(data, slices.Clone(parent.residuals))
	isChanged := false
	for i, shape := range child {
		if len(shape.Placements[0]) >= r.mostCells || ctx.Err() != nil {
			continue
		}
		c := r.newClimber(screen, slices.Concat(child[:i], child[i+1:]), len(shape.Placements), 0)
		c.try(shape)
		c.enlarge(shape)
		if c.found && !c.best.IsSame(shape) {
			child[i], isChanged = c.best, true
			screen.take(r.orders(c.best))
		}
	}
	if !isChanged {
		return parent, ctx.Err()
	}
	return r.fit(ctx, child, data)
}

// exchange drops some of a parent's shapes, and then adds the best that it can find until its allowance of reads is
// used. The search for each starts from the shapes that were dropped, and from any that another parent offers.
func (r *run) exchange(ctx context.Context, parent, offered genome, allowance int, data *dataset, rng *random.Stream) (fitted, error) {
	const mostDropped = 0.15 // of the reads
	child := slices.Clone(parent)
	starts := slices.Clone(offered)
	room := min(allowance, parent.reads()-1-int(mostDropped*rng.Float64()*float64(parent.reads())))
	for len(child) > 0 && child.reads() > room {
		i := rng.IntN(len(child))
		starts = append(starts, child[i])
		child = slices.Delete(child, i, i+1)
	}

	// The rest are fitted afresh. Had they been fitted beside a dropped shape, that would always look best.
	screen := newScreen(data, data.targets())
	if len(child) > 0 {
		rest, err := r.fit(ctx, child, data)
		if err != nil {
			return rest, err
		}
		screen.residuals = rest.residuals
	}

	for child.reads() < allowance && ctx.Err() == nil {
		// Two small shapes overlap in what they explain, so reads count for less than in proportion. How much less is
		// drawn by lot, and selection judges the result.
		const mostPower = 0.7
		c := r.newClimber(screen, child, allowance-child.reads(), float64(mostPower*rng.Float64()))
		for _, shape := range starts {
			c.try(shape)
		}
		for range r.Mutants {
			c.try(r.mutate(c.bestOr(models.PlaceShape(r.task.Game, r.snake(rng), false)), rng))
		}
		if !c.found {
			break
		}
		c.enlarge(c.best)
		child = append(child, c.best)
		screen.take(r.orders(c.best))
	}
	if len(child) == 0 {
		child = parent
	}
	return r.fit(ctx, child, data)
}
