package settings

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/spar/spar/internal/base/files"
)

// Layer holds some settings by key, each as TOML decodes it or as [Typed] text.
type Layer map[string]any

// Typed is a value from the command line, where the setting decides what type it has.
type Typed string

const maxMegabytes, maxLines = 1, 5000

// Read reads a TOML document.
func Read(r io.Reader) (Layer, error) {
	text, err := files.ReadText(r, maxMegabytes)
	if err == nil {
		err = files.CheckItems(text, maxLines)
	}
	if err != nil {
		return nil, err
	}
	layer := Layer{}
	err = toml.Unmarshal(text, &layer)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return layer, err
}

// Take removes a [table] from the layer and returns it, or nil if there is none.
func (l Layer) Take(name string) Layer {
	table, ok := l[name].(map[string]any)
	if ok {
		delete(l, name)
	}
	return table
}

var kindNames = map[reflect.Kind]string{
	reflect.Bool:    "true or false",
	reflect.Int:     "a whole number",
	reflect.Uint64:  "a whole number from 0 to 9223372036854775807",
	reflect.Float64: "a number",
	reflect.String:  "text in quotes",
}

func (f field) assign(layer Layer) error {
	given := reflect.ValueOf(layer[f.key])
	if f.tag.Get("unit") != "" && given.Kind() == reflect.String {
		seconds, err := ParseSeconds(given.String())
		if err != nil {
			return fmt.Errorf("%s must be a time such as 30s or 10m, not %.60q", f.key, given.String())
		}
		given = reflect.ValueOf(seconds)
	}
	if f.value.Kind() != reflect.Slice {
		return convert(f.key, f.value, given)
	}
	items, err := listOf(given)
	if err != nil {
		return fmt.Errorf("%s: %w", f.key, err)
	}
	f.value.Set(reflect.MakeSlice(f.value.Type(), len(items), len(items)))
	for i, item := range items {
		if err := convert("each of "+f.key, f.value.Index(i), item); err != nil {
			return err
		}
	}
	return nil
}

// listOf returns the items of a list. A lone value is a list of one. Typed text is a TOML array, or
// is cut at its commas, except at those that begin an agent's ",key=value". Such a list may be in brackets too.
func listOf(given reflect.Value) (items []reflect.Value, err error) {
	text, typed := reflect.TypeAssert[Typed](given)
	switch {
	case given.Kind() == reflect.Slice:
		for _, item := range given.Seq2() {
			items = append(items, reflect.ValueOf(item.Interface()))
		}
	case !typed:
		items = append(items, given)
	case strings.HasPrefix(string(text), "["):
		layer, err := Read(strings.NewReader("list = " + string(text)))
		if err == nil {
			return listOf(reflect.ValueOf(layer["list"]))
		}
		inner, isClosed := strings.CutSuffix(string(text[1:]), "]")
		if !isClosed || strings.ContainsAny(inner, `[]"'`) {
			return nil, fmt.Errorf("%.60q is neither a TOML array nor a list such as a,b or [a,b]", text)
		}
		return listOf(reflect.ValueOf(Typed(inner)))
	case text != "":
		for part := range strings.SplitSeq(string(text), ",") {
			if n := len(items) - 1; n >= 0 && strings.Contains(part, "=") {
				items[n] = reflect.ValueOf(Typed(items[n].String() + "," + part))
			} else {
				items = append(items, reflect.ValueOf(Typed(strings.TrimSpace(part))))
			}
		}
	}
	return items, nil
}

func convert(key string, dst, given reflect.Value) error {
	value := given
	if text, typed := reflect.TypeAssert[Typed](given); typed && dst.Kind() != reflect.String {
		if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			value = reflect.ValueOf(whole)
		} else if layer, err := Read(strings.NewReader("value = " + string(text))); err == nil {
			value = reflect.ValueOf(layer["value"])
		} else if number, err := strconv.ParseFloat(string(text), 64); err == nil { // such as .5
			value = reflect.ValueOf(number)
		}
	}
	if value.CanFloat() && value.Float() == math.Trunc(value.Float()) && math.Abs(value.Float()) < 1<<53 {
		value = reflect.ValueOf(int64(value.Float())) // so that 1e6 is a whole number
	}
	fits := value.Kind() == dst.Kind() ||
		value.CanInt() && (dst.CanInt() || dst.CanFloat() || dst.CanUint() && value.Int() >= 0)
	if !fits {
		return fmt.Errorf("%s must be %s, not %.60q", key, kindNames[dst.Kind()], fmt.Sprint(given))
	}
	dst.Set(value.Convert(dst.Type()))
	return nil
}
