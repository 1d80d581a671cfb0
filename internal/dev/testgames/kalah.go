package testgames

import (
	"fmt"

	"github.com/spar/spar/games"
)

// Kalah has extra turns, counts instead of pieces, and no board.
var Kalah = games.Define(games.Spec[Seeds]{
	Name:     "kalah",
	Start:    Seeds{pits: [14]int8{4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0}},
	Features: pitFeatures(),
	Measure: func(p Seeds, dst []float32) {
		for i, seeds := range p.pits {
			dst[i] = float32(seeds)
		}
	},
})

// Seeds is a position of Kalah. The mover's six pits come first, then its store, then the opponent's.
type Seeds struct {
	pits [14]int8
	turn games.Side
}

const myStore, theirStore = 6, 13

func pitFeatures() (features []games.Feature) {
	for pit := range 14 {
		features = append(features, games.Feature{Name: fmt.Sprint("pit-", pit), Scale: 6})
	}
	return features
}

// Turn returns the side to move.
func (p Seeds) Turn() games.Side { return p.turn }

// Moves appends the mover's pits that hold seeds.
func (p Seeds) Moves(buf []games.Move) []games.Move {
	for pit, seeds := range p.pits[:myStore] {
		if seeds > 0 {
			buf = append(buf, games.Move(pit))
		}
	}
	return buf
}

// Play sows a pit. A last seed in the store earns another turn, and one in an empty pit captures.
func (p Seeds) Play(m games.Move) Seeds {
	pit, hand := int(m), p.pits[m]
	for p.pits[m] = 0; hand > 0; hand-- {
		pit = (pit + 1) % theirStore
		p.pits[pit]++
	}
	if opposite := 12 - pit; pit < myStore && p.pits[pit] == 1 && p.pits[opposite] > 0 {
		p.pits[myStore] += 1 + p.pits[opposite]
		p.pits[pit], p.pits[opposite] = 0, 0
	}
	if [6]int8(p.pits[:]) == [6]int8{} || [6]int8(p.pits[7:]) == [6]int8{} {
		for i := range myStore {
			p.pits[myStore] += p.pits[i]
			p.pits[theirStore] += p.pits[7+i]
			p.pits[i], p.pits[7+i] = 0, 0
		}
	}
	if pit == myStore {
		return p
	}
	turned := Seeds{turn: p.turn.Other()}
	copy(turned.pits[:7], p.pits[7:])
	copy(turned.pits[7:], p.pits[:7])
	return turned
}

// Result compares the stores.
func (p Seeds) Result() games.Result {
	lead := int(p.pits[myStore] - p.pits[theirStore])
	if p.turn == games.Second {
		lead = -lead
	}
	return games.ByMargin(lead)
}

// Planes writes nothing: there is no board.
func (p Seeds) Planes([]uint64) {}
