// Package kernel holds the inner loops of the models, in AVX2 assembly and in plain Go. Both take
// the same steps in the same order, so they give the same bits.
package kernel

import (
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/portable"
)

// Activation is the function that a node applies to its sum.
type Activation uint32

// The assembly knows the activations by these numbers.
const (
	Linear Activation = iota
	ReLU
	Tanh
)

// Apply returns the activation of x.
func (a Activation) Apply(x float32) float32 {
	switch {
	case a == Tanh:
		return portable.Tanh(x)
	case a == ReLU && !(x > 0):
		return 0
	default:
		return x
	}
}

// Program is a feed-forward network as flat lists. It keeps one value in each of a row of slots:
// the halves of each word of the planes, then the features, then the nodes. The last is the output.
//
// A node reads the board through lookups: three neighbouring bits choose among eight ready sums.
type Program struct {
	words, features int
	nodes           []node
	lookups         []lookup
	links           []link
}

// lanes is how many positions the assembly works on at once, and so the length of a slot.
const lanes = 16

// The assembly knows the layout of these three.
type (
	node struct {
		lookupPairs, linkPairs uint32 // how many of the next lookups and links are this node's
		bias                   float32
		activation             Activation
	}
	lookup struct {
		sums         [8]float32
		place, shift uint32 // place is slot*lanes
	}
	link struct {
		place  uint32
		weight float32
	}
)

// Slot is where a feature or a node keeps its value.
type Slot uint32

// Link is a term of a node's sum.
type Link struct {
	From   Slot
	Weight float32
}

// NewProgram returns a program with no nodes, for positions of a game. It loads only as many of the
// words and the features as it is told.
func NewProgram(words, features int) *Program { return &Program{words: words, features: features} }

// Feature returns the slot of one of the game's features.
func (p *Program) Feature(f int) Slot { return Slot(2*p.words + f) }

// Add appends a node. Its bits are a weight for each bit of the planes, or nil.
func (p *Program) Add(bias float32, activation Activation, bits []float32, links []Link) Slot {
	lookupsBefore, linksBefore := len(p.lookups), len(p.links)
	for bit := 0; bit < len(bits); bit++ {
		if bits[bit] == 0 {
			continue
		}
		var w [3]float32
		width := copy(w[:], bits[bit:min(bit+3, (bit|31)+1)])
		sums := [8]float32{0, w[0], w[1], w[0] + w[1], w[2], w[0] + w[2], w[1] + w[2], w[0] + w[1] + w[2]}
		p.lookups = append(p.lookups, lookup{sums, uint32(bit / 32 * lanes), uint32(bit % 32)})
		bit += width - 1
	}
	for _, l := range links {
		p.links = append(p.links, link{uint32(l.From) * lanes, l.Weight})
	}
	// Terms are taken in pairs, so an odd one gets a partner that adds nothing.
	if len(p.lookups)%2 != 0 {
		p.lookups = append(p.lookups, lookup{})
	}
	if len(p.links)%2 != 0 {
		p.links = append(p.links, link{place: p.links[len(p.links)-1].place})
	}
	p.nodes = append(p.nodes, node{uint32(len(p.lookups)-lookupsBefore) / 2, uint32(len(p.links)-linksBefore) / 2, bias, activation})
	return Slot(p.slots() - 1)
}

func (p *Program) slots() int { return 2*p.words + p.features + len(p.nodes) }

// Evaluate writes the output for each position of a batch. Values must be as long as its Stride.
func (p *Program) Evaluate(b *games.Batch, values []float32) {
	var features []float32
	if p.features > 0 {
		features = b.Features()
	}
	p.run(b, features, values[:b.Stride()])
}

func (p *Program) runGo(b *games.Batch, features, values []float32) {
	planes, stride, slots := b.Planes(), b.Stride(), b.Scratch(p.slots())
	for i := range b.Len() {
		next := 2 * p.words
		for f := range p.features {
			slots[next] = features[f*stride+i]
			next++
		}
		lookups, links := p.lookups, p.links
		look := func(l *lookup) float32 {
			half := int(l.place / lanes)
			return l.sums[uint32(planes[half/2*stride+i]>>(half%2*32))>>(l.shift&31)&7]
		}
		for _, n := range p.nodes {
			even, odd := n.bias, float32(0)
			for range n.lookupPairs {
				even, odd, lookups = even+look(&lookups[0]), odd+look(&lookups[1]), lookups[2:]
			}
			for range n.linkPairs {
				even += float32(links[0].weight * slots[links[0].place/lanes])
				odd += float32(links[1].weight * slots[links[1].place/lanes])
				links = links[2:]
			}
			slots[next] = n.activation.Apply(even + odd)
			next++
		}
		values[i] = slots[next-1]
	}
}
