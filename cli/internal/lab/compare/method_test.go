package compare

import (
	"fmt"
	"testing"

	"github.com/spar/spar/cli/internal/lab/study"
)

func TestTheMethodSaysWhatEntrantsShareOnce(t *testing.T) {
	for want, values := range map[string][]uint64{
		"1":                                   {1, 1, 1, 1},
		"2 for b, and 1 for the others":       {1, 2, 1, 1},
		"1 for a and c, and 2 for the others": {1, 2, 1, 2},
	} {
		c := comparison{Lab: new(study.Lab), entrants: []string{"a", "b", "c", "d"}}
		for _, value := range values {
			c.trials = append(c.trials, []trial{{seed: value}})
		}
		if got := c.byEntrant(func(t trial) string { return fmt.Sprint(t.seed) }); got != want {
			t.Errorf("%v gives %q", values, got)
		}
	}
}
