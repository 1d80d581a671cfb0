package promises

import (
	"bytes"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/internal/dev/must"
)

var update = flag.Bool("update", false, "rewrite the lists and hashes in testdata")

// TestNothingThatWasReleasedIsGone holds every exported name, setting, command and flag against a list that only grows.
func TestNothingThatWasReleasedIsGone(t *testing.T) {
	const path = "testdata/interface.txt"
	now, released := append(exported(t), flags(t)...), strings.FieldsFunc(string(must.Get(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range released {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(now, released...))))
	if *update {
		must.Do(os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	} else if len(all) > len(released) {
		t.Error("something new is exported: if users need it, run go test ./internal/dev/promises -update")
	}
}

func flags(t *testing.T) (lines []string) {
	complete := func(words ...string) []string {
		var out bytes.Buffer
		cli.Run(t.Context(), append([]string{"spar", "--complete"}, words...), cli.Streams(nil, &out, &out))
		return strings.Fields(out.String())
	}
	for _, command := range complete("") {
		for _, name := range append(complete(command, "-"), "") {
			lines = append(lines, strings.TrimSpace("spar "+command+" "+name))
		}
	}
	return lines
}

var (
	private = regexp.MustCompile(`^(internal|cmd|examples|docs)`)
	keyTag  = regexp.MustCompile(`(json|toml):"[^",]*`)
)

func exported(t *testing.T) (lines []string) {
	files := map[string]string{}
	for _, line := range list(t, "{{.ImportPath}} {{.Export}}", "-export", "./...") {
		name, file, _ := strings.Cut(line, " ")
		files[name] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[strings.TrimPrefix(path, module)])
	})
	for name := range files {
		if !private.MatchString(name) {
			scope := must.Get(compiled.Import(module + name)).Scope()
			for _, member := range scope.Names() {
				lines = append(lines, describe(name, scope.Lookup(member))...)
			}
		}
	}
	return lines
}

// describe returns a line for an object, if it is exported, and one for each of its fields and methods.
func describe(within string, o types.Object) []string {
	if !o.Exported() {
		return nil
	}
	name, kind := within+"."+o.Name(), o.Type()
	var members []string
	if named, _ := kind.(*types.Named); named != nil && named.Obj() == o {
		for method := range named.Methods() {
			members = append(members, describe(name, method)...)
		}
		switch kind = named.Underlying(); parts := kind.(type) {
		case *types.Struct:
			for i := range parts.NumFields() {
				for _, line := range describe(name, parts.Field(i)) {
					members = append(members, strings.TrimSpace(line+" "+strings.Replace(keyTag.FindString(parts.Tag(i)), `"`, "", 1)))
				}
			}
			return append(members, name+" struct")
		case *types.Interface:
			if strings.Contains(kind.String(), "sealed()") { // nobody else implements it, so it may grow
				for method := range parts.Methods() {
					members = append(members, describe(name, method)...)
				}
				return append(members, name+" interface")
			}
		}
	}
	return append(members, fmt.Sprint(name, " ", types.TypeString(kind, (*types.Package).Name)))
}
