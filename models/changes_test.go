package models

import (
	"reflect"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

func TestChangesTurnAnEarlierNetworkIntoALaterOne(t *testing.T) {
	earlier, rng := randomPatterns(othello.Game, TupleShape{Cells: 4, Placements: 20, Phases: 2}, 16), random.New(2)
	for _, share := range []float64{0, 0.01, 1} {
		later := earlier.clone()
		later.Tuples.Vectors.Biases[3]++
		for i := range later.Tuples.Vectors.Entries {
			if rng.Happens(share) {
				later.Tuples.Vectors.Entries[i] = int16(rng.Uint64()) >> rng.IntN(16)
			}
		}
		changes := later.ChangesSince(earlier)
		if !later.HasShapeOf(earlier) || !reflect.DeepEqual(must.Get(changes.Apply(earlier.clone())), later) ||
			!reflect.DeepEqual(must.Get(later.ChangesSince(nil).Apply(nil)), later) {
			t.Errorf("with %v of the entries changed, another network came out", share)
		}
		if share == 0.01 && len(changes.Entries) > earlier.Size()/2 {
			t.Errorf("a few changes take %d bytes", len(changes.Entries))
		}
	}
	for _, damaged := range [][]byte{{0, 1}, {0xff}, {0xff, 0xff, 0xff, 0x7f}} {
		_, err := Changes{Rest: earlier, Entries: damaged}.Apply(earlier.clone())
		must.Fail(t, err, "damaged")
	}
	moved := earlier.clone()
	moved.Tuples.Tables[0].Placements = moved.Tuples.Tables[0].Placements[1:]
	if moved.HasShapeOf(earlier) {
		t.Error("a network that reads other cells has the same shape")
	}
}
