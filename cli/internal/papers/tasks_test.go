package papers

import (
	"errors"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/gobs"
	"github.com/spar/spar/internal/dev/must"
)

func TestADamagedTaskIsAnError(t *testing.T) {
	beyond := must.Get(gobs.Encode(part{Number: 1000}))
	for name, input := range map[string][]byte{
		"no such task":   nil,
		johnsonTask.name: beyond,
		garciaTask.name:  beyond,
		wymanTask.name:   beyond,
		gleichTask.name:  beyond,
		neuroTask.name:   must.Get(gobs.Encode(neuroInput{Masters: make([]games.Transcript, fewestMasters)})),
	} {
		if _, err := Do(t.Context(), 1, name, input); !errors.Is(err, errBadTask) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}
