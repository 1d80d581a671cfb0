package evolve

import (
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/learn"
)

// solvesXOR evolves until a network has the right sign on all four cases, which takes a hidden node.
func solvesXOR(t *testing.T, s *Settings) (solved bool) {
	p := &Population{run: &run{Settings: s, task: new(learn.Task), inputs: 2, linked: []int{0, 1}}}
	for p.Generation < 200 && !solved {
		candidates, _ := p.Breed()
		for i, m := range candidates {
			graph, loss, worst := m.Genome.Graph(), 0.0, 0.0
			for _, c := range [][3]float32{{0, 0, -1}, {0, 1, 1}, {1, 0, 1}, {1, 1, -1}} {
				residual := math.Abs(float64(graph.Output(c[:2]) - c[2]))
				loss, worst = loss+residual*residual, max(worst, residual)
			}
			solved = solved || worst < 0.5
			candidates[i].Fitness = []float64{-loss, -float64(m.Genome.Size())}[:len(s.Objectives)]
		}
		p.Select(candidates)
		if len(p.Members()) != s.Islands*s.Population {
			t.Fatalf("generation %d has %d members", p.Generation, len(p.Members()))
		}
	}
	return solved
}

func TestEachSelectionSolvesXOR(t *testing.T) {
	for name, s := range map[string]*Settings{
		"nsga2":           {Selection: "nsga2", Objectives: []string{"fit"}},
		"nsga2 with size": {Selection: "nsga2", Objectives: []string{"fit", size}},
		"islands":         {Selection: "nsga2", Objectives: []string{"fit"}, Islands: 3, MigrateEvery: 5, Migrants: 2},
		"species":         {Selection: bySpecies, Objectives: []string{"fit"}},
	} {
		s.Islands = max(s.Islands, 1)
		s.Population = 150 / s.Islands
		s.Variation = genome.Variation{
			Crossover: 0.75, Blend: 0.4, AddLink: 0.3, DeleteLink: 0.02, ToggleLink: 0.02, AddNode: 0.1,
			Perturb: 0.5, PerturbSize: 0.7, InitialWeight: 2, Activation: "tanh",
		}
		s.SpeciesThreshold, s.SpeciesTarget, s.SpeciesSurvival, s.SpeciesStagnation = 3, 10, 0.2, 15
		s.SpeciesExcess, s.SpeciesDisjoint, s.SpeciesWeight = 1, 1, 0.4
		solved := 0
		for s.Seed = 1; s.Seed <= 10; s.Seed++ {
			if solvesXOR(t, s) {
				solved++
			}
		}
		if t.Logf("%s: %d of 10 seeds", name, solved); solved < 9 {
			t.Fail()
		}
	}
}

func TestSpeciesShareFitnessAndStagnantOnesDieOut(t *testing.T) {
	group := func(count int, fitness float64) (members []Member) {
		for range count {
			members = append(members, Member{Fitness: []float64{fitness}})
		}
		return members
	}
	groups := [][]Member{group(1, 3), group(9, 3), group(2, 3), group(1, 0)}
	p := &Island{Generation: 20, Members: groups[3], Species: []Species{{LastImprovement: 1}, {LastImprovement: 19}, {LastImprovement: 1}, {LastImprovement: 20}}}
	counts := speciesSelection{&Settings{Speciation: Speciation{SpeciesStagnation: 15}, Population: 100}}.offspringCounts(p, groups)
	if [4]int(counts) != [4]int{50, 50, 0, 0} {
		t.Errorf("the best, a crowded, a stagnant and the worst species got %v places", counts)
	}
}

func TestTheBestOfEachIslandReplaceTheWorstOfTheNext(t *testing.T) {
	a := new(Population)
	for island := range 3 {
		p := new(Island)
		for place := range 4 {
			p.Members = append(p.Members, Member{Genome: &genome.Genome{Inputs: 10*island + place}})
		}
		a.Islands = append(a.Islands, p)
	}
	migrate(a.Islands, 1)
	var got []int
	for _, m := range a.Members() {
		got = append(got, m.Genome.Inputs)
	}
	if want := []int{0, 1, 2, 20, 10, 11, 12, 0, 20, 21, 22, 10}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
