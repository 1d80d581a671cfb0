package papers

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/papers/ga"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
)

// seligerPositions is the larger half of the ending's 21,959. No figure is measured on more.
const seligerPositions = 10_980

// seligerRun has the shares that the leader solves at some generations.
type seligerRun struct {
	Generations    []int
	Training, Test []float64
	Random         float64
}

// Check finds damage in a stored run.
func (r seligerRun) Check() error {
	if n := len(r.Generations); n == 0 || len(r.Training) != n || len(r.Test) != n {
		return errors.New("its curves are empty or uneven")
	}
	return nil
}

func seliger(ctx context.Context, t *trial) error {
	all, err := overSeeds(ctx, t, 3, shape{waves: seligerEpochs(t.repeat(0)), width: islands}, seligerSeed)
	if err != nil {
		return err
	}
	curves := []report.Series{{Name: "test"}, {Name: "training"}, {Name: "a random legal move"}}
	for _, generation := range all[0].Generations {
		// A seed that is stored in format 1 was measured at other generations, though also at the last.
		if slices.ContainsFunc(all, func(r seligerRun) bool { return !slices.Contains(r.Generations, generation) }) {
			continue
		}
		for s := range curves {
			e := percent(all, seligerPositions, func(r seligerRun) float64 {
				i := slices.Index(r.Generations, generation)
				return [3]float64{r.Test[i], r.Training[i], r.Random}[s]
			})
			curves[s].Points = append(curves[s].Points, report.Point{X: float64(generation), Estimate: e})
		}
	}
	if len(curves[0].Points) == 0 {
		return fmt.Errorf("the steps of %s are damaged: their curves have nothing in common: delete them, and they are measured again", t.Dir)
	}
	for s, name := range []string{"on the test positions", "on the training positions", "by a random legal move"} {
		t.figure("% best moves "+name, "%.1f", unpublished, curves[s].Points[len(curves[s].Points)-1].Estimate)
	}
	t.Page.Say("The positions are king and rook against king, with White to move. A best move mates the soonest. No reliable figure was published.")
	t.Page.Heading("Learning")
	t.Page.Chart("curve", report.Chart{X: "generation", Y: "% best moves", Series: curves}, "The first island's leader: means over the seeds, with 95% intervals.")
	return nil
}

// Islands evolve apart for an epoch, each on any machine. Then each gets a copy of the next one's best.
const (
	islands    = 4
	islandSize = 40
	epoch      = 10  // generations
	sampled    = 300 // the puzzles of a generation, which are enough to rank an island
)

func seligerEpochs(r repeat) int { return r.sized(60, 2) }

// population is an island's networks, the best first.
type population [islandSize]chooser

// island is all that an epoch needs.
type island struct {
	Seed       uint64
	Population population
	Samples    [epoch][sampled]puzzle
}

var islandTask = task[*island, *population]{name: "seliger", do: evolveIsland}

func evolveIsland(ctx context.Context, cores int, in *island) (*population, error) {
	const survivors, tournament, chance, deviation = 4, 4, 0.05, 0.2
	rng, workers := random.New(in.Seed), arena.New(chess.Game, cores)
	var networks []*chooser
	for n := range in.Population {
		networks = append(networks, &in.Population[n])
	}
	cross := func(a, b *chooser) *chooser { return a.child(b, chance, deviation, rng) }
	for generation := range in.Samples {
		networks = ga.Breed(networks, survivors, tournament, rng, cross)
		unranked, sample := slices.Clone(networks), in.Samples[generation][:]
		if err := ga.Rank(ctx, workers, networks, func(_ games.Cursor, n int) float64 { return unranked[n].solved(sample) }); err != nil {
			return nil, err
		}
	}
	next := new(population)
	for n, network := range networks {
		next[n] = *network
	}
	return next, nil
}

// seligerProgress is a seed after some epochs.
type seligerProgress struct {
	Epochs      int
	Populations [islands]population
	Run         seligerRun
}

func seligerSeed(ctx context.Context, p *pool, r repeat) (run seligerRun, err error) {
	j, err := newJudge(ctx, p.cores)
	if err != nil {
		return run, err
	}
	var puzzles []puzzle
	c := chess.Game.NewCursor()
	for _, e := range j.endings(rooks, r.Seed, func(e ending) bool { return e.turn == games.First && e.canonical() }) {
		puzzles = append(puzzles, j.puzzle(c, e))
	}
	training, test := puzzles[:len(puzzles)/2], puzzles[len(puzzles)/2:]
	for _, p := range test {
		run.Random += float64(bits.OnesCount64(p.Best)) / float64(bits.OnesCount64(p.Legal)*len(test))
	}

	rng := random.New(r.Seed, random.Breeding)
	ring := make([]*island, islands)
	for i := range ring {
		ring[i] = new(island)
		for n := range islandSize {
			ring[i].Population[n] = *new(chooser).child(new(chooser), 1, 0.2, rng)
		}
	}
	measure := func(generation int) {
		leader := &ring[0].Population[0]
		run.Generations = append(run.Generations, generation)
		run.Training = append(run.Training, leader.solved(training))
		run.Test = append(run.Test, leader.solved(test))
	}
	measure(0)
	saved, err := loadProgress[seligerProgress](p.progress)
	if err != nil {
		return run, err
	}
	if saved.Epochs > 0 {
		run = saved.Run
		for i, island := range ring {
			island.Population = saved.Populations[i]
		}
		p.finished.Add(int64(saved.Epochs * islands))
	}
	epochs := seligerEpochs(r)
	for done := 1; done <= epochs; done++ {
		for _, island := range ring {
			island.Seed = rng.Uint64()
			for generation := range island.Samples {
				copy(island.Samples[generation][:], training[rng.IntN(len(training)-sampled):])
			}
		}
		if done <= saved.Epochs { // its random numbers were drawn all the same, so that the next epoch gets its own
			continue
		}
		evolved, err := islandTask.runAll(ctx, p, ring)
		if err != nil {
			return run, err
		}
		for i, island := range ring {
			island.Population = *evolved[i]
			island.Population[1] = evolved[(i+1)%islands][0] // a place from which it survives to be ranked
		}
		if done%max(epochs/10, 1) == 0 {
			measure(done * epoch)
		}
		now := seligerProgress{Epochs: done, Run: run}
		for i, island := range ring {
			now.Populations[i] = island.Population
		}
		if err := saveProgress(p.progress, now); err != nil {
			return run, err
		}
	}
	return run, nil
}
