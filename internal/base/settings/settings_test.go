package settings_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
)

type Common struct {
	Budget int `toml:"budget" length:"true" range:"0 1e9"`
}

type sample struct {
	Common
	Rounds int      `toml:"rounds" length:"true"`
	Seed   uint64   `toml:"seed"`
	Rate   float64  `toml:"rate" range:"0 1"`
	Mode   string   `toml:"mode" oneof:"fast slow"`
	Loud   bool     `toml:"loud"`
	Rivals []string `toml:"rivals"`
	Layers []int    `toml:"layers" range:"1 100"`
}

func TestTypedAndWrittenSettingsAgreeAndReadBack(t *testing.T) {
	want := sample{Common{1_000_000}, 0, 7, 0.5, "slow", true, []string{"wpc,depth=3", "random"}, []int{8, 4}}
	typed := settings.Layer{}
	for pair := range strings.FieldsSeq("budget=1e6 seed=007 rate=.5 mode=slow loud=true rivals=wpc,depth=3,random layers=[8,4]") {
		key, value, _ := strings.Cut(pair, "=")
		typed[key] = settings.Typed(value)
	}
	written := must.Get(settings.Read(bytes.NewReader(must.Get(settings.Of(&want).TOML()))))
	for _, layer := range []settings.Layer{typed, written} {
		got := sample{Rounds: 9}
		must.Do(settings.Of(&got).Apply(layer))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%v gave %+v", layer, got)
		}
	}
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"rat = 1":          `did you mean "rate"`,
		"rate = 2":         "rate must be from 0 to 1, not 2",
		"rate = nan":       "rate must be from 0 to 1",
		"budget = 1.5":     "budget must be a whole number",
		"seed = -1":        "seed must be a whole number from 0",
		"mode = 'fist'":    `did you mean "fast"`,
		"loud = 'yes'":     "loud must be true or false",
		"layers = [4, 0]":  "layers must be from 1 to 100",
		"layers = [[4]]":   "each of layers must be a whole number",
		"[rate]\nx = 1":    "rate must be a number",
		"\n\nmode = fast":  "line 3",
		"seed=1\nseed = 2": "already defined",
	} {
		layer, err := settings.Read(strings.NewReader(text))
		if err == nil {
			err = settings.Of(new(sample)).Apply(layer)
		}
		must.Fail(t, err, want)
	}
}

func TestATypedListNeedsNoQuotesInItsBrackets(t *testing.T) {
	for text, want := range map[settings.Typed][]string{
		"[wpc]":                 {"wpc"},
		"[wpc,depth=3, random]": {"wpc,depth=3", "random"},
		`["a,b", 'c']`:          {"a,b", "c"},
	} {
		var got sample
		must.Do(settings.Of(&got).Apply(settings.Layer{"rivals": text}))
		if !reflect.DeepEqual(got.Rivals, want) {
			t.Errorf("%s gave %q", text, got.Rivals)
		}
	}
	for _, text := range []settings.Typed{"[wpc", "[wpc],[random]", `["wpc",random]`} {
		must.Fail(t, settings.Of(new(sample)).Apply(settings.Layer{"rivals": text}), "neither a TOML array")
	}
}
