package shapes

import (
	"context"
	"errors"

	"github.com/spar/spar/learn"
)

// trial is the search for one child, as another machine is asked for it. That machine samples the same positions from
// the same games. A fitted network is large, so it sends back only the shapes and their error.
type trial struct {
	Child int
	Best  int // the place of the most accurate parent
}

type finding struct {
	Genome     genome
	MeanSquare float64
}

// delegate returns a generation's children with their errors, but without their networks.
func (s *state) delegate(ctx context.Context, best int) (children []fitted, _ error) {
	trials := make([]trial, s.Population)
	for i := range trials {
		trials[i] = trial{Child: i, Best: best}
	}
	findings, err := learn.Delegate[finding](ctx, s.task, trials)
	if err != nil {
		return nil, err
	}
	for _, found := range findings {
		if !s.fitsBoard(found.Genome) || !(found.MeanSquare >= 0) {
			return nil, errors.New("a worker gave a wrong result: its shapes do not fit the board, or have no error")
		}
		children = append(children, fitted{genome: found.Genome, meanSquare: found.MeanSquare})
	}
	return children, nil
}

// DoPart searches for a child for another machine.
func (s *state) DoPart(ctx context.Context, part []byte) ([]byte, error) {
	return learn.Answer(ctx, part, s.try)
}

func (s *state) try(ctx context.Context, t trial) (finding, error) {
	if t.Best < 0 || t.Best >= len(s.Genomes) {
		return finding{}, errors.New("the run has no such parent")
	}
	data, err := s.sample(ctx)
	var best fitted
	if err == nil && s.improves(t.Child) {
		best, err = s.fit(ctx, s.Genomes[t.Best], data)
	}
	if err != nil {
		return finding{}, err
	}
	child, err := s.child(ctx, t.Child, best, data)
	return finding{Genome: child.genome, MeanSquare: child.meanSquare}, err
}
