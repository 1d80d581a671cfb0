package cli

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/recipes"
)

func TestEachExampleInTheHelpUsesTheFlagsOfItsCommand(t *testing.T) {
	for name, l := range listings {
		var help bytes.Buffer
		Run(t.Context(), []string{"spar", "help", name}, Streams(nil, &help, &help))
		description, flags, _ := strings.Cut(help.String(), "OPTIONS:")
		if !strings.Contains(description, name+" "+l.example) {
			t.Errorf("%s has no example: %s", name, &help)
		}
		for word := range strings.FieldsSeq(l.example) {
			if strings.HasPrefix(word, "--") && !strings.Contains(flags, word+" ") {
				t.Errorf("%s has no flag %s", name, word)
			}
		}
	}
}

func TestEachAlgorithmsHelpFitsAScreenAndNamesEverySetting(t *testing.T) {
	for _, learner := range recipes.BuiltIn() {
		for _, algorithm := range learner.Algorithms {
			help := describeSettings(algorithm)
			if lines := strings.Count(help, "\n") + 1; lines > 45 {
				t.Errorf("%s takes %d lines", algorithm.Name, lines)
			}
			for _, s := range settings.Of(algorithm.Defaults).List() {
				if !slices.Contains(strings.Fields(help), s.Key) {
					t.Errorf("%s leaves out %s", algorithm.Name, s.Key)
				}
			}
		}
	}
}
