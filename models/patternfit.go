package models

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/hugepage"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
)

// A pattern network is fitted a batch at a time, in two parts. First the workers share the examples, and
// find their errors. Then they share the entries, and move those. Each entry takes its steps in the order
// of the examples, whoever moves it, so the result does not depend on the workers.

// Errors and entries are in units of the model's Scale.
const (
	largestError = 5.0    // any lower, and a rare rout would count for less than it costs
	initialEntry = 0.0013 // the noise that makes the lanes differ
	patience     = 200    // the visits that halve the square of an entry's rate
	// Every example moves the head, so it takes a share of the rate.
	weightsShare = 0.2
	biasesShare  = 0.005
)

// patternFit is the working space for fitting.
type patternFit struct {
	*patternNet
	*PatternFitter
	rate float32

	workers []patternWorker
	// These have a place for each example of the batch.
	residuals      []float32
	phases         []int
	hidden, slopes []float32
}

type patternWorker struct {
	patternPass
	turned []uint64
	steps  [][]kernel.Step // that its examples ask for, by the worker that is to take them
}

// PatternFitter is the [Fitter] of pattern networks: gradient descent at a rate that falls with each entry's visits.
type PatternFitter struct {
	Examples int       // that it has learned from
	Exact    []float32 // of each entry: the vector that is rounded into the model
	Visits   []float32 // of each entry: the steps that it has taken

	canonical []uint32 // for each entry, the first among its mirror images, which learns for all
}

// Fit is that of a [Fitter]. It cannot be interrupted, since it writes through Exact and Visits.
func (p *PatternFitter) Fit(_ context.Context, game *games.Game, m *Model, examples []Example, o FitOptions) (*Model, float64, error) {
	if m.vectors() == nil {
		return nil, 0, errOtherModel
	}
	l, err := m.layOutFor(game, examples)
	if err != nil {
		return nil, 0, err
	}
	fitted := m.clone()
	net, err := newPatternNet(fitted.Tuples, l)
	if err != nil {
		return nil, 0, err
	}
	if p.canonical == nil {
		p.canonical = m.Tuples.canonicalEntries(l)
	}
	if p.Examples == 0 {
		p.start(net.Vectors)
	}
	if p.Examples < 0 || len(p.Exact) != len(net.Entries) || len(p.Visits)*net.Width != len(net.Entries) || len(p.canonical) != len(p.Visits) {
		return nil, 0, errOtherModel
	}
	size := max(o.Batch, 1)
	f := newPatternFit(net, p, o)
	squares, kept := 0.0, o.Residuals
	for batch := range slices.Chunk(examples, size) {
		inParallel(len(f.workers), func(worker int) { f.findErrors(worker, batch) })
		for _, residual := range f.residuals[:len(batch)] {
			squares += float64(residual * residual)
			if len(kept) > 0 {
				kept[0] = residual * net.Scale
				kept = kept[1:]
			}
		}
		if math.IsNaN(squares - squares) {
			return nil, 0, ErrDiverged
		}
		p.Examples += len(batch)
		ceiling := f.stableRate() * float32(p.Examples) / float32(size)
		inParallel(len(f.workers), func(worker int) {
			if worker == 0 {
				f.moveHead(batch)
			}
			f.moveEntries(worker, ceiling)
		})
	}
	inParallel(len(f.workers), f.copyToMirrors)
	if checkWeights(slices.Concat(net.Biases, net.Weights)...) != nil {
		return nil, 0, ErrDiverged
	}
	return fitted, squares * float64(net.Scale*net.Scale) / float64(max(len(examples), 1)), nil
}

// start sets the exact entries. The model's own stay 0 until they are first visited.
func (p *PatternFitter) start(v *Vectors) {
	const inherited = 20 * patience // the visits assumed of an entry that an earlier run has learned
	p.Exact, p.Visits = hugepage.Make[float32](len(v.Entries)), hugepage.Make[float32](len(v.Entries)/v.Width)
	rng := random.New(0, random.Weights)
	for entry := range p.Visits {
		if p.canonical[entry] != uint32(entry) {
			continue
		}
		rounded, exact := v.Entries[entry*v.Width:][:v.Width], p.Exact[entry*v.Width:]
		isNew := !slices.ContainsFunc(rounded, func(x int16) bool { return x != 0 })
		for lane, x := range rounded {
			exact[lane] = float32(x)
			if isNew {
				exact[lane] = float32(rng.Uniform(initialEntry / kernel.Quantum))
			}
		}
		if !isNew {
			p.Visits[entry] = inherited
		}
	}
}

func newPatternFit(net *patternNet, p *PatternFitter, o FitOptions) *patternFit {
	const fewest = 64 // examples for a worker, below which waking it takes longer than they do
	size := max(o.Batch, 1)
	f := &patternFit{
		patternNet:    net,
		PatternFitter: p,
		rate:          float32(o.Rate),
		workers:       make([]patternWorker, min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), max(size/fewest, 1))),
		residuals:     make([]float32, size),
		phases:        make([]int, size),
		hidden:        make([]float32, size*net.Width),
		slopes:        make([]float32, size*net.Width),
	}
	for w := range f.workers {
		f.workers[w].turned = make([]uint64, net.game.Words())
		f.workers[w].steps = make([][]kernel.Step, len(f.workers), len(f.workers)+cacheLineSlices)
	}
	return f
}

// cacheLineSlices is the room that keeps two workers' lists of slices off one cache line.
const cacheLineSlices = 6

