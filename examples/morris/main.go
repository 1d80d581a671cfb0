// Morris is Spar with Nine Men's Morris, whose board is points and lines.
package main

import (
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
)

func withFeatures(spec games.Spec[Position]) games.Spec[Position] {
	spec.Features = []games.Feature{{Name: "hand"}, {Name: "opponent-hand"}, {Name: "lead"}, {Name: "capturing"}}
	spec.Measure = func(p Position, dst []float32) {
		dst[0] = float32(p.hand[p.turn])
		dst[1] = float32(p.hand[p.turn.Other()])
		dst[2] = float32(p.count(p.turn) - p.count(p.turn.Other()))
		dst[3] = 0
		if p.capturing {
			dst[3] = 1
		}
	}
	return spec
}

func main() { cli.Main(cli.Games(games.Define(withFeatures(spec)))) }
