package cli

import (
	"bytes"
	"strings"
	"testing"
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
