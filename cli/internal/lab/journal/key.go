package journal

import (
	"math"
	"reflect"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/base/random"
)

// Key is a hash of all that decides a game: its agents, its openings, its match's seed and its number.
// It is the same in every process.
type Key uint64

// keysOf returns the key of each game of matches that are laid end to end.
func keysOf(matches []arena.Match) ([]Key, error) {
	// Many matches share their agents and openings, which may be large.
	agentHashes, openingsHashes := map[*agents.Agent]uint64{}, map[arena.Openings]uint64{}
	var keys []Key
	for _, m := range matches {
		for _, agent := range []*agents.Agent{m.A, m.B} {
			if _, known := agentHashes[agent]; !known {
				agentHashes[agent] = hashAgent(agent)
			}
		}
		if _, known := openingsHashes[m.Openings]; !known {
			content, err := m.Openings.MarshalBinary()
			if err != nil {
				return nil, err
			}
			openingsHashes[m.Openings] = mix(0, reflect.ValueOf(content))
		}
		match := random.Derive(m.Seed, agentHashes[m.A], agentHashes[m.B], openingsHashes[m.Openings])
		for game := range m.Games {
			keys = append(keys, Key(random.Derive(match, uint64(m.From+game))))
		}
	}
	return keys, nil
}

// hashAgent covers an agent's other options, such as its book, through its name.
func hashAgent(a *agents.Agent) uint64 {
	hash := mix(0, reflect.ValueOf(a.Name))
	hash = mix(hash, reflect.ValueOf(a.Options))
	return mix(hash, reflect.ValueOf(a.Model))
}

// mix adds plain data to a hash. Neither encoding of a model would do: gob's bytes differ between
// processes, and JSON tells an empty list from the nil that a checkpoint makes of it.
func mix(hash uint64, v reflect.Value) uint64 {
	switch kind := v.Kind(); {
	case v.CanFloat():
		return random.Mix(hash, math.Float64bits(v.Float()))
	case v.CanInt():
		return random.Mix(hash, uint64(v.Int()))
	case v.CanUint():
		return random.Mix(hash, v.Uint())
	case v.Type() == reflect.TypeFor[[]int16](): // millions, for which reflection is too slow
		entries, _ := reflect.TypeAssert[[]int16](v)
		for _, entry := range entries {
			hash = random.Mix(hash, uint64(entry))
		}
		return random.Mix(hash, uint64(len(entries)))
	case kind == reflect.Slice || kind == reflect.String:
		for i := range v.Len() {
			hash = mix(hash, v.Index(i))
		}
		return random.Mix(hash, uint64(v.Len()))
	case kind == reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields allocates a description of each, which was 3% of a run
			hash = mix(hash, v.Field(i))
		}
		return hash
	case v.IsZero(): // nil or false
		return random.Mix(hash, 0)
	case kind == reflect.Pointer:
		return mix(hash, v.Elem())
	}
	return random.Mix(hash, 1) // true
}
