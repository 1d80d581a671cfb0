package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/settings.md")

func TestTheManualListsEverySetting(t *testing.T) {
	const path, marker = "../docs/settings.md", "<!-- The rest is written by: go test ./cli -run Manual -update -->\n"
	shared := settings.Of(new(learn.Settings)).List()
	var tables strings.Builder
	table := func(title string, list []settings.Setting) {
		fmt.Fprintf(&tables, "\n## %s\n\n| Key | Range | Meaning | Needs |\n|---|---|---|---|\n", title)
		for _, s := range list {
			fmt.Fprintf(&tables, "| `%s` | %s | %s | %s |\n", s.Key, s.Range, s.Comment, s.Needs)
		}
	}
	table("Every learner", shared)
	for _, learner := range teacher.Learners() {
		var listed []settings.Setting
		for _, algorithm := range learner.Algorithms {
			own := settings.Of(algorithm.Defaults).List()[len(shared):]
			title := algorithm.Name
			if first := learner.Algorithms[0].Name; len(listed) > 0 && len(own) > len(listed) && slices.Equal(own[:len(listed)], listed) {
				title, own = title+", beside those of "+first, own[len(listed):]
			}
			if listed == nil {
				listed = own
			}
			table(title, own)
		}
	}

	prose, written, _ := strings.Cut(string(must.Get(os.ReadFile(path))), marker)
	if *update {
		must.Do(os.WriteFile(path, []byte(prose+marker+tables.String()), 0o666))
	} else if written != tables.String() {
		t.Error("docs/settings.md is out of date: run go test ./cli -run Manual -update")
	}
}
