package evolve

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

// solvesXOR evolves until a network has the right sign on all four cases, which takes a hidden node.
func solvesXOR(t *testing.T, s *Settings) (solved bool) {
	e := &state{run: &run{Settings: s, task: new(learn.Task), inputs: 2, linked: []int{0, 1}}}
	e.evaluate = func(_ context.Context, candidates []member) (verdicts []verdict, _ error) {
		for _, g := range genomes(candidates) {
			graph, loss, worst := g.Graph(), 0.0, 0.0
			for _, c := range [][3]float32{{0, 0, -1}, {0, 1, 1}, {1, 0, 1}, {1, 1, -1}} {
				miss := math.Abs(float64(graph.Output(c[:2]) - c[2]))
				loss, worst = loss+miss*miss, max(worst, miss)
			}
			solved = solved || worst < 0.5
			verdicts = append(verdicts, verdict{fitness: []float64{-loss, -float64(g.Size())}[:len(s.Objectives)]})
		}
		return verdicts, nil
	}
	for e.Generation < 200 && !solved {
		must.Do(e.generation(t.Context()))
		if len(e.members()) != s.Islands*s.Population {
			t.Fatalf("generation %d has %d members", e.Generation, len(e.members()))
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
		s.Variation = neat.Variation{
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
	group := func(count int, merit float64) (members []member) {
		for range count {
			members = append(members, member{Fitness: []float64{merit}})
		}
		return members
	}
	groups := [][]member{group(1, 3), group(9, 3), group(2, 3), group(1, 0)}
	p := &population{Generation: 20, Members: groups[3], Species: []species{{Improved: 1}, {Improved: 19}, {Improved: 1}, {Improved: 20}}}
	quotas := speciesSelection{&Settings{SpeciesStagnation: 15, Population: 100}}.quotas(p, groups)
	if [4]int(quotas) != [4]int{50, 50, 0, 0} {
		t.Errorf("the best, a crowded, a stagnant and the worst species got %v places", quotas)
	}
}

func TestTheBestOfEachIslandReplaceTheWorstOfTheNext(t *testing.T) {
	a := new(state)
	for island := range 3 {
		p := new(population)
		for place := range 4 {
			p.Members = append(p.Members, member{Genome: &neat.Genome{Inputs: 10*island + place}})
		}
		a.Islands = append(a.Islands, p)
	}
	migrate(a.Islands, 1)
	var got []int
	for _, m := range a.members() {
		got = append(got, m.Genome.Inputs)
	}
	if want := []int{0, 1, 2, 20, 10, 11, 12, 0, 20, 21, 22, 10}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
