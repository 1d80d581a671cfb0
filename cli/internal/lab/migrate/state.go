package migrate

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"

	"github.com/spar/spar/evolve"
	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
	"github.com/spar/spar/rl/dqn"
)

// State upgrades a built-in algorithm's checkpoint of format 1 or 2, for a run with a task.
func State(data []byte, algorithm string, task *learn.Task) ([]byte, error) {
	switch algorithm {
	case "neat", "lamarck":
		return evolveState(data, task)
	case "dqn", "td", "garcia":
		return trainState(data, algorithm)
	}
	return data, nil
}

// loop is the part of a checkpoint that is not the learner's. In format 1 it lay among the learner's fields.
type loop struct {
	Step, Games int
	Hall        []*models.Model
}

// read decodes an old state, and returns the loop that follows it or lies within it.
func read[Old oldEvolve | oldTrain](data []byte) (old Old, l loop, err error) {
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&old); err != nil {
		return old, l, err
	}
	if err = decoder.Decode(&l); errors.Is(err, io.EOF) {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&l)
	}
	return old, l, err
}

func write[New newEvolve | dqn.State | tdState | teacherState](state New, l loop) ([]byte, error) {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	err := errors.Join(encoder.Encode(state), encoder.Encode(l))
	return data.Bytes(), err
}

type oldEvolve struct {
	Generation int
	Islands    []struct {
		Generation int
		Members    []evolve.Member
		Species    []struct {
			Representative *genome.Genome
			Record         float64
			Improved       int
		}
		Threshold float64
	}
	Mean   *genome.Genome
	Memory []selfplay.Game
	Fame   []*genome.Genome // the hall of fame of format 1
}

// newEvolve has the fields of the states of neat and lamarck. Gob passes over those that a state lacks.
type newEvolve struct {
	Population evolve.Population
	Memory     []selfplay.Game
}

func evolveState(data []byte, task *learn.Task) ([]byte, error) {
	old, l, err := read[oldEvolve](data)
	if err != nil {
		return nil, err
	}
	l.Step = old.Generation // format 1 counted only those
	for _, famous := range old.Fame {
		if err := famous.Check(); err != nil {
			return nil, err
		}
		model := task.NewModel()
		model.Graph = famous.Graph()
		l.Hall = append(l.Hall, model)
	}
	population := evolve.Population{Generation: old.Generation, Mean: old.Mean}
	for _, island := range old.Islands {
		upgraded := &evolve.Island{Generation: island.Generation, Members: island.Members, Threshold: island.Threshold}
		for _, s := range island.Species {
			upgraded.Species = append(upgraded.Species, evolve.Species{Representative: s.Representative, BestFitness: s.Record, LastImprovement: s.Improved})
		}
		population.Islands = append(population.Islands, upgraded)
	}
	return write(newEvolve{Population: population, Memory: old.Memory}, l)
}

type oldTrain struct {
	Online, Target, Average, Judge *models.Model
	Kept                           []*models.Model
	Adam                           models.Adam // which stood for every fitter
	Memory                         []learn.Episode
}

func trainState(data []byte, algorithm string) ([]byte, error) {
	old, l, err := read[oldTrain](data)
	if err != nil {
		return nil, err
	}
	if old.Online == nil {
		return nil, errors.New("it has no network")
	}
	q := dqn.State{Online: old.Online, Target: old.Target, Average: old.Average, Kept: old.Kept, Fitter: &old.Adam, Memory: old.Memory}
	if old.Online.Tuples != nil {
		q.Fitter = &models.AdaGrad{Squares: old.Adam.Second}
	}
	switch algorithm {
	case "td":
		fitter := models.PatternFitter{Examples: old.Adam.Steps, Exact: old.Adam.First, Visits: old.Adam.Second}
		return write(tdState{Network: old.Online, Fitter: fitter}, l)
	case "dqn":
		return write(q, l)
	}
	return write(teacherState{State: q, Judge: old.Judge}, l)
}

type tdState struct {
	Network *models.Model
	Fitter  models.PatternFitter
}

type teacherState struct {
	State dqn.State
	Judge *models.Model
}
