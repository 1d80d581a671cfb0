package agents

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"testing"

	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
)

type chain struct {
	Numbers []int
	Next    *chain
}

// twin is the same data under other type numbers, as another process would send it.
type twin chain

func TestMessagesOpenInAnyOrderAsAPlainGobWould(t *testing.T) {
	var sender, receiver codec[chain]
	var stranger codec[twin]
	rng := random.New(1)
	for range 200 {
		var value, want chain
		for rng.Happens(0.7) {
			value = chain{[]int{rng.IntN(1000)}, new(value)}
		}
		var plain bytes.Buffer
		must.Do(gob.NewEncoder(&plain).Encode(value))
		must.Do(gob.NewDecoder(&plain).Decode(&want))
		message := must.Get(sender.marshal(value))
		if rng.Happens(0.3) {
			message = must.Get(stranger.marshal(twin(value)))
		}
		if rng.Happens(0.3) {
			if _, err := receiver.unmarshal(message[:rng.IntN(len(message))]); err == nil {
				t.Fatal("part of a message opens")
			}
		}
		if got := must.Get(receiver.unmarshal(message)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
