package papers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/papers/gp"
	"github.com/spar/spar/games"
)

// mates is the number of labels of a won position: mate in 0 to 16 moves. The next label is a draw.
const mates = 17

// labelled are positions of king and rook against king, with Black to move.
type labelled struct {
	gp.Cases
	labels []int
	counts [mates + 1]int
}

func labelOf(e judged) int {
	if !e.won {
		return mates
	}
	return e.plies / 2
}

// take returns the positions that room finds a place for.
func take(all []judged, room func(label int, taken *labelled) bool) *labelled {
	l := new(labelled)
	for _, e := range all {
		if label := labelOf(e); room(label, l) {
			l.Add([gp.Terminals]int{e.king%8 + 1, e.king/8 + 1, e.piece%8 + 1, e.piece/8 + 1, e.lone%8 + 1, e.lone/8 + 1})
			l.labels = append(l.labels, label)
			l.counts[label]++
		}
	}
	return l
}

// outputs counts a program's outputs for each label.
func (l *labelled) outputs(p gp.Program) (counts [gp.Outputs][mates + 1]int32) {
	p.Run(&l.Cases, func(i, output int) { counts[output][l.labels[i]]++ })
	return counts
}

// halves divides the positions of each label evenly.
func (j judge) halves(seed uint64) (training, heldOut []judged) {
	var seen [mates + 1]int
	for _, e := range j.endings(rooks, seed, func(e ending) bool { return e.turn == games.Second && e.canonical() }) {
		if seen[labelOf(e)]%2 == 0 {
			training = append(training, e)
		} else {
			heldOut = append(heldOut, e)
		}
		seen[labelOf(e)]++
	}
	return training, heldOut
}

// mapping gives each output the label that most often comes with it, or if even, that is likeliest to give it.
func (l *labelled) mapping(counts *[gp.Outputs][mates + 1]int32, even bool) (labels [gp.Outputs]int) {
	for output, row := range counts {
		most := 0.0
		for label, count := range row[:mates] {
			weight := float64(count)
			if even {
				weight /= float64(l.counts[label])
			}
			if weight > most {
				labels[output], most = label, weight
			}
		}
	}
	return labels
}

// withMapping writes a Grand program, and the label that each of its outputs stands for.
func (l *labelled) withMapping(p gp.Program, counts *[gp.Outputs][mates + 1]int32) string {
	var pairs []string
	for output, label := range l.mapping(counts, false) {
		if counts[output][label] > 0 {
			pairs = append(pairs, fmt.Sprintf("%d→%d", output, label))
		}
	}
	return p.String() + "; as moves to mate: " + strings.Join(pairs, " ")
}

func (l *labelled) grand(counts *[gp.Outputs][mates + 1]int32, labels [gp.Outputs]int) (v verdict) {
	for output, label := range labels {
		right := float64(counts[output][label])
		v.Accuracy, v.Balanced = v.Accuracy+right/float64(l.Len), v.Balanced+right/float64(mates*l.counts[label])
	}
	v.Majority = float64(slices.Max(l.counts[:])) / float64(l.Len)
	return v
}

// petite counts the positions with a label that a program says yes to, and the others that it says no to.
func (l *labelled) petite(p gp.Program, label int) (found, refused int) {
	var yes [mates + 1]int
	p.Run(&l.Cases, func(i, output int) { yes[l.labels[i]] += 2 >> output & 1 })
	refused = l.Len - l.counts[label] + yes[label]
	for _, count := range yes {
		refused -= count
	}
	return yes[label], refused
}
