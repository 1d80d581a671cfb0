package files

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/spar/spar/internal/dev/must"
)

type inner struct{ Pair [2]int }

type document struct {
	inner
	Name    string         `json:"name"`
	Weights []float32      `json:"weights" strict:"nonempty"`
	List    []inner        `json:"list"`
	Counts  map[string]int `json:"counts"`
	Maybe   *inner         `json:"maybe"`
	Part    *inner         `json:"part,omitempty"`
	Flag    bool           `json:"flag" strict:"optional"`
}

const sound = `{"Pair": [1, 2], "name": "a \"null\", ]\\", "weights": [1e-3, -2 ], "list": null, "counts": {"x": 1}, "maybe": null}`

func check(text string) error {
	if err := json.Unmarshal([]byte(text), new(document)); err != nil {
		return err
	}
	return CheckJSON[document]([]byte(text))
}

func TestWhatGoWritesIsSound(_ *testing.T) {
	must.Do(check(sound))
	must.Do(check(strings.Replace(sound, "{", `{"unknown": [null, {"a": null}], `, 1)))
	must.Do(check(string(must.Get(json.Marshal(document{Weights: []float32{0}, Counts: map[string]int{}, Part: &inner{}})))))
}

func TestWhatWouldBeReadAsZeroIsNamed(t *testing.T) {
	for _, c := range []struct{ old, spoiled, want string }{
		{sound, `null`, "the document is null"},
		{sound, `{}`, "Pair is missing"},
		{`-2 `, `null`, "weights[1] is null"},
		{`[1e-3, -2 ]`, `null`, "weights is null"},
		{`[1e-3, -2 ]`, `[ ]`, "weights is empty"},
		{`[1, 2]`, `[1]`, "Pair has 1 values, not 2"},
		{`[1, 2]`, `[1, 2, 3]`, "Pair has 3 values, not 2"},
		{`"list": null`, `"list": [{"Pair": [1, 2]}, {}]`, "list[1].Pair is missing"},
		{`"list": null,`, ``, "list is missing"},
		{`"x": 1`, `"x": null`, "counts.x is null"},
		{`{"x": 1}`, `null`, "counts is null"},
		{`"maybe": null`, `"maybe": {"pair": [null, 1]}`, "maybe.pair[0] is null"},
		{`"maybe": null`, `"maybe": null, "part": null`, "part is null"},
		{`"maybe": null`, `"maybe": null, "fl\u0061g": null`, "flag is null"},
	} {
		must.Fail(t, check(strings.Replace(sound, c.old, c.spoiled, 1)), c.want)
	}
}

// FuzzCheck wants no valid document to make the checker panic.
func FuzzCheck(f *testing.F) {
	f.Add(sound)
	f.Fuzz(func(_ *testing.T, text string) { _ = check(text) })
}