// findErrors values a worker's share of a batch, and lists the steps that follow.
func (f *patternFit) findErrors(worker int, batch []Example) {
	w, workers := &f.workers[worker], len(f.workers)
	for owner := range w.steps {
		w.steps[owner] = w.steps[owner][:0]
	}
	rows := w.rows[:f.reads]
	for i := worker * len(batch) / workers; i < (worker+1)*len(batch)/workers; i++ {
		e, planes := &batch[i], batch[i].Planes
		if !f.Symmetric && e.Symmetry != 0 {
			f.turn(w.turned, planes, e.Symmetry)
			planes = w.turned
		}
		phase := f.locate(&w.lookup, planes, 1, 0)
		f.readFeatures(rows, e.Features, 1, 0)
		for r := 0; f.Symmetric && r < len(rows); r++ {
			rows[r] = f.canonical[rows[r]]
		}
		kernel.SumRows(w.sum[:f.Width], f.Entries, rows)
		f.phases[i] = phase
		f.residuals[i] = e.Target/f.Scale - f.output.Apply(f.head(&w.patternPass, phase))

		// The slope of the value in each lane of the sum, times the error.
		hidden, slopes := f.hidden[i*f.Width:][:f.Width], f.slopes[i*f.Width:][:f.Width]
		copy(hidden, w.hidden[:])
		clear(slopes)
		kernel.Scatter(slopes, f.ofPhase(f.Weights, phase), []kernel.Term{{Value: f.pull(i, e)}})
		linear := slopes[0]
		kernel.Rectify(slopes, hidden)
		slopes[0] = linear

		for _, row := range rows {
			steps := &w.steps[ownerOf(row, workers)]
			*steps = append(*steps, kernel.Step{Row: row, Slope: uint32(i)})
		}
	}
}

// pull returns how far, and which way, example i of the batch draws the value.
func (f *patternFit) pull(i int, e *Example) float32 {
	return min(max(f.residuals[i], -largestError), largestError) * e.Weight
}

// ownerOf shares the entries among the workers by lot, in runs whose visits fill a cache line.
func ownerOf(entry uint32, workers int) uint64 {
	const run, golden = 16, 0x9e3779b9
	return uint64(entry/run*golden) * uint64(workers) >> 32
}

// stableRate is the most that an entry's steps may add up to in one batch. They all come from the same
// errors, so if every entry that a position reads went further, its value would overshoot.
func (f *patternFit) stableRate() float32 {
	const margin = 1.5 // below the 2 at which gradient descent diverges
	var steepest float32
	for weights := range slices.Chunk(f.Weights, f.Width) {
		var squares float32
		for _, w := range weights {
			squares += float32(w * w)
		}
		steepest = max(steepest, squares)
	}
	return margin / (float32(f.reads) * max(steepest, 1))
}

// moveEntries takes the steps of a worker's entries. An entry's rate falls with the root of its visits, so
// that a rare pattern learns quickly and a common one settles. It is also at most ceiling over its visits.
func (f *patternFit) moveEntries(owner int, ceiling float32) {
	schedule := kernel.Schedule{
		PerPatience: 1.0 / patience,
		PerRate:     kernel.Quantum / f.rate,
		PerCeiling:  kernel.Quantum / ceiling,
	}
	for w := range f.workers {
		if steps := f.workers[w].steps[owner]; len(steps) > 0 {
			kernel.Nudge(f.Exact, f.Entries, f.Visits, f.slopes, f.Width, steps, schedule)
		}
	}
}

func (f *patternFit) moveHead(batch []Example) {
	const most = 0.2 // that a batch's steps may add up to
	weightsRate := min(f.rate*weightsShare, most/float32(len(f.residuals)))
	biasesRate := weightsRate * (biasesShare / weightsShare)
	for i := range batch {
		phase := uint32(f.phases[i])
		kernel.Scatter(f.Weights, f.hidden[i*f.Width:][:f.Width], []kernel.Term{{Row: phase, Value: weightsRate * f.pull(i, &batch[i])}})
		kernel.Scatter(f.Biases, f.slopes[i*f.Width:][:f.Width], []kernel.Term{{Row: phase, Value: biasesRate}})
	}
}

// copyToMirrors gives a worker's share of the entries what their mirror images have learned.
func (f *patternFit) copyToMirrors(worker int) {
	count, workers := len(f.canonical), len(f.workers)
	for entry := worker * count / workers; entry < (worker+1)*count/workers; entry++ {
		if first := int(f.canonical[entry]); first != entry && f.Visits[first] > 0 {
			copy(f.Entries[entry*f.Width:][:f.Width], f.Entries[first*f.Width:])
		}
	}
}

// canonicalEntries returns, for each entry, the first among its mirror images in a symmetric model. It
// has those if a symmetry takes its table's first placement to the same cells in another order.
func (t *Tuples) canonicalEntries(l *layout) []uint32 {
	canonical, states, start := hugepage.Make[uint32](t.vectorCount(l)), l.states(), 0
	for entry := range canonical {
		canonical[entry] = uint32(entry)
	}
	for _, table := range t.Tables {
		cells := table.Placements[0]
		for _, images := range l.symmetries[1:] {
			var worths []int // of each digit, from the last, at its place in the image
			for _, cell := range slices.Backward(cells) {
				if digit := slices.Index(cells, images[cell]); digit >= 0 {
					worths = append(worths, tableSize(states, len(cells)-1-digit))
				}
			}
			for index := 0; len(worths) == len(cells) && index < l.tableSize(table); index++ {
				image, rest := 0, index
				for _, worth := range worths {
					image += rest % states * worth
					rest /= states
				}
				canonical[start+index] = min(canonical[start+index], uint32(start+image))
			}
		}
		start += l.tableSize(table)
	}
	return canonical
}
