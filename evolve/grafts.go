package evolve

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// relatedInputs returns the sets of inputs that a graft may read.
func (r *run) relatedInputs() (sets [][]int) {
	const (
		fewest       = 64   // sets of each kind, so that a small board has enough sets of features
		walks        = 2048 // more than a run has grafts that stay
		walksPerTurn = 3    // for each set of features: the board has far more to find
	)
	cells, features := r.task.Game.Board().Cells, len(r.task.Inputs.Features)
	stream := random.New(r.Seed, random.Weights)
	rng := rand.New(stream)
	turns := max(len(cells), fewest)
	if r.GraftWalk {
		turns = walks / walksPerTurn
	}
	for turn := range turns {
		switch {
		case r.boardInputs() == 0 || r.GraftCells == 0:
		case len(r.window.Places) > 0 && stream.Happens(r.GraftSliding):
			for range walksPerTurn {
				sets = append(sets, r.windowInputs(rng.Perm(len(r.window.Places))[:min(r.GraftCells, len(r.window.Places))]...))
			}
		case r.GraftWalk:
			for range walksPerTurn {
				sets = append(sets, r.inputsAt(r.walk(stream)...))
			}
		default:
			sets = append(sets, r.inputsAt(r.nearest(cells[turn%len(cells)], rng)...))
		}
		if features > 0 && r.GraftFeatures > 0 {
			set := rng.Perm(features)[:min(r.GraftFeatures, features)]
			for f := range set {
				set[f] += r.boardInputs()
			}
			sets = append(sets, set)
		}
	}
	if !r.GraftPhase {
		return sets
	}
	phase := slices.IndexFunc(r.task.Inputs.Features, func(f games.Feature) bool { return f.Name == r.task.Survey().Phase })
	for i := 0; phase >= 0 && i < len(sets); i++ {
		if input := r.boardInputs() + phase; !slices.Contains(sets[i], input) && sets[i][0] < r.fixedInputs() {
			sets[i] = append(sets[i], input)
		}
	}
	return sets
}

func (r *run) boardInputs() int { return r.task.Inputs.BoardInputs(r.task.Game) }

// fixedInputs returns the number of inputs that come before those of the window.
func (r *run) fixedInputs() int { return r.boardInputs() + len(r.task.Inputs.Features) }

// windowInputs returns the inputs of some places of the window, in all planes.
func (r *run) windowInputs(places ...int) (inputs []int) {
	for _, place := range places {
		for input := r.fixedInputs() + place; input < r.inputs; input += len(r.window.Places) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// inputsAt returns the inputs of some cells, in all planes.
func (r *run) inputsAt(cells ...int) (inputs []int) {
	for _, cell := range cells {
		for input := cell; input < r.boardInputs(); input += len(r.task.Game.Board().Cells) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// nearest returns the cells of a graft that lie nearest to one, with ties drawn by lot.
func (r *run) nearest(centre games.Cell, rng *rand.Rand) []int {
	cells := r.task.Game.Board().Cells
	away := func(cell int) float64 { return math.Abs(cells[cell].X-centre.X) + math.Abs(cells[cell].Y-centre.Y) }
	nearest := rng.Perm(len(cells))
	slices.SortStableFunc(nearest, func(a, b int) int { return cmp.Compare(away(a), away(b)) })
	return nearest[:min(r.GraftCells, len(cells))]
}

// walk returns the cells of a graft that a random walk visits, each once.
func (r *run) walk(rng *random.Stream) (visited []int) {
	cell := rng.IntN(len(r.neighbours))
	for range r.GraftCells {
		if !slices.Contains(visited, cell) {
			visited = append(visited, cell)
		}
		cell = r.step(cell, rng)
	}
	return visited
}

// step returns a random neighbour of a cell, or that cell if it has none.
func (r *run) step(cell int, rng *random.Stream) int {
	if next := r.neighbours[cell]; len(next) > 0 {
		return next[rng.IntN(len(next))]
	}
	return cell
}

// beside returns, for an input of the board, those of a neighbouring cell. For a feature it returns any
// feature, and for an input of the window those of any place in it.
func (r *run) beside(input int, rng *random.Stream) []int {
	if input >= r.fixedInputs() {
		return r.windowInputs(rng.IntN(len(r.window.Places)))
	}
	if input >= r.boardInputs() {
		return []int{r.boardInputs() + rng.IntN(len(r.task.Inputs.Features))}
	}
	return r.inputsAt(r.step(input%len(r.neighbours), rng))
}
