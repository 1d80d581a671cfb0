package cli

import (
	"go/build"
	"slices"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

func TestNoCommandIsCompiledForABrowser(t *testing.T) {
	browser := build.Default
	browser.GOOS, browser.GOARCH = "js", "wasm"
	if got := must.Get(browser.ImportDir(".", 0)).GoFiles; !slices.Equal(got, []string{"main_js.go"}) {
		t.Errorf("a browser gets %v: begin all but main_js.go with //go:build !js", got)
	}
}
