// Package shapes evolves the cells that a pattern network reads. The method is Spar's own; Kuramitsu, Suzuki and
// Matsuzawa (2025) evolved Othello's shapes by another.
//
// A genome is a set of shapes. It is judged by a narrow pattern network that is fitted from nothing,
// and NSGA-II selects on its error and its table reads. A recipe then hands the chosen shapes to package td.
package shapes

import (
	"context"
	"errors"
	"slices"

	"github.com/spar/spar/evolve/nsga2"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
)

// state is all that a run knows between two generations.
type state struct {
	*run
	Genomes []genome        // the survivors: the most accurate, and then in NSGA-II's order
	Leader  *models.Model   // the most accurate of them, fitted
	Memory  []selfplay.Game // the leaders' games, the oldest first
	Largest float64         // the error above which the hypervolume is 0
}

// Step is one generation.
func (s *state) Step(ctx context.Context) (learn.Report, error) {
	// The leader plays itself, which gives positions with TD targets.
	if err := s.play(ctx); err != nil {
		return learn.Report{}, err
	}
	data, err := s.sample(ctx)
	if err != nil {
		return learn.Report{}, err
	}

	// Every genome is fitted afresh to the same positions. Its error is taken before each step.
	parents, err := s.fitAll(ctx, s.Genomes, data)
	if err != nil {
		return learn.Report{}, err
	}

	// Each child loses some of its parent's shapes, and gains mutants that explain what the rest cannot.
	children, err := s.breed(ctx, parents, data)
	if err != nil {
		return learn.Report{}, err
	}
	candidates := slices.Concat(children, parents)

	// NSGA-II keeps those that are most accurate for their reads.
	var founders *learn.Report
	if s.task.Step == 0 {
		s.Largest = 2 * slices.MaxFunc(candidates, byError).meanSquare
		founders = new(s.report(candidates, data))
	}
	survivors := s.survivors(candidates)
	s.Genomes = nil
	for _, survivor := range survivors {
		s.Genomes = append(s.Genomes, survivor.genome)
	}
	report := s.report(survivors, data)
	leader := slices.MinFunc(survivors, byError)
	if leader.model == nil { // another machine has found it
		if leader, err = s.fit(ctx, leader.genome, data); err != nil {
			return learn.Report{}, err
		}
	}
	s.Leader = leader.model
	report.Leader, report.Founders = leader.model, founders
	return report, nil
}

// survivors returns the best of some candidates, with the most accurate first. Of equals it keeps one.
func (r *run) survivors(candidates []fitted) (survivors []fitted) {
	var distinct []fitted
	for _, c := range candidates {
		if !slices.ContainsFunc(distinct, func(other fitted) bool { return slices.Equal(other.point(), c.point()) }) {
			distinct = append(distinct, c)
		}
	}
	slices.SortStableFunc(distinct, byError)
	survivors = distinct[:1:1]
	for _, i := range nsga2.Order(points(distinct)) {
		if i > 0 && len(survivors) < r.Population {
			survivors = append(survivors, distinct[i])
		}
	}
	return survivors
}

// objectives names the axes of a point.
var objectives = []string{"error", "reads"}

func (s *state) report(population []fitted, data *dataset) (report learn.Report) {
	leader := slices.MinFunc(population, byError)
	reference := []float64{-s.Largest, -2 * float64(s.mostReads)}
	report.Metrics = []learn.Metric{
		{Name: "error", Value: leader.meanSquare},
		{Name: "reads", Value: float64(leader.genome.reads())},
		{Name: "shapes", Value: float64(len(leader.genome))},
		{Name: "hypervolume", Value: nsga2.Hypervolume(points(population), reference)},
	}
	for axis, name := range objectives {
		report.Fitness = append(report.Fitness, learn.Axis{Name: name})
		for _, point := range points(population) {
			report.Fitness[axis].Values = append(report.Fitness[axis].Values, point[axis])
		}
	}
	alone := newScreen(data, data.targets())
	for _, table := range leader.genome {
		report.Shapes = append(report.Shapes, learn.Shape{
			Cells: table.Placements[0], Reads: len(table.Placements), Slides: table.Slides(s.task.Game), Worth: alone.worth(s.orders(table)),
		})
	}
	return report
}

// Finalists returns the most accurate set of shapes.
func (s *state) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{s.Leader}, nil
}

// Front returns the survivors that no other dominates, the cheapest first. A checkpoint keeps only their shapes, so they are fitted again.
func (s *state) Front(ctx context.Context) (front []learn.Member, err error) {
	data, err := s.sample(ctx)
	if err != nil {
		return nil, err
	}
	population, err := s.fitAll(ctx, s.Genomes, data)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(population, func(a, b fitted) int { return a.genome.reads() - b.genome.reads() })
	for _, i := range slices.Sorted(slices.Values(nsga2.Fronts(points(population))[0])) {
		member := learn.Member{Model: population[i].model}
		for axis, value := range population[i].point() {
			member.Objectives = append(member.Objectives, learn.Metric{Name: objectives[axis], Value: value})
		}
		front = append(front, member)
	}
	return front, nil
}

// Restored checks a state that has been read from a checkpoint.
func (s *state) Restored() error {
	if s.Leader == nil || len(s.Genomes) == 0 || len(s.Memory) == 0 {
		return errors.New("it has no shapes or no games")
	}
	for _, g := range s.Genomes {
		if !s.fitsBoard(g) {
			return errors.New("its shapes do not fit the board")
		}
	}
	return nil
}
