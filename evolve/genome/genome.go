// Package genome has the genomes and the operators of NEAT (Stanley and Miikkulainen, 2002), for
// feed-forward networks with one output.
package genome

import (
	"errors"
	"slices"

	"github.com/spar/spar/models"
)

// Genome describes a network. Its nodes are numbered: the inputs from 0, then the bias, then the
// output, then hidden nodes by when they first arose.
//
// The genes form no cycle even with the disabled ones, so enabling a gene is always safe. A genome
// does not change once a [Breeder] has returned it.
type Genome struct {
	Inputs int
	Nodes  []Node // the output and the hidden nodes, by ID
	Genes  []Gene // by innovation number
}

// Node is a node that computes.
type Node struct {
	ID         int
	Activation models.Activation
}

// Gene is a link. Genes that join the same two nodes have the same innovation number in all genomes.
type Gene struct {
	Innovation int
	From, To   int
	Weight     float32
	Disabled   bool
	// First and Second are Adam's moments of a weight that is fitted.
	First, Second float32
}

func (g *Genome) bias() int   { return g.Inputs }
func (g *Genome) output() int { return g.Inputs + 1 }

// Hidden returns the number of hidden nodes.
func (g *Genome) Hidden() int { return len(g.Nodes) - 1 }

// Size returns the number of enabled genes.
func (g *Genome) Size() (size int) {
	for _, gene := range g.Genes {
		if !gene.Disabled {
			size++
		}
	}
	return size
}

// node returns a node's place among the Nodes.
func (g *Genome) node(id int) (int, bool) {
	return slices.BinarySearchFunc(g.Nodes, id, func(n Node, id int) int { return n.ID - id })
}

func (g *Genome) gene(innovation int) (int, bool) {
	return slices.BinarySearchFunc(g.Genes, innovation, func(g Gene, n int) int { return g.Innovation - n })
}

// reaches reports whether genes lead from one node to another, or they are the same.
func (g *Genome) reaches(from, to int, seen map[int]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(g.Genes, func(gene Gene) bool { return gene.From == from && g.reaches(gene.To, to, seen) })
}

func (g *Genome) joins(from, to int) bool {
	return slices.ContainsFunc(g.Genes, func(gene Gene) bool { return gene.From == from && gene.To == to })
}

// dropDeadEnds removes the hidden nodes that no longer lead anywhere.
func (g *Genome) dropDeadEnds() {
	for n := 1; n < len(g.Nodes); n++ {
		id := g.Nodes[n].ID
		if !slices.ContainsFunc(g.Genes, func(gene Gene) bool { return gene.From == id }) {
			g.Genes = slices.DeleteFunc(g.Genes, func(gene Gene) bool { return gene.To == id })
			g.Nodes = slices.Delete(g.Nodes, n, n+1)
			n = 0 // one that fed it may now be a dead end
		}
	}
}

// Graph returns the network that a genome expresses: the enabled genes that lead to the output.
func (g *Genome) Graph() *models.Graph {
	graph, _ := g.express()
	return graph
}

// noGene stands for the bias of a node that has none.
const noGene = -1

// express also returns the gene of each of the graph's biases, and then of each of its links.
func (g *Genome) express() (graph *models.Graph, genes []int) {
	into := make([][]int, len(g.Nodes))
	for i, gene := range g.Genes {
		if !gene.Disabled {
			n, _ := g.node(gene.To)
			into[n] = append(into[n], i)
		}
	}
	graph = &models.Graph{Links: make([]models.Link, 0, len(g.Genes))}
	linkGenes := make([]int, 0, len(g.Genes))
	numbers := make([]int, len(g.Nodes)) // in the graph; 0 until a node is expressed
	var number func(id int) int
	number = func(id int) int {
		if id < g.bias() {
			return id
		}
		n, _ := g.node(id)
		if numbers[n] > 0 {
			return numbers[n]
		}
		for _, i := range into[n] {
			if from := g.Genes[i].From; from > g.bias() {
				number(from)
			}
		}
		numbers[n] = g.Inputs + len(graph.Nodes)
		node, biasGene := models.Node{Activation: g.Nodes[n].Activation}, noGene
		for _, i := range into[n] {
			gene := g.Genes[i]
			if gene.From == g.bias() {
				node.Bias, biasGene = gene.Weight, i
				continue
			}
			graph.Links = append(graph.Links, models.Link{From: number(gene.From), To: numbers[n], Weight: gene.Weight})
			linkGenes = append(linkGenes, i)
		}
		graph.Nodes = append(graph.Nodes, node)
		genes = append(genes, biasGene)
		return numbers[n]
	}
	number(g.output())
	return graph, append(genes, linkGenes...)
}

// FromGraph returns a genome that expresses a sound graph with some inputs.
func FromGraph(graph *models.Graph, inputs int) *Genome {
	g := &Genome{Inputs: inputs, Nodes: make([]Node, len(graph.Nodes))}
	id := func(number int) int { // the output moves from last to first
		if number < inputs {
			return number
		}
		return g.output() + (number-inputs+1)%len(graph.Nodes)
	}
	genes := map[[2]int]int{}
	add := func(from, to int, weight float32) {
		i, known := genes[[2]int{from, to}]
		if !known {
			i = len(g.Genes)
			genes[[2]int{from, to}] = i
			g.Genes = append(g.Genes, Gene{Innovation: i, From: from, To: to})
		}
		g.Genes[i].Weight += weight
	}
	for _, link := range graph.Links {
		add(id(link.From), id(link.To), link.Weight)
	}
	for i, node := range graph.Nodes {
		to := id(inputs + i)
		g.Nodes[to-g.output()] = Node{to, node.Activation}
		add(g.bias(), to, node.Bias)
	}
	return g
}

// Check finds what is wrong with a genome that came from outside, such as from a file.
func (g *Genome) Check() error {
	if g == nil || g.Inputs < 1 || len(g.Nodes) == 0 || g.Nodes[0].ID != g.output() {
		return errors.New("a genome lacks its inputs or its output")
	}
	for i := range g.Nodes[1:] {
		if g.Nodes[i].ID >= g.Nodes[i+1].ID {
			return errors.New("a genome's nodes are out of order")
		}
	}
	for i, gene := range g.Genes {
		_, fromNode := g.node(gene.From)
		_, toNode := g.node(gene.To)
		switch {
		case i > 0 && g.Genes[i-1].Innovation >= gene.Innovation:
			return errors.New("a genome's genes are out of order")
		case !toNode || !fromNode && (gene.From < 0 || gene.From > g.bias()):
			return errors.New("a gene joins nodes that its genome lacks")
		case fromNode && g.reaches(gene.To, gene.From, map[int]bool{}):
			return errors.New("a genome has a cycle")
		}
	}
	return nil
}
