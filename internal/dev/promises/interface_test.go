package promises

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/cli"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// promised returns the lines of a section of the list, which is kept by hand.
func promised(t *testing.T, section string) (lines []string) {
	within := false
	for line := range strings.Lines(string(read("testdata/interface.txt"))) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "["):
			within = line == "["+section+"]"
		case within && line != "" && !strings.HasPrefix(line, "#"):
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		t.Fatalf("the list has no section %q", section)
	}
	return lines
}

// keeps checks that all of a section is still there. There may be more.
func keeps(t *testing.T, section string, present []string) {
	for _, line := range promised(t, section) {
		if !slices.Contains(present, line) {
			t.Errorf("gone from the %s: %s", section, line)
		}
	}
}

func complete(t *testing.T, words ...string) []string {
	var out bytes.Buffer
	cli.Run(t.Context(), append([]string{"spar", "--complete"}, words...), cli.Streams(nil, &out, &out))
	return strings.Fields(out.String())
}

func TestThePromisedCommandsAndFlagsAreThere(t *testing.T) {
	var present []string
	for _, command := range complete(t, "") {
		present = append(present, command)
		for _, flag := range complete(t, command, "-") {
			present = append(present, command+" "+flag)
		}
	}
	keeps(t, "commands", present)
}

func TestThePromisedKeysAreThere(t *testing.T) {
	var settings, runKeys []string
	for _, learner := range []string{"evolve", "train", "cmaes"} {
		for _, key := range complete(t, learner, "othello", "--set", "") {
			settings = append(settings, learner+" "+strings.TrimSuffix(key, "="))
		}
	}
	for learner, flags := range map[string]string{
		"evolve": "--generations 1 --population 4 --trials 2",
		"cmaes":  "--generations 1 --population 4 --trials 2",
		"train":  "--rounds 1 --set round-games=4 --model linear",
	} {
		dir := t.TempDir()
		spar(t, learner+" othello --depth 1 "+flags+" --out "+dir)
		var info map[string]json.RawMessage
		must.Do(json.Unmarshal(read(dir, "run.json"), &info))
		for key := range info {
			runKeys = append(runKeys, key)
		}
	}
	keeps(t, "settings", settings)
	keeps(t, "keys of run.json", runKeys)
	keeps(t, "keys of an agent file", jsonKeys(reflect.TypeFor[models.Model]()))
}

// jsonKeys returns the keys that a type is written with, such as "graph" and "graph.links".
func jsonKeys(kind reflect.Type) (keys []string) {
	if kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		return jsonKeys(kind.Elem())
	}
	if kind.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(kind) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" {
			continue
		}
		keys = append(keys, key)
		for _, inner := range jsonKeys(field.Type) {
			keys = append(keys, key+"."+inner)
		}
	}
	return keys
}

func TestThePromisedGoNamesAreThere(t *testing.T) {
	exportFiles := map[string]string{}
	for _, line := range list(t, "{{.ImportPath}} {{.Export}}", "-export", "-deps", "./cmd/spar") {
		name, file, _ := strings.Cut(line, " ")
		exportFiles[name] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[strings.TrimPrefix(path, module)])
	})
	for _, line := range promised(t, "Go names") {
		name, want, _ := strings.Cut(line, " ")
		parts := strings.Split(name, ".") // the package, a name in it, and perhaps a field or method
		object := must.Get(compiled.Import(module + parts[0])).Scope().Lookup(parts[1])
		if object != nil && len(parts) > 2 {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, nil, parts[2])
		}
		if object == nil {
			t.Errorf("%s is gone", name)
		} else if got := typeOf(object); want != "" && got != want {
			t.Errorf("%s is %s, and was promised as %s", name, got, want)
		}
	}
}

// typeOf returns the type of a value, or the definition of a type. A struct may gain fields, so they are left out.
func typeOf(object types.Object) string {
	kind := object.Type()
	if _, isType := object.(*types.TypeName); isType {
		kind = kind.Underlying()
	}
	if _, isStruct := kind.(*types.Struct); isStruct {
		return "struct"
	}
	return types.TypeString(kind, (*types.Package).Name)
}
