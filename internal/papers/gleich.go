package papers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/lab/report"
	"github.com/spar/spar/internal/papers/ga"
	"github.com/spar/spar/internal/papers/gp"
)

// mates is the number of labels of a won position: mate in 0 to 16 moves. The next label is a draw.
const mates = 17

// heldOutPositions is half of the ending's 28,056. No figure is measured on more.
const heldOutPositions = 14_028

// labelled are positions of king and rook against king, with Black to move.
type labelled struct {
	gp.Cases
	labels []int
	counts [mates + 1]int
}

func labelOf(e judged) int {
	if !e.won {
		return mates
	}
	return e.plies / 2
}

// take returns the positions that room finds a place for.
func take(all []judged, room func(label int, taken *labelled) bool) *labelled {
	l := new(labelled)
	for _, e := range all {
		if label := labelOf(e); room(label, l) {
			l.Add([gp.Terminals]int{e.king%8 + 1, e.king/8 + 1, e.piece%8 + 1, e.piece/8 + 1, e.lone%8 + 1, e.lone/8 + 1})
			l.labels = append(l.labels, label)
			l.counts[label]++
		}
	}
	return l
}

// outputs counts a program's outputs for each label.
func (l *labelled) outputs(p gp.Program) (counts [gp.Outputs][mates + 1]int32) {
	p.Run(&l.Cases, func(i, output int) { counts[output][l.labels[i]]++ })
	return counts
}

// verdict is how a program does on held-out positions.
type verdict struct {
	Program                      string
	Accuracy, Balanced, Majority float64
}

type gleichRun struct {
	Grand, GrandEven verdict // with the mapping of outputs for accuracy, and for balanced accuracy
	Ours             verdict // evolved for accuracy, and for longer
	Petite           [mates]verdict
}

func gleich(ctx context.Context, t *trial) error {
	all, err := overSeeds(t, 3, func(seed uint64) (gleichRun, error) { return t.gleichSeed(ctx, seed) })
	if err != nil {
		return err
	}
	ofPetite := func(measure func(verdict) float64) func(gleichRun) float64 {
		return func(r gleichRun) float64 { return mean(r.Petite[:], measure).Value }
	}
	t.figure("Grand, % accuracy", "%.1f", 41, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Accuracy }))
	t.figure("Grand, % of the majority label", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Majority }))
	t.figure("Grand, % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Balanced }))
	t.figure("Grand with a balanced mapping, % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.GrandEven.Balanced }))
	t.figure("Grand evolved for accuracy and for longer, % accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Ours.Accuracy }))
	t.figure("Petite, mean % accuracy", "%.1f", 97, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Accuracy })))
	t.figure("Petite, mean % of the majority label", "%.1f", unpublished, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Majority })))
	t.figure("Petite, mean % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Balanced })))
	t.Page.Say("All are on the held-out half of the positions. A constant answer has a balanced accuracy of 5.9% for Grand and 50% for Petite.")
	t.Page.Say("Grand leaves out the draws. His functions cannot count past 8, so it also has addition, modulo 64, " +
		"and each output stands for the label that is commonest with it in training.")

	depths, programs := report.NewTable("moves to mate", "% accuracy", "% of the majority label", "% balanced accuracy"), report.NewTable("task", "the first seed's program")
	programs.Add(report.Text("Grand"), report.Text(all[0].Grand.Program))
	programs.Add(report.Text("Grand for accuracy"), report.Text(all[0].Ours.Program))
	curve := report.Series{}
	for n := range mates {
		balanced := percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Petite[n].Balanced })
		depths.Add(report.Count(n), report.Range("%.1f", percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Petite[n].Accuracy })),
			report.Number("%.1f", percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Petite[n].Majority }).Value), report.Range("%.1f", balanced))
		programs.Add(report.Text(fmt.Sprint("Petite ", n)), report.Text(all[0].Petite[n].Program))
		curve.Points = append(curve.Points, report.Point{X: float64(n), Estimate: balanced})
	}
	t.Page.Heading("Petite at each depth")
	t.Page.Table("petite", depths)
	t.Page.Figure("petite", report.Chart{X: "moves to mate", Y: "% balanced accuracy", Series: []report.Series{curve}}, "Means over the seeds, with 95% intervals.")
	t.Page.Heading("Programs")
	t.Page.Say("The terminals are the files and ranks of the white king, the rook and the black king. True is 1 and false 2, so Petite says yes with a 1. Parts that change no fitness are pruned.")
	t.Page.Table("programs", programs)
	return nil
}

