package gp

import (
	"testing"

	"github.com/spar/spar/internal/base/random"
)

// slowRun is Run's twin, for one case.
func slowRun(p Program, coordinates [Terminals]int) int {
	var x [3]int
	for i, argument := range p.arguments() {
		x[i] = slowRun(argument, coordinates)
	}
	either := func(condition bool, then, otherwise int) int {
		if condition {
			return then
		}
		return otherwise
	}
	if p[0] < Terminals {
		return coordinates[p[0]]
	}
	return map[Op]int{
		Edge: either(x[0] == 1 || x[0] == 8, 1, 2), Distance: max(x[0]-x[1], x[1]-x[0]), IfThen: either(x[0] == 1, x[1], x[2]),
		Compare: either(x[0] < x[1], 1, 2), Sum: (x[0] + x[1]) % Outputs,
	}[p[0]]
}

func TestProgramsRunAsTheirTwinDoes(t *testing.T) {
	b, positions := Breeder{Sum, random.New(1)}, make([][Terminals]int, 301)
	var cases Cases
	for i := range positions {
		for c := range Terminals {
			positions[i][c] = 1 + b.Random.IntN(8)
		}
		cases.Add(positions[i])
	}
	for range 100 {
		p := b.Child(b.Grow(3), b.Grow(3))
		p.Run(&cases, func(i, output int) {
			if want := slowRun(p, positions[i]); output != want {
				t.Fatalf("%s of %v is %d, not %d", p, positions[i], output, want)
			}
		})
	}
}
