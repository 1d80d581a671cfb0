package evolve

import (
	"slices"
	"testing"

	"github.com/spar/spar/evolve/genome"
)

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
			p.Members = append(p.Members, Member{Genome: &genome.Genome{Inputs: 10*island + place, Nodes: make([]genome.Node, 1)}})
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