func (t *trial) gleichSeed(ctx context.Context, seed uint64) (run gleichRun, err error) {
	j, err := t.judge(ctx)
	if err != nil {
		return run, err
	}
	var halves [2][]judged // for training, and held out
	var seen [mates + 1]int
	for _, e := range j.endings(rooks, seed, func(e ending) bool { return e.turn == games.Second && e.canonical() }) {
		halves[seen[labelOf(e)]%2] = append(halves[seen[labelOf(e)]%2], e)
		seen[labelOf(e)]++
	}
	done := 0
	evolve := func(task int, last gp.Op, size, generations int, fitness func(gp.Program) float64) (gp.Program, error) {
		t.Display(float64(done)/(mates+2), fmt.Sprintf("seed %d, task %d of %d", seed, done+1, mates+2))
		done++
		return j.evolvePrograms(ctx, gp.Breeder{Last: last, Random: random.New(seed, random.Breeding, uint64(task))}, size, generations, fitness)
	}

	won := func(label int, _ *labelled) bool { return label < mates }
	sample := take(halves[0], func(label int, l *labelled) bool { return label < mates && l.counts[label] < 200 })
	grand, err := evolve(0, gp.Sum, t.sized(5000, 200), t.sized(31, 5), func(p gp.Program) float64 {
		// His fitness is 2 less twice the balanced accuracy.
		counts := sample.outputs(p)
		return sample.grand(&counts, sample.mapping(&counts, true)).Balanced
	})
	if err != nil {
		return run, err
	}
	training, heldOut := take(halves[0], won), take(halves[1], won)
	taught, tested := training.outputs(grand), heldOut.outputs(grand)
	run.Grand, run.GrandEven = heldOut.grand(&tested, training.mapping(&taught, false)), heldOut.grand(&tested, training.mapping(&taught, true))
	run.Grand.Program = training.withMapping(grand, &taught)

	sample = take(halves[0], func(label int, l *labelled) bool { return label < mates && l.Len < 4096 })
	ours, err := evolve(1+mates, gp.Sum, t.sized(1000, 100), t.sized(600, 5), func(p gp.Program) float64 {
		counts := sample.outputs(p)
		return sample.grand(&counts, sample.mapping(&counts, false)).Accuracy
	})
	if err != nil {
		return run, err
	}
	taught, tested = training.outputs(ours), heldOut.outputs(ours)
	run.Ours = heldOut.grand(&tested, training.mapping(&taught, false))
	run.Ours.Program = training.withMapping(ours, &taught)

	heldOut = take(halves[1], func(int, *labelled) bool { return true })
	for n := range mates {
		sample := take(halves[0], func(label int, l *labelled) bool {
			return label == n && l.counts[n] < 128 || label != n && l.Len-l.counts[n] < 384
		})
		petite, err := evolve(1+n, gp.Compare, t.sized(1000, 100), t.sized(145, 10), func(p gp.Program) float64 {
			// His fitness is 1 + Np − (Cp − Ip) − Cn/Nn, to be lowered.
			found, refused := sample.petite(p, n)
			return float64(2*(found-sample.counts[n])) + float64(refused)/float64(sample.Len-sample.counts[n])
		})
		if err != nil {
			return run, err
		}
		found, refused := heldOut.petite(petite, n)
		yes, all := float64(heldOut.counts[n]), float64(heldOut.Len)
		run.Petite[n] = verdict{petite.String(), float64(found+refused) / all, (float64(found)/yes + float64(refused)/(all-yes)) / 2, 1 - yes/all}
	}
	return run, nil
}

func (j judge) evolvePrograms(ctx context.Context, b gp.Breeder, size, generations int, fitness func(gp.Program) float64) (gp.Program, error) {
	population := make([]gp.Program, size)
	for i := range population {
		population[i] = b.Grow(2 + i%2)
	}
	for generation := range generations {
		if generation > 0 {
			population = ga.Breed(population, 1, 5, b.Random, b.Child)
		}
		programs := slices.Clone(population)
		// Of two that are as fit, the shorter wins.
		if err := ga.Rank(ctx, j.arena, population, func(_ games.Cursor, i int) float64 { return fitness(programs[i]) - float64(len(programs[i]))/1e5 }); err != nil {
			return nil, err
		}
	}
	best := fitness(population[0])
	return population[0].Prune(func(p gp.Program) bool { return fitness(p) >= best }), nil
}

// mapping gives each output the label that most often comes with it, or if even, that is likeliest to give it.
func (l *labelled) mapping(counts *[gp.Outputs][mates + 1]int32, even bool) (labels [gp.Outputs]int) {
	for output, row := range counts {
		most := 0.0
		for label, count := range row[:mates] {
			weight := float64(count)
			if even {
				weight /= float64(l.counts[label])
			}
			if weight > most {
				labels[output], most = label, weight
			}
		}
	}
	return labels
}

// withMapping writes a Grand program, and the label that each of its outputs stands for.
func (l *labelled) withMapping(p gp.Program, counts *[gp.Outputs][mates + 1]int32) string {
	var pairs []string
	for output, label := range l.mapping(counts, false) {
		if counts[output][label] > 0 {
			pairs = append(pairs, fmt.Sprintf("%d→%d", output, label))
		}
	}
	return p.String() + "; as moves to mate: " + strings.Join(pairs, " ")
}

func (l *labelled) grand(counts *[gp.Outputs][mates + 1]int32, labels [gp.Outputs]int) (v verdict) {
	for output, label := range labels {
		right := float64(counts[output][label])
		v.Accuracy, v.Balanced = v.Accuracy+right/float64(l.Len), v.Balanced+right/float64(mates*l.counts[label])
	}
	v.Majority = float64(slices.Max(l.counts[:])) / float64(l.Len)
	return v
}

// petite counts the positions with a label that a program says yes to, and the others that it says no to.
func (l *labelled) petite(p gp.Program, label int) (found, refused int) {
	var yes [mates + 1]int
	p.Run(&l.Cases, func(i, output int) { yes[l.labels[i]] += 2 >> output & 1 })
	refused = l.Len - l.counts[label] + yes[label]
	for _, count := range yes {
		refused -= count
	}
	return yes[label], refused
}
