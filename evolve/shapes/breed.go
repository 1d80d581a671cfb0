package shapes

import (
	"context"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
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
		for founder.reads()+len(r.task.Game.Symmetries()) <= r.mostReads {
			founder = append(founder, models.PlaceShape(r.task.Game, r.snake(rng), false))
		}
		founders = append(founders, founder)
	}
	return founders
}

// breed returns a generation's children. Half come from the most accurate genome, and may have all the reads that
// are allowed. The rest come from tournaments, with more or fewer reads than their parent, which spreads the front.
func (s *state) breed(ctx context.Context, data *dataset) ([]genome, error) {
	if s.task.Step == 0 || s.Mutants == 0 {
		return nil, nil
	}
	children := make([]genome, s.Population)
	return children, s.task.Arena.Each(ctx, len(children), func(ctx context.Context, _ games.Cursor, i int) (err error) {
		const fewest, most = 0.5, 1.2 // times the parent's reads
		rng := random.New(s.Seed, random.Breeding, uint64(s.task.Step), uint64(i))
		tournament := func() genome { return s.Genomes[min(rng.IntN(len(s.Genomes)), rng.IntN(len(s.Genomes)))] }
		parent, allowance := s.Genomes[0], s.mostReads
		if i >= (len(children)+1)/2 {
			parent = tournament()
			allowance = int(float64(parent.reads()) * (fewest + float64((most-fewest)*rng.Float64())))
			allowance = min(max(allowance, len(s.task.Game.Symmetries())), s.mostReads)
		}
		var offered genome
		if rng.Happens(s.Crossover) {
			offered = tournament()
		}
		children[i], err = s.child(ctx, parent, offered, allowance, data, rng)
		return err
	})
}

// child drops some of a parent's shapes, and then adds the best that it can find until its allowance of reads is
// used. The search for each starts from the shapes that were dropped, and from any that another parent offers.
func (r *run) child(ctx context.Context, parent, offered genome, allowance int, data *dataset, rng *random.Stream) (genome, error) {
	const mostDropped = 0.25 // of the reads
	child := slices.Clone(parent)
	starts := slices.Clone(offered)
	room := min(allowance, parent.reads()-1-int(mostDropped*rng.Float64()*float64(parent.reads())))
	for len(child) > 0 && child.reads() > room {
		i := rng.IntN(len(child))
		starts = append(starts, child[i])
		child = slices.Delete(child, i, i+1)
	}

	// The rest are fitted afresh. Had they been fitted beside a dropped shape, that would always look best.
	screen := &screen{dataset: data}
	if len(child) == 0 {
		for _, example := range data.examples {
			screen.residuals = append(screen.residuals, example.Target)
		}
	} else {
		_, residuals, err := r.fit(child, data)
		if err != nil {
			return nil, err
		}
		screen.residuals = residuals
	}

	for child.reads() < allowance && ctx.Err() == nil {
		shape, found := r.climb(screen, child, starts, allowance-child.reads(), rng)
		if !found {
			break
		}
		child = append(child, shape)
		screen.take(r.orders(shape))
	}
	if len(child) == 0 {
		return parent, ctx.Err()
	}
	return child, ctx.Err()
}

// climb returns the shape that gains most for its reads, among some to start from and then mutants of the best so far.
// It passes over those that the genome has, or has no room for.
func (r *run) climb(screen *screen, g, starts genome, room int, rng *random.Stream) (best models.TupleTable, found bool) {
	const (
		// Most mutants are far worse than the best, which a part of the positions shows.
		quickStride, promising = 5, 0.9
		// Two small shapes overlap in what they explain, so reads count for less than in proportion. How much less is
		// drawn by lot, and selection judges the result.
		mostPower = 0.8
	)
	power := float64(mostPower * rng.Float64())
	var highest, highestQuick float64
	try := func(shape models.TupleTable) {
		isLike := func(other models.TupleTable) bool { return isSame(shape, other) }
		if len(shape.Placements) > room || slices.ContainsFunc(g, isLike) || found && isLike(best) {
			return
		}
		cost := learn.Exp(power * learn.Log(float64(len(shape.Placements))))
		quick := screen.gain(r.orders(shape), quickStride) / cost
		if quick < promising*highestQuick {
			return
		}
		if worth := screen.gain(r.orders(shape), 1) / cost; worth > highest {
			best, highest, highestQuick, found = shape, worth, quick, true
		}
	}
	for _, shape := range starts {
		try(shape)
	}
	for range r.Mutants {
		if found {
			try(r.mutate(best, rng))
		} else {
			try(r.mutate(models.PlaceShape(r.task.Game, r.snake(rng), false), rng))
		}
	}
	return best, found
}

// isSame reports whether two shapes read the same cells.
func isSame(a, b models.TupleTable) bool {
	cells := slices.Sorted(slices.Values(a.Placements[0]))
	return len(a.Placements) == len(b.Placements) && slices.ContainsFunc(b.Placements, func(other []int) bool {
		return len(other) == len(cells) && slices.Equal(slices.Sorted(slices.Values(other)), cells)
	})
}

// orders returns the placements that a shape's n-tuple network reads. A symmetric one reads every image, though
// some have the same cells.
func (r *run) orders(shape models.TupleTable) [][]int {
	if r.Symmetric {
		return models.ImagesOf(r.task.Game, shape.Placements[0]).Placements
	}
	return shape.Placements
}
