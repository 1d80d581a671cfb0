package recipes

import (
	"fmt"

	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/models"
)

// AlgorithmKey is the key with which a recipe or a config file names its algorithm.
const AlgorithmKey = "algorithm"

// NamesAlgorithm reports whether the learner's recipes and runs have that key. A program's own learner has no need of it.
func (l Learner) NamesAlgorithm() bool { return len(l.folders) > 0 }

// spelling is a setting's value that asks for one algorithm in place of another.
type spelling struct {
	key      string
	matches  func(value string) bool
	from, to string
}

func (s spelling) isIn(layer settings.Layer) bool {
	return layer[s.key] != nil && s.matches(fmt.Sprint(layer[s.key]))
}

// spellings are the other ways to ask for an algorithm. No other setting changes it.
var spellings = []spelling{
	{"teacher-features", isOff, "garcia", "dqn"},
	{"model", isPattern, "dqn", "td"},
	{"model", func(value string) bool { return !isPattern(value) }, "td", "dqn"},
	{"teacher-features", func(value string) bool { return !isOff(value) }, "dqn", "garcia"},
	{"fit-steps", isOff, "lamarck", "neat"},
	{"fit-steps", func(value string) bool { return !isOff(value) }, "neat", "lamarck"},
}

func isPattern(value string) bool { return value == "pattern" }

func isOff(value string) bool { return value == "" || value == "0" || value == "[]" }

// Spells reports whether a key can ask for an algorithm, and so has a meaning there without being its setting.
func Spells(key, algorithm string) bool {
	for _, s := range spellings {
		if s.key == key && s.to == algorithm {
			return true
		}
	}
	return key == AlgorithmKey
}

// Choose returns the algorithm that some settings ask for, in place of the present one.
func (l Learner) Choose(present string, layer settings.Layer) (string, error) {
	if !l.NamesAlgorithm() {
		return present, nil
	}
	named := layer[AlgorithmKey]
	if named != nil {
		present = fmt.Sprint(named)
	}
	for _, s := range spellings {
		if present != s.from || !s.isIn(layer) {
			continue
		}
		if named != nil {
			return "", fmt.Errorf("%s=%v asks for the algorithm %s, and not %s: leave one out", s.key, layer[s.key], s.to, named)
		}
		present = s.to
	}
	_, err := l.Algorithm(present)
	return present, err
}

// ForModel returns the algorithm that can go on with a model, in place of the present one.
func ForModel(present string, m *models.Model) string {
	switch {
	case present == "dqn" && m.IsPatternNetwork():
		return "td"
	case present == "td" && !m.IsPatternNetwork():
		return "dqn"
	}
	return present
}
