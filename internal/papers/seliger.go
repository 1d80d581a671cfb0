package papers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/papers/ga"
)

const (
	chooserInputs = 15 // the last is a bias
	chooserHidden = 12
	// Its outputs are the king's nine steps, and the rook's moves to each file and rank as Black's king sees them.
	chooserOutputs = 9 + 2*15
)

// chooser is a network that ranks the moves of king and rook against king, with no search and no value of any position.
type chooser struct {
	hidden [chooserHidden][chooserInputs]float32
	output [chooserOutputs][chooserHidden + 1]float32
}

// puzzle is a position with its legal moves, as outputs, and whether each mates the soonest.
type puzzle struct {
	inputs [chooserInputs]float32
	moves  []int
	best   []bool
}

func (j judge) puzzle(c games.Cursor, e judged) (p puzzle) {
	for axis, unit := range [2]int{1, 8} {
		king, rook, lone := e.king/unit%8, e.piece/unit%8, e.lone/unit%8
		for i, x := range [7]int{2*king - 7, 2*rook - 7, 2*lone - 7, king - lone, rook - lone, gap(king, lone), gap(rook, lone)} {
			p.inputs[7*axis+i] = float32(x) / 4
		}
	}
	p.inputs[chooserInputs-1] = 1
	_ = c.Load(e.fen()) // it came from the table
	for _, m := range c.Moves() {
		from, to := c.MoveCells(m)[0], c.MoveCells(m)[1]
		switch {
		case from == e.king:
			p.moves = append(p.moves, 4+to%8-from%8+3*(to/8-from/8))
		case from/8 == to/8:
			p.moves = append(p.moves, 9+7+to%8-e.lone%8)
		default:
			p.moves = append(p.moves, 9+15+7+to/8-e.lone/8)
		}
		c.Push(m)
		outcome, plies, _ := j.Probe(c.Here().At(0))
		p.best = append(p.best, outcome < 0 && plies == e.plies-1)
		c.Pop()
	}
	return p
}

// solved returns the share of some puzzles in which its first choice is a best move.
func (n *chooser) solved(puzzles []puzzle) (share float64) {
	for p := range puzzles {
		hidden := [chooserHidden + 1]float32{chooserHidden: 1}
		for h := range n.hidden {
			var sum float32
			for i, x := range &puzzles[p].inputs {
				sum += float32(x * n.hidden[h][i])
			}
			hidden[h] = math.Float32frombits(math.Float32bits(sum) &^ uint32(int32(math.Float32bits(sum))>>31)) // ReLU, with no branch
		}
		chosen, highest := 0, float32(math.Inf(-1))
		for m, output := range puzzles[p].moves {
			var sum float32
			for h, x := range &hidden {
				sum += float32(x * n.output[output][h])
			}
			if sum > highest {
				chosen, highest = m, sum
			}
		}
		if puzzles[p].best[chosen] {
			share++
		}
	}
	return share / float64(len(puzzles))
}

// child takes each weight from either parent, and adds noise to some.
func (n *chooser) child(other *chooser, often, size float64, rng *random.Stream) *chooser {
	c := new(chooser)
	mix := func(dst, a, b []float32) {
		for i, lots := 0, rng.Uint64(); i < len(dst); i++ {
			if dst[i] = [2]float32{a[i], b[i]}[lots>>i&1]; rng.Happens(often) {
				dst[i] += float32(rng.Normal(size))
			}
		}
	}
	for h := range c.hidden {
		mix(c.hidden[h][:], n.hidden[h][:], other.hidden[h][:])
	}
	for o := range c.output {
		mix(c.output[o][:], n.output[o][:], other.output[o][:])
	}
	return c
}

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
	all, err := overSeeds(t, 3, func(seed uint64) (seligerRun, error) { return t.seligerSeed(ctx, seed) })
	if err != nil {
		return err
	}
	if slices.ContainsFunc(all, func(r seligerRun) bool { return !slices.Equal(r.Generations, all[0].Generations) }) {
		return fmt.Errorf("the steps of %s are damaged: their curves differ in length: delete them, and they are measured again", t.Dir)
	}
	curves := []report.Series{{Name: "test"}, {Name: "training"}, {Name: "a random legal move"}}
	for i, generation := range all[0].Generations {
		for s := range curves {
			e := percent(all, seligerPositions, func(r seligerRun) float64 { return [3]float64{r.Test[i], r.Training[i], r.Random}[s] })
			curves[s].Points = append(curves[s].Points, report.Point{X: float64(generation), Estimate: e})
		}
	}
	for s, name := range []string{"on the test positions", "on the training positions", "by a random legal move"} {
		t.figure("% best moves "+name, "%.1f", unpublished, curves[s].Points[len(curves[s].Points)-1].Estimate)
	}
	t.Page.Say("The positions are king and rook against king, with White to move. A best move mates the soonest. No reliable figure was published.")
	t.Page.Heading("Learning")
	t.Page.Chart("curve", report.Chart{X: "generation", Y: "% best moves", Series: curves}, "The first island's leader: means over the seeds, with 95% intervals.")
	return nil
}

func (t *trial) seligerSeed(ctx context.Context, seed uint64) (run seligerRun, err error) {
	const islands, migrateEvery, sampled = 4, 10, 300
	j, err := t.judge(ctx)
	if err != nil {
		return run, err
	}
	var puzzles []puzzle
	c := j.game.NewCursor()
	for _, e := range j.endings(rooks, seed, func(e ending) bool { return e.turn == games.First && e.canonical() }) {
		puzzles = append(puzzles, j.puzzle(c, e))
	}
	training, test := puzzles[:len(puzzles)/2], puzzles[len(puzzles)/2:]
	for _, p := range test {
		run.Random += float64(len(slices.DeleteFunc(slices.Clone(p.best), func(best bool) bool { return !best }))) / float64(len(p.best)*len(test))
	}
	rng, size, generations := random.New(seed, random.Breeding), 40, t.sized(600, 20)
	var populations [islands][]*chooser
	for n := range islands * size {
		populations[n%islands] = append(populations[n%islands], new(chooser).child(new(chooser), 1, 0.2, rng))
	}
	for generation := 1; generation <= generations; generation++ {
		t.Display(float64(generation)/float64(generations), fmt.Sprint("seed ", seed))
		for i, population := range populations {
			population = ga.Breed(population, 4, 4, rng, func(a, b *chooser) *chooser { return a.child(b, 0.05, 0.2, rng) })
			if generation%migrateEvery == 0 {
				population[size-1] = populations[(i+1)%islands][0]
			}
			networks, sample := slices.Clone(population), training[rng.IntN(len(training)-sampled):][:sampled]
			if err := ga.Rank(ctx, j.arena, population, func(_ games.Cursor, n int) float64 { return networks[n].solved(sample) }); err != nil {
				return run, err
			}
			populations[i] = population
		}
		if leader := populations[0][0]; generation%(generations/10) == 0 || generation == 1 {
			run.Generations, run.Training, run.Test = append(run.Generations, generation), append(run.Training, leader.solved(training)), append(run.Test, leader.solved(test))
		}
	}
	return run, nil
}
