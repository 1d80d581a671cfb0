// Package kernel holds the inner loops of the models, in AVX2 assembly and in plain Go. Both take
// the same steps in the same order, so they give the same bits.
//
// The assembly checks no bounds. Its callers pass slices that are not empty, and Terms in range.
package kernel

import (
	"math/bits"
	"slices"
)

// Program is a feed-forward network as flat lists. It keeps one value in each of a row of slots:
// the halves of each word of the planes, then the features, then the nodes. The last is the output.
//
// A node reads the board through lookups: three neighbouring bits choose among eight ready sums.
// A block is the lookups of a whole half word, which cost far less together.
type Program struct {
	words, features int
	nodes           []node
	blocks          []block
	lookups         []lookup
	links           []link
	scalar          bool // it has an activation that the assembly lacks
}

// lanes is how many positions the assembly works on at once, and so the length of a slot.
const lanes = 16

// The assembly knows the layout of these four.
type (
	node struct {
		lookupPairs, linkPairs uint32 // how many of the next lookups and links are this node's
		bias                   float32
		activation             Activation
		blocks                 uint32
	}
	block struct {
		sums  [11][8]float32
		place uint32
		each  float32 // if not 0, the weight of every bit, so that counting them will do
		_     [6]uint32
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
	blocksBefore, lookupsBefore, linksBefore := len(p.blocks), len(p.lookups), len(p.links)
	for half := range len(bits) / 32 {
		p.addHalf(uint32(half*lanes), bits[32*half:][:32])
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
	p.nodes = append(p.nodes, node{
		lookupPairs: uint32(len(p.lookups)-lookupsBefore) / 2,
		linkPairs:   uint32(len(p.links)-linksBefore) / 2,
		bias:        bias,
		activation:  activation,
		blocks:      uint32(len(p.blocks) - blocksBefore),
	})
	p.scalar = p.scalar || activation > Tanh
	return Slot(p.slots() - 1)
}

// addHalf appends the lookups for the weights of half a word, or a block if they are many.
func (p *Program) addHalf(place uint32, bits []float32) {
	const many = 6
	sums := func(bit int) [8]float32 {
		var w [3]float32
		copy(w[:], bits[bit:])
		return [8]float32{0, w[0], w[1], w[0] + w[1], w[2], w[0] + w[2], w[1] + w[2], w[0] + w[1] + w[2]}
	}
	before := len(p.lookups)
	for bit := 0; bit < len(bits) && len(p.lookups)-before < many; bit++ {
		if bits[bit] != 0 {
			p.lookups, bit = append(p.lookups, lookup{sums(bit), place, uint32(bit)}), bit+2
		}
	}
	if len(p.lookups)-before == many {
		b := block{place: place}
		for group := range b.sums {
			b.sums[group] = sums(3 * group)
		}
		if slices.Min(bits) == slices.Max(bits) {
			b.each = bits[0]
		}
		p.blocks, p.lookups = append(p.blocks, b), p.lookups[:before]
	}
}

func (p *Program) slots() int { return 2*p.words + p.features + len(p.nodes) }

// Batch is some positions as rows of numbers, with a place in each row for each position.
type Batch struct {
	Len      int
	Stride   int       // the length of a row: a multiple of 16, and at least Len
	Planes   []uint64  // a row for each word
	Features []float32 // a row for each feature; may be nil unless the program ReadsFeatures
	Scratch  []float32 // working space, of the program's ScratchSize
}

// ReadsFeatures reports whether a batch needs its Features, which are costly to compute.
func (p *Program) ReadsFeatures() bool { return p.features > 0 }

// ScratchSize returns the length that a batch's Scratch must have.
func (p *Program) ScratchSize() int { return p.slots() * lanes }

func (p *Program) runGo(b *Batch, values []float32) {
	planes, features, stride, slots := b.Planes, b.Features, b.Stride, b.Scratch
	for i := range b.Len {
		next := 2 * p.words
		for f := range p.features {
			slots[next] = features[f*stride+i]
			next++
		}
		blocks, lookups, links := p.blocks, p.lookups, p.links
		half := func(place uint32) uint32 {
			return uint32(planes[int(place/lanes/2)*stride+i] >> (place / lanes % 2 * 32))
		}
		look := func(l *lookup) float32 { return l.sums[half(l.place)>>(l.shift&31)&7] }
		for _, n := range p.nodes {
			even, odd := n.bias, float32(0)
			for range n.blocks {
				s, x := &blocks[0].sums, half(blocks[0].place)
				if blocks[0].each != 0 {
					even += float32(blocks[0].each * float32(bits.OnesCount32(x)))
				} else {
					even += s[0][x&7] + s[2][x>>6&7] + s[4][x>>12&7] + s[6][x>>18&7] + s[8][x>>24&7] + s[10][x>>30]
					odd += s[1][x>>3&7] + s[3][x>>9&7] + s[5][x>>15&7] + s[7][x>>21&7] + s[9][x>>27&7]
				}
				blocks = blocks[1:]
			}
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
