// Package settings fills a flat struct from TOML and from KEY=VALUE, and checks it. The struct's
// tags say everything about a setting:
//
//	toml     its key
//	comment  what it means
//	range    the least and the greatest number, as in "0 1"
//	oneof    the words that it may be
//	names    what its text stands for, if that may be a file
//	length   it limits the length of a run, and 0 means no limit
//	unit     "seconds", if it may also be written as a time, such as 90s or 1.5m
//	flag     the help of a flag of its own, in which a word in capitals stands for its value
//	minor    few users change it, so help gives only its name
//	needs    what must hold for it to have an effect, as in "model=ntuple, no init"
//
// An embedded struct may have a needs tag too, which holds for each of its settings.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/spar/spar/internal/base/suggest"
)

// Table is a view of a struct of settings.
type Table struct {
	target reflect.Value
	fields []field
}

type field struct {
	key   string
	tag   reflect.StructTag
	needs []string // its conditions, after those of the structs that it lies in
	value reflect.Value
}

func (f field) isLength() bool { return f.tag.Get("length") != "" }

// Of returns the table of the struct that a pointer leads to, embedded structs included.
// The struct must be one that [Validate] accepts.
func Of[Pointer comparable](p Pointer) Table {
	t := Table{target: reflect.ValueOf(p)}
	for _, f := range reflect.VisibleFields(t.target.Elem().Type()) {
		if key := f.Tag.Get("toml"); key != "" && key != "-" {
			t.fields = append(t.fields, field{key, f.Tag, needsAt(t.target.Elem().Type(), f.Index), t.target.Elem().FieldByIndex(f.Index)})
		}
	}
	return t
}

// Clone returns a pointer to a copy of a struct of settings, whose lists are its own.
func Clone[Pointer comparable](p Pointer) Pointer {
	original := reflect.ValueOf(p).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	clone, _ := reflect.TypeAssert[Pointer](copied)
	for _, f := range Of(clone).fields {
		if f.value.Kind() == reflect.Slice && !f.value.IsNil() {
			f.value.Set(reflect.AppendSlice(reflect.MakeSlice(f.value.Type(), 0, f.value.Len()), f.value))
		}
	}
	return clone
}

// Clear switches every setting off.
func (t Table) Clear() {
	for _, f := range t.fields {
		f.value.SetZero()
	}
}

// Has reports whether there is a setting with a key.
func (t Table) Has(key string) bool {
	return slices.ContainsFunc(t.fields, func(f field) bool { return f.key == key })
}

// Layer returns every setting.
func (t Table) Layer() Layer {
	layer := Layer{}
	for _, f := range t.fields {
		layer[f.key] = f.value.Interface()
	}
	return layer
}

// Lengths returns the settings that limit the length of a run. Giving them all to [Table.Apply] lifts none.
func (t Table) Lengths() Layer {
	layer := Layer{}
	for _, f := range t.fields {
		if f.isLength() {
			layer[f.key] = f.value.Interface()
		}
	}
	return layer
}

func (t Table) find(key string) (field, error) {
	var known []string
	for _, f := range t.fields {
		if f.key == key {
			return f, nil
		}
		known = append(known, f.key)
	}
	return field{}, suggest.Unknown("setting", key, known)
}

// Known returns the part of a layer that the table has settings for.
func (t Table) Known(layer Layer) Layer {
	known := Layer{}
	for _, f := range t.fields {
		if value, ok := layer[f.key]; ok {
			known[f.key] = value
		}
	}
	return known
}

// Apply changes the settings that a layer names. A layer that gives the run one length lifts the
// others, so that asking for more generations is not cut short by an earlier layer's budget.
func (t Table) Apply(layer Layer) error {
	if slices.ContainsFunc(t.fields, func(f field) bool { return f.isLength() && layer[f.key] != nil }) {
		for _, f := range t.fields {
			if f.isLength() {
				f.value.SetZero()
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(layer)) {
		f, err := t.find(key)
		if err != nil {
			return err
		}
		if err := cmp.Or(f.assign(layer), f.check()); err != nil {
			return err
		}
	}
	return nil
}

// Check returns the first setting that is out of range.
func (t Table) Check() error {
	for _, f := range t.fields {
		if err := f.check(); err != nil {
			return err
		}
	}
	return nil
}

func (f field) check() error {
	least, greatest, bounded := strings.Cut(f.tag.Get("range"), " ")
	low, _ := strconv.ParseFloat(least, 64)
	high, _ := strconv.ParseFloat(greatest, 64)
	for _, item := range f.items() {
		if err := f.checkWord(item); err != nil {
			return err
		}
		if bounded && !(asFloat(item) >= low && asFloat(item) <= high) {
			return fmt.Errorf("%s must be from %s to %s, not %v", f.key, least, greatest, item)
		}
	}
	return nil
}

func (f field) checkWord(item reflect.Value) error {
	if words := strings.Fields(f.tag.Get("oneof")); len(words) > 0 && !slices.Contains(words, item.String()) {
		return suggest.Unknown(f.key, item.String(), words)
	}
	return nil
}

// Name is a setting's text, or one item of it, that may stand for a file.
type Name struct {
	Key, Of string
	Text    *string
}

// Names returns the settings that have that tag.
func (t Table) Names() (names []Name) {
	for _, f := range t.fields {
		switch text := f.value.Addr().Interface().(type) {
		case *string:
			names = append(names, Name{f.key, f.tag.Get("names"), text})
		case *[]string:
			for i := range *text {
				names = append(names, Name{f.key, f.tag.Get("names"), &(*text)[i]})
			}
		}
	}
	return slices.DeleteFunc(names, func(n Name) bool { return n.Of == "" || *n.Text == "" })
}

// TOML writes every setting below its comment.
func (t Table) TOML() ([]byte, error) { return toml.Marshal(t.target.Interface()) }

// Setting is one row of a table.
type Setting struct {
	Key, Value            string
	IsLength, IsList      bool
	IsBool, IsMinor       bool
	Flag                  string
	Range, Needs, Comment string // for people
}

// List returns the settings in the order of the struct.
func (t Table) List() []Setting {
	list := make([]Setting, len(t.fields))
	for i, f := range t.fields {
		list[i] = Setting{
			Key:      f.key,
			Value:    fmt.Sprint(f.value),
			IsLength: f.isLength(),
			IsList:   f.value.Kind() == reflect.Slice,
			IsBool:   f.value.Kind() == reflect.Bool,
			IsMinor:  f.tag.Get("minor") != "",
			Flag:     f.tag.Get("flag"),
			Range:    strings.Replace(f.tag.Get("range"), " ", " to ", 1),
			Needs:    strings.Join(f.needs, ", "),
			Comment:  f.tag.Get("comment"),
		}
	}
	return list
}
