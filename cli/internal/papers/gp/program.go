// Package gp is tree-based genetic programming on the coordinates of three pieces, after Gleich.
package gp

import (
	"slices"
	"strings"

	"github.com/spar/spar/internal/base/random"
)

// Program is a tree in prefix order.
type Program []Op

// Op is a terminal, which is one of the six coordinates from 1 to 8, or a function.
type Op uint8

// The functions. Gleich's are those before Sum.
const (
	Edge     Op = Terminals + iota // 1 if its argument is 1 or 8, and otherwise 2
	Distance                       // between its arguments
	IfThen                         // its second argument if the first is 1, and otherwise its third
	Compare                        // 1 if its first argument is the less, and otherwise 2
	Sum                            // modulo Outputs

	Terminals = 6
	// Outputs is more than any value.
	Outputs = 64

	longest = 100
)

var (
	forms   = [...]string{"wk_f", "wk_r", "wr_f", "wr_r", "bk_f", "bk_r", "edge(_)", "|_ - _|", "(if _ then _ else _)", "(_ < _)", "(_ + _)"}
	arities = [len(forms)]int{Edge: 1, Distance: 2, IfThen: 3, Compare: 2, Sum: 2}
)

// end returns where the subtree at some place ends.
func (p Program) end(at int) int {
	for open := 1; open > 0; at++ {
		open += arities[p[at]] - 1
	}
	return at
}

func (p Program) arguments() (all []Program) {
	for at := 1; len(all) < arities[p[0]]; at = p.end(at) {
		all = append(all, p[at:p.end(at)])
	}
	return all
}

// String writes the program as a formula.
func (p Program) String() string {
	if p[0] < Terminals {
		return forms[p[0]]
	}
	parts := strings.Split(forms[p[0]], "_")
	for i, argument := range p.arguments() {
		parts[i] += argument.String()
	}
	return strings.Join(parts, "")
}

// Breeder makes programs from the functions up to Last.
type Breeder struct {
	Last   Op
	Random *random.Stream
}

// Grow returns a random program of at most some depth.
func (b Breeder) Grow(depth int) Program {
	if depth == 0 || b.Random.Happens(0.2) {
		return Program{Op(b.Random.IntN(Terminals))}
	}
	p := Program{Edge + Op(b.Random.IntN(int(b.Last-Edge)+1))}
	for range arities[p[0]] {
		p = append(p, b.Grow(depth-1)...)
	}
	return p
}

// Child is 75% of the time a crossover, 15% a mutation, and otherwise a copy.
func (b Breeder) Child(mother, father Program) Program {
	var graft Program
	switch lot := b.Random.Float64(); {
	case lot < 0.75:
		at := b.Random.IntN(len(father))
		graft = father[at:father.end(at)]
	case lot < 0.90:
		graft = b.Grow(3)
	default:
		return mother
	}
	at := b.Random.IntN(len(mother))
	if child := slices.Concat(mother[:at], graft, mother[mother.end(at):]); len(child) <= longest {
		return child
	}
	return mother
}

// Prune returns a shorter program, from putting arguments in the place of their calls while it stays as good.
func (p Program) Prune(asGood func(Program) bool) Program {
	for at := 0; at < len(p); at++ {
		for _, argument := range p[at:].arguments() {
			if shorter := slices.Concat(p[:at], argument, p[p.end(at):]); asGood(shorter) {
				p, at = shorter, at-1
				break
			}
		}
	}
	return p
}
