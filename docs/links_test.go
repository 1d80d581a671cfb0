package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`), regexp.MustCompile(`[^\w\n#-]`)
	code := regexp.MustCompile("(?s)```.*?```|`.*?`")
	for _, page := range append(must.Get(filepath.Glob("*.md")), "../README.md", "../CHANGELOG.md") {
		prose := code.ReplaceAllString(string(must.Get(os.ReadFile(page))), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target, anchor := filepath.Join(filepath.Dir(page), match[1]), match[2]
			if match[1] == "" {
				target = page
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" {
				text := strings.NewReplacer("# ", "#", " ", "-").Replace(strings.ToLower(string(must.Get(os.ReadFile(target)))))
				if !strings.Contains(punctuation.ReplaceAllString(text, ""), anchor+"\n") {
					t.Errorf("%s: %s has no heading %s", page, target, anchor)
				}
			}
		}
	}
}
