// Package suggest words the error for a name that is not known.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxListed = 30

// Error reports an unknown name.
type Error struct {
	Kind  string // such as "game"
	Name  string
	Known []string
}

// Unknown returns an [*Error].
func Unknown(kind, name string, known []string) error { return &Error{kind, name, known} }

// Error names the nearest known name, or all of them if they are few and none is near.
func (e *Error) Error() string {
	unknown := fmt.Sprintf("unknown %s %.200q", e.Kind, e.Name)
	if len(e.Known) == 0 {
		return unknown + ": there are none"
	}
	typed := strings.ToLower(fmt.Sprintf("%.200s", e.Name))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	known := slices.Sorted(slices.Values(e.Known))
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	switch {
	case distance(nearest) <= max(2, len(nearest)/3):
		return fmt.Sprintf("%s: did you mean %q?", unknown, nearest)
	case len(known) <= maxListed:
		return fmt.Sprintf("%s: choose from %s", unknown, strings.Join(slices.Compact(known), ", "))
	default:
		return fmt.Sprintf("%s: the nearest is %q", unknown, nearest)
	}
}
