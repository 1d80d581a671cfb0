package genome_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/internal/base/random"
)

func ExampleBreeder() {
	breeder := genome.NewBreeder(genome.Variation{AddNode: 1, InitialWeight: 1, Activation: []string{"relu"}, Growth: true}, nil, 7)
	parent := breeder.Founder(2, []int{0, 1})
	child := breeder.Child(parent, parent)
	fmt.Println(parent.Hidden(), parent.Size(), child.Hidden(), child.Size())
	// Output: 0 3 1 4
}

var wild = genome.Variation{
	Crossover: 0.8, Blend: 0.3, AddLink: 0.9, DeleteLink: 0.3, ToggleLink: 0.5, AddNode: 0.4,
	Perturb: 0.2, PerturbSize: 0.5, InitialWeight: 1, Activation: []string{"tanh"}, Growth: true,
}

// drift breeds at random, and shows each generation to visit.
func drift(visit func(living []*genome.Genome)) {
	rng, living := random.New(1), make([]*genome.Genome, 20)
	breeder := genome.NewBreeder(wild, nil, 0)
	for i := range living {
		living[i] = breeder.Founder(3, []int{0, 1, 2})
	}
	for generation := range uint64(80) {
		breeder, parents := genome.NewBreeder(wild, living, generation), slices.Clone(living)
		for i := range living {
			living[i] = breeder.Child(parents[rng.IntN(len(parents))], parents[rng.IntN(len(parents))])
		}
		visit(append(parents, living...))
	}
}

func TestBreedingMakesNoCyclesAndNumbersEachLinkOnce(t *testing.T) {
	largest := 0
	drift(func(living []*genome.Genome) {
		numbers, links := map[[2]int]int{}, map[int][2]int{}
		for _, g := range living {
			if err := g.Check(); err != nil {
				t.Fatalf("%v: %+v", err, g)
			}
			largest = max(largest, g.Hidden())
			for _, gene := range g.Genes {
				link := [2]int{gene.From, gene.To}
				if n, ok := numbers[link]; ok && n != gene.Innovation {
					t.Fatalf("link %v has the numbers %d and %d", link, n, gene.Innovation)
				}
				if l, ok := links[gene.Innovation]; ok && l != link {
					t.Fatalf("number %d belongs to links %v and %v", gene.Innovation, l, link)
				}
				numbers[link], links[gene.Innovation] = gene.Innovation, link
			}
		}
	})
	if largest < 8 {
		t.Errorf("no genome grew past %d hidden nodes", largest)
	}
}

// value computes a node straight from the genes.
func value(g *genome.Genome, id int, inputs []float32) float32 {
	if id <= g.Inputs {
		return append(slices.Clip(inputs), 1)[id]
	}
	var sum float32
	for _, gene := range g.Genes {
		if gene.To == id && !gene.Disabled {
			sum += gene.Weight * value(g, gene.From, inputs)
		}
	}
	return g.Nodes[slices.IndexFunc(g.Nodes, func(n genome.Node) bool { return n.ID == id })].Activation.Apply(sum)
}

func TestAGraphComputesWhatItsGenesSayAndTurnsBackIntoThem(t *testing.T) {
	inputs := []float32{0.3, -1, 0.7}
	drift(func(living []*genome.Genome) {
		g := living[len(living)-1]
		want, back := value(g, g.Inputs+1, inputs), genome.FromGraph(g.Graph(), g.Inputs)
		if err := back.Check(); err != nil {
			t.Fatal(err)
		}
		for _, got := range []float32{g.Graph().Output(inputs), back.Graph().Output(inputs)} {
			if math.Abs(float64(got-want)) > 1e-4 {
				t.Fatalf("the graph gives %v and the genes %v: %+v", got, want, g)
			}
		}
	})
}

func withGenes(genes ...genome.Gene) *genome.Genome {
	return &genome.Genome{Inputs: 9, Nodes: []genome.Node{{ID: 10, Activation: "tanh"}}, Genes: genes}
}

func gene(innovation int, weight float32) genome.Gene {
	return genome.Gene{Innovation: innovation, From: innovation, To: 10, Weight: weight}
}

