package papers

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/papers/ga"
	"github.com/spar/spar/cli/internal/papers/gp"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// heldOutPositions is half of the ending's 28,056. No figure is measured on more.
const heldOutPositions = 14_028

// verdict is how a program does on held-out positions.
type verdict struct {
	Program                      string
	Accuracy, Balanced, Majority float64
	// Training is nil in a study of format 1.
	Training *trainingVerdict `strict:"optional"`
}

// trainingVerdict is how it does on the half that it learned from.
type trainingVerdict struct {
	Accuracy, Balanced float64
	Found              float64 // the share of its mates that a Petite program says yes to
}

type gleichRun struct {
	Grand, GrandEven verdict // with the mapping of outputs for accuracy, and for balanced accuracy
	Ours             verdict // evolved for accuracy, and for longer
	Petite           [mates]verdict
}

func gleich(ctx context.Context, t *trial) error {
	all, err := overSeeds(ctx, t, 3, shape{waves: 1, width: gleichTasks}, gleichSeed)
	if err != nil {
		return err
	}
	t.figure("Grand, % accuracy", "%.1f", 41, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Accuracy }))
	t.figure("Grand, % of the majority label", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Majority }))
	t.figure("Grand, % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Grand.Balanced }))
	t.figure("Grand with a balanced mapping, % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.GrandEven.Balanced }))
	t.figure("Grand evolved for accuracy and for longer, % accuracy", "%.1f", unpublished, percent(all, heldOutPositions, func(r gleichRun) float64 { return r.Ours.Accuracy }))
	t.figure("Petite, mean % accuracy", "%.1f", 97, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Accuracy })))
	t.figure("Petite, mean % of the majority label", "%.1f", unpublished, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Majority })))
	t.figure("Petite, mean % balanced accuracy", "%.1f", unpublished, percent(all, heldOutPositions, ofPetite(func(v verdict) float64 { return v.Balanced })))
	t.gleichInTraining(all)
	t.Page.Say("Unless it says otherwise, a figure is on the held-out half of the positions. A constant answer has a balanced accuracy of 5.9% for Grand and 50% for Petite.")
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

// ofPetite turns a measure of one depth into its mean over all depths.
func ofPetite(measure func(verdict) float64) func(gleichRun) float64 {
	return func(r gleichRun) float64 { return mean(r.Petite[:], measure).Value }
}

// gleichInTraining adds the other figures that his may be, since the survey does not say how he measured.
func (t *trial) gleichInTraining(all []gleichRun) {
	isBare := func(v verdict) bool { return v.Training == nil }
	for _, r := range all {
		if isBare(r.Grand) || isBare(r.GrandEven) || slices.ContainsFunc(r.Petite[:], isBare) {
			return
		}
	}
	add := func(name string, published float64, measure func(gleichRun) float64) {
		t.figure(name, "%.1f", published, percent(all, heldOutPositions, measure))
	}
	add("Grand, % accuracy on the training half", 41, func(r gleichRun) float64 { return r.Grand.Training.Accuracy })
	add("Grand with a balanced mapping, % balanced accuracy on the training half", 41, func(r gleichRun) float64 { return r.GrandEven.Training.Balanced })
	add("Petite, mean % accuracy on the training half", 97, ofPetite(func(v verdict) float64 { return v.Training.Accuracy }))
	add("Petite, mean % of the mates found on the training half", 97, ofPetite(func(v verdict) float64 { return v.Training.Found }))
}

// The tasks of a seed: Grand, Petite at each depth, and Grand evolved our way.
const (
	grandTask   = 0
	firstPetite = 1
	oursTask    = firstPetite + mates
	gleichTasks = oursTask + 1
)

// gleichTask evolves one program. Grand has a second verdict, with its outputs mapped for balanced accuracy.
var gleichTask = task[part, [2]verdict]{name: "gleich", do: evolveGleich}

func gleichSeed(ctx context.Context, p *pool, r repeat) (run gleichRun, err error) {
	var parts []part
	for n := range gleichTasks {
		parts = append(parts, part{Repeat: r, Number: n})
	}
	verdicts, err := gleichTask.runAllSaving(ctx, p, parts)
	if err != nil {
		return run, err
	}
	run.Grand, run.GrandEven = verdicts[grandTask][0], verdicts[grandTask][1]
	run.Ours = verdicts[oursTask][0]
	for n := range mates {
		run.Petite[n] = verdicts[firstPetite+n][0]
	}
	return run, nil
}

