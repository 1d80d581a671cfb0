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

var update = flag.Bool("update", false, "rewrite the lists of settings in docs")

func TestTheManualListsEverySetting(t *testing.T) {
	lists := map[string][]settings.Setting{"settings": settings.Of(new(learn.Settings)).List()}
	for _, learner := range teacher.Learners() {
		for _, algorithm := range learner.Algorithms {
			lists[algorithm.Name] = settings.Of(algorithm.Defaults).List()
		}
	}
	// A page leaves out the settings that it refers to another for.
	refers := map[string]string{"lamarck": "neat", "td": "dqn", "garcia": "dqn"}
	for name, list := range lists {
		var text strings.Builder
		for _, s := range list {
			isSame := func(other settings.Setting) bool { return other.Key == s.Key && other.Comment == s.Comment }
			if name == "settings" || !slices.ContainsFunc(slices.Concat(lists["settings"], lists[refers[name]]), isSame) {
				fmt.Fprintf(&text, "- `%s`: %s\n", s.Key, s.Comment)
			}
		}
		checkPage(t, "../docs/"+strings.Replace(name, "garcia", "experiments", 1)+".md", text.String())
	}
}

func checkPage(t *testing.T, path, list string) {
	const marker = "<!-- The rest is written by: go test ./cli -run Manual -update -->\n"
	prose, written, _ := strings.Cut(string(must.Get(os.ReadFile(path))), marker)
	if *update {
		must.Do(os.WriteFile(path, []byte(prose+marker+list), 0o666))
	} else if written != list {
		t.Errorf("%s is out of date: run go test ./cli -run Manual -update", path)
	}
}
