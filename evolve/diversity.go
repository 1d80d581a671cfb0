package evolve

import (
	"context"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// diversity is behavioural diversity (Mouret and Doncieux, 2012). All networks choose a move, at one ply, in the
// same positions. A network's value is the share of those in which it differs from its nearest neighbours.
func (r *run) diversity(ctx context.Context, networks []*models.Model) ([]float64, error) {
	const (
		count   = 64 // positions, which cost about as much as a game at one ply
		nearest = 5  // so that a few copies of an odd genome still count as odd
	)
	positions := r.randomPositions(count)
	choices := make([][]games.Move, len(networks))
	err := r.task.Arena.Each(ctx, len(networks), func(ctx context.Context, c games.Cursor, i int) (err error) {
		choices[i], err = choose(ctx, c, networks[i], positions)
		return err
	})
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(networks))
	for i := range values {
		distances := make([]int, len(networks))
		for j := range distances {
			for p, move := range choices[i] {
				if move != choices[j][p] {
					distances[j]++
				}
			}
		}
		slices.Sort(distances)
		neighbours := distances[1:min(len(distances), 1+nearest)] // the first is its own
		for _, distance := range neighbours {
			values[i] += float64(distance) / float64(count*len(neighbours))
		}
	}
	return values, nil
}

// randomPositions returns one position from each of some random games, which are new in every generation.
func (r *run) randomPositions(count int) (positions []games.Transcript) {
	c, rng := r.task.Game.NewCursor(), random.New(r.Seed, random.Comparing, uint64(r.task.Step))
	for range count {
		c.Reset()
		for len(c.Moves()) > 0 {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
		game := c.Transcript()
		game.Moves = game.Moves[:rng.IntN(len(game.Moves))]
		positions = append(positions, game)
	}
	return positions
}

func choose(ctx context.Context, c games.Cursor, network *models.Model, positions []games.Transcript) (moves []games.Move, err error) {
	evaluator, err := network.Compile(c.Game())
	if err != nil {
		return nil, err
	}
	for _, position := range positions {
		if err := c.Replay(position); err != nil {
			return nil, err
		}
		move, err := search.New(evaluator, search.Options{Depth: 1}, 0).Move(ctx, c) // one seed, so that equals break ties alike
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	return moves, nil
}
