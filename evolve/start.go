package evolve

import (
	"errors"
	"fmt"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// maxGenomes is the most on all islands together, since selection takes time in its square.
const maxGenomes = 10_000

// run is the settings, resolved for one game.
type run struct {
	*Settings
	task       *learn.Task
	axes       []axis
	inputs     int
	linked     []int   // the inputs that a founder is linked to
	related    [][]int // the sets of inputs that a graft may read
	neighbours [][]int // of each cell
	window     models.Window
	initial    *models.Graph // that the genomes start from, if any
	substrate  string        // if the genomes are CPPNs
}

// NewPopulation returns the population before its first generation. If its members are fitted, their error can be an objective.
func NewPopulation(s *Settings, task *learn.Task, isFitted bool) (_ Population, err error) {
	switch {
	case s.Islands*s.Population > maxGenomes:
		return Population{}, fmt.Errorf("%d islands of %d are past the limit of %d genomes", s.Islands, s.Population, maxGenomes)
	case len(s.Activation) == 0:
		return Population{}, errors.New("activation needs at least one entry")
	case task.Inputs.Board == models.Sliding && s.Founders != "minimal":
		return Population{}, errors.New("a sliding node reads only its window, so encoding=sliding needs founders=minimal")
	case task.Inputs.Board == models.Sliding && s.Growth && s.AddLink+s.AddNode > 0:
		return Population{}, errors.New("a sliding node reads only its window, so encoding=sliding needs add-link=0 and add-node=0")
	case task.Init != nil && task.Init.Graph == nil:
		return Population{}, fmt.Errorf("init %q is not an evolved network", task.Env.Locate(s.Init))
	}
	if s.PerOpponent {
		task.ShareEqually()
	}
	r := &run{
		Settings: s, task: task, inputs: len(task.Inputs.Names(task.Game)),
		neighbours: task.Game.Board().Neighbours(), window: task.Inputs.Window(task.Game),
	}
	if task.Init != nil {
		r.initial = task.Init.Graph
	}
	r.related = r.relatedInputs()
	if r.axes, err = r.newAxes(isFitted); err != nil {
		return Population{}, err
	}
	r.linked, err = task.Inputs.Distinct(task.Game)
	return Population{run: r}, err
}

// PaintOn makes the genomes CPPNs, which paint their networks on a substrate.
func (r *run) PaintOn(substrate string) {
	r.substrate, r.inputs, r.linked, r.related = substrate, models.CPPNInputs, nil, nil
	for input := range models.CPPNInputs {
		r.linked = append(r.linked, input)
	}
	if r.initial != nil {
		r.initial = r.task.Init.CPPN.Graph
	}
}

// founders makes random genomes, or else the initial model and its mutants.
func (r *run) founders(seed uint64, count int) (founders []Member, breeder *genome.Breeder) {
	if r.initial == nil {
		breeder = r.newBreeder(nil, seed)
		for range count {
			founders = append(founders, Member{Genome: breeder.Founder(r.inputs, r.linked)})
		}
		return founders, breeder
	}
	initial := genome.FromGraph(r.initial, r.inputs)
	breeder = r.newBreeder([]*genome.Genome{initial}, seed)
	breeder.Related = nil // the first mutants differ from it in their weights, and grafts come later
	founders = []Member{{Genome: initial}}
	for len(founders) < count {
		founders = append(founders, Member{Genome: breeder.Child(initial, initial)})
	}
	return founders, breeder
}

func (r *run) newBreeder(living []*genome.Genome, seed uint64) *genome.Breeder {
	breeder := genome.NewBreeder(r.Variation, living, seed)
	breeder.Related, breeder.Beside = r.related, r.beside
	return breeder
}

// Express returns the network of a genome.
func (r *run) Express(g *genome.Genome) *models.Model {
	network := r.task.NewModel()
	network.Graph = g.Graph()
	if r.substrate != "" {
		network.CPPN = &models.CPPN{Substrate: r.substrate, Graph: network.Graph}
		network.Graph = network.CPPN.Paint(r.task.Game)
	}
	return network
}

func (r *run) express(genomes []*genome.Genome) []*models.Model {
	networks := make([]*models.Model, len(genomes))
	for i, g := range genomes {
		networks[i] = r.Express(g)
	}
	return networks
}