func evolveGleich(ctx context.Context, cores int, p part) (verdicts [2]verdict, err error) {
	if p.Number < 0 || p.Number >= gleichTasks {
		return verdicts, errBadTask
	}
	j, err := newJudge(ctx, cores)
	if err != nil {
		return verdicts, err
	}
	r := p.Repeat
	training, heldOut := j.halves(r.Seed)
	breeder := gp.Breeder{Last: gp.Sum, Random: random.New(r.Seed, random.Breeding, uint64(p.Number))}
	switch p.Number {
	case grandTask:
		sample := take(training, func(label int, l *labelled) bool { return label < mates && l.counts[label] < 200 })
		program, err := j.evolvePrograms(ctx, breeder, r.sized(5000, 200), r.sized(31, 5), func(p gp.Program) float64 {
			// His fitness is 2 less twice the balanced accuracy.
			counts := sample.outputs(p)
			return sample.grand(&counts, sample.mapping(&counts, true)).Balanced
		})
		if err != nil {
			return verdicts, err
		}
		return judgeGrand(program, training, heldOut), nil
	case oursTask:
		sample := take(training, func(label int, l *labelled) bool { return label < mates && l.Len < 4096 })
		program, err := j.evolvePrograms(ctx, breeder, r.sized(1000, 100), r.sized(600, 5), func(p gp.Program) float64 {
			counts := sample.outputs(p)
			return sample.grand(&counts, sample.mapping(&counts, false)).Accuracy
		})
		if err != nil {
			return verdicts, err
		}
		return judgeGrand(program, training, heldOut), nil
	}
	n := p.Number - firstPetite
	sample := take(training, func(label int, l *labelled) bool {
		return label == n && l.counts[n] < 128 || label != n && l.Len-l.counts[n] < 384
	})
	breeder.Last = gp.Compare
	program, err := j.evolvePrograms(ctx, breeder, r.sized(1000, 100), r.sized(145, 10), func(p gp.Program) float64 {
		// His fitness is 1 + Np − (Cp − Ip) − Cn/Nn, to be lowered.
		found, refused := sample.petite(p, n)
		return float64(2*(found-sample.counts[n])) + float64(refused)/float64(sample.Len-sample.counts[n])
	})
	if err != nil {
		return verdicts, err
	}
	taught, found := judgePetite(program, n, training)
	verdicts[0], _ = judgePetite(program, n, heldOut)
	verdicts[0].Training = &trainingVerdict{Accuracy: taught.Accuracy, Balanced: taught.Balanced, Found: found}
	return verdicts, nil
}

func judgeGrand(p gp.Program, trainingHalf, heldOutHalf []judged) (verdicts [2]verdict) {
	won := func(label int, _ *labelled) bool { return label < mates }
	training, heldOut := take(trainingHalf, won), take(heldOutHalf, won)
	taught, tested := training.outputs(p), heldOut.outputs(p)
	for i, even := range []bool{false, true} {
		mapping := training.mapping(&taught, even)
		own := training.grand(&taught, mapping)
		verdicts[i] = heldOut.grand(&tested, mapping)
		verdicts[i].Training = &trainingVerdict{Accuracy: own.Accuracy, Balanced: own.Balanced}
	}
	verdicts[0].Program = training.withMapping(p, &taught)
	return verdicts
}

// judgePetite also returns the share of the mates in n that the program finds.
func judgePetite(p gp.Program, n int, positions []judged) (verdict, float64) {
	l := take(positions, func(int, *labelled) bool { return true })
	found, refused := l.petite(p, n)
	yes, all := float64(l.counts[n]), float64(l.Len)
	return verdict{
		Program:  p.String(),
		Accuracy: float64(found+refused) / all,
		Balanced: (float64(found)/yes + float64(refused)/(all-yes)) / 2,
		Majority: 1 - yes/all,
	}, float64(found) / yes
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
