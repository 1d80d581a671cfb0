package agents

import (
	"maps"
	"slices"
)

func OptionNames() []string { return slices.Sorted(maps.Keys(options)) }