func TestCrossoverAlignsOnInnovationNumbers(t *testing.T) {
	fitter, other := withGenes(gene(1, 2), gene(2, 4), gene(5, 6)), withGenes(gene(0, 1), gene(2, 8), gene(7, 1))
	child := genome.NewBreeder(genome.Variation{Crossover: 1, Blend: 1}, nil, 1).Child(fitter, other)
	if want := withGenes(gene(1, 2), gene(2, 6), gene(5, 6)); !reflect.DeepEqual(child, want) {
		t.Errorf("the child is %+v, want %+v", child, want)
	}
	if d := (genome.Compatibility{Excess: 100, Disjoint: 10, Weight: 1}).Distance(fitter, other); d != 134 {
		t.Errorf("one excess gene, three disjoint ones and a difference of 4 gave %v", d)
	}
}

func TestAGraftReadsRelatedInputsAndChangesNoValue(t *testing.T) {
	breeder := genome.NewBreeder(genome.Variation{Graft: 1, GraftWeight: 1, InitialWeight: 1, Activation: []string{"tanh"}, Growth: true}, nil, 1)
	breeder.Related = [][]int{{0, 2}}
	parent, inputs := breeder.Founder(3, []int{0, 1, 2}), []float32{0.3, -1, 0.7}
	child := breeder.Child(parent, parent)
	var read []int
	for _, gene := range child.Genes {
		if gene.To == child.Nodes[1].ID {
			read = append(read, gene.From)
		}
	}
	if !slices.Equal(read, []int{0, 2, 3}) {
		t.Errorf("the graft reads %v, want inputs 0 and 2 and the bias", read)
	}
	if got, want := child.Graph().Output(inputs), parent.Graph().Output(inputs); got != want {
		t.Errorf("the child gives %v and its parent %v", got, want)
	}
}

func TestTheMeanHasTheCommonGenesAtTheirMeanWeights(t *testing.T) {
	mean := genome.Mean([]*genome.Genome{withGenes(gene(1, 1), gene(3, 9)), withGenes(gene(1, 2), gene(2, 4)), withGenes(gene(1, 6), gene(2, 8))})
	if want := withGenes(gene(1, 3), gene(2, 6)); !reflect.DeepEqual(mean, want) {
		t.Errorf("the mean is %+v, want %+v", mean, want)
	}
	if got, want := withGenes(gene(1, 7), gene(3, 9)).Towards(mean, 0.25), withGenes(gene(1, 6), gene(2, 1.5)); !reflect.DeepEqual(got, want) {
		t.Errorf("a quarter of the way is %+v, want %+v", got, want)
	}
}

func TestCheckFindsACycle(t *testing.T) {
	g := withGenes(genome.Gene{Innovation: 1, From: 10, To: 11}, genome.Gene{Innovation: 2, From: 11, To: 10, Disabled: true})
	g.Nodes = append(g.Nodes, genome.Node{ID: 11})
	if err := g.Check(); err == nil {
		t.Error("it found none")
	}
}

func TestAGeneThatEitherParentHasDisabledStaysSoThreeTimesInFour(t *testing.T) {
	off := gene(1, 1)
	off.Disabled = true
	breeder := genome.NewBreeder(genome.Variation{Crossover: 1, InheritDisabled: 0.75}, nil, 1)
	for _, parents := range [][2]genome.Gene{{off, gene(1, 2)}, {gene(1, 2), off}} {
		disabled := 0
		for range 4000 {
			disabled += 1 - breeder.Child(withGenes(parents[0]), withGenes(parents[1])).Size()
		}
		if disabled < 2900 || disabled > 3100 {
			t.Errorf("it is disabled in %d children of 4,000", disabled)
		}
	}
}

func TestAMigrantTakesItsHostsInnovationNumbers(t *testing.T) {
	host := genome.NewBreeder(genome.Variation{}, nil, 1).Founder(3, []int{0, 1})
	migrant := genome.NewBreeder(genome.Variation{}, nil, 2).Founder(3, []int{2, 1})
	var got [][2]int
	for _, gene := range genome.NewBreeder(genome.Variation{}, []*genome.Genome{host}, 0).Renumbered(migrant).Genes {
		got = append(got, [2]int{gene.Innovation, gene.From})
	}
	if want := [][2]int{{1, 1}, {2, 3}, {3, 2}}; !slices.Equal(got, want) {
		t.Errorf("its innovations and inputs are %v, want %v", got, want)
	}
}
