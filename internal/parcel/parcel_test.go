package parcel

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"testing"

	"github.com/spar/spar/internal/chance"
	"github.com/spar/spar/internal/must"
)

type chain struct {
	Numbers []int
	Next    *chain
}

// twin is the same data under other type numbers, as another process would send it.
type twin chain

func TestParcelsOpenInAnyOrderAsAPlainGobWould(t *testing.T) {
	var sender, receiver Codec[chain]
	var stranger Codec[twin]
	random := chance.New(1)
	for range 200 {
		var value, want chain
		for random.Happens(0.7) {
			value = chain{[]int{random.IntN(1000)}, new(value)}
		}
		var plain bytes.Buffer
		must.Do(gob.NewEncoder(&plain).Encode(value))
		must.Do(gob.NewDecoder(&plain).Decode(&want))
		parcel := must.Get(sender.Wrap(value))
		if random.Happens(0.3) {
			parcel = must.Get(stranger.Wrap(twin(value)))
		}
		if random.Happens(0.3) {
			if _, err := receiver.Open(parcel[:random.IntN(len(parcel))]); err == nil {
				t.Fatal("part of a parcel opens")
			}
		}
		if got := must.Get(receiver.Open(parcel)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
