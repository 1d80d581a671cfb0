package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/internal/base/suggest"
)

var (
	tagNames  = []string{"toml", "comment", "range", "oneof", "names", "length", "unit", "flag", "needs", "minor"}
	fileKinds = []string{"agent", "openings", "records"}

	tagPair  = regexp.MustCompile(`(\w+):"(?:[^"\\]|\\.)*"`)
	groupTag = regexp.MustCompile(`^(needs:"[^"]*")?$`)
	keyShape = regexp.MustCompile(`^[A-Za-z][\w-]*$`) // fit for TOML and for a flag
)

// Validate returns the first fault in how a struct of settings is declared. Its values are for [Table.Check].
func Validate[Pointer comparable](p Pointer) error {
	target := reflect.ValueOf(p)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("the settings must be a pointer to a struct, and not nil: they are %T", p)
	}
	whole := target.Elem().Type()
	fields := declared(whole, nil)
	owners := map[string]string{}
	for _, f := range fields {
		if err := validateField(whole, f, owners); err != nil {
			return fmt.Errorf("the field %s of %v: %w", f.Name, whole, err)
		}
	}
	table := Of(p)
	for _, f := range table.fields {
		if err := table.validateTags(f); err != nil {
			return fmt.Errorf("the field %s of %v: %w", owners[f.key], whole, err)
		}
	}
	return nil
}

// declared returns a struct's fields, with those of an embedded struct in its place, even if they are hidden.
func declared(of reflect.Type, index []int) (fields []reflect.StructField) {
	for f := range of.Fields() {
		f.Index = slices.Concat(index, f.Index)
		if f.Anonymous && f.Type.Kind() == reflect.Struct && groupTag.MatchString(string(f.Tag)) {
			fields = append(fields, declared(f.Type, f.Index)...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

// validateField checks that a field is a setting or plainly none. It enters a setting's name in owners, by key.
func validateField(whole reflect.Type, f reflect.StructField, owners map[string]string) error {
	if rest := strings.TrimSpace(tagPair.ReplaceAllString(string(f.Tag), "")); rest != "" {
		return fmt.Errorf(`%q is no tag: write each as name:"value"`, rest)
	}
	for _, pair := range tagPair.FindAllStringSubmatch(string(f.Tag), -1) {
		if !slices.Contains(tagNames, pair[1]) {
			return suggest.Unknown("tag", pair[1], tagNames)
		}
	}
	key := f.Tag.Get("toml")
	visible, _ := whole.FieldByName(f.Name)
	switch {
	case f.Anonymous && (f.Type.Kind() == reflect.Pointer || f.Type.Kind() == reflect.Struct):
		return errors.New("embed the struct itself, with no pointer and no tags but needs")
	case key == "-" || key == "" && !f.IsExported():
		return nil
	case key == "":
		return errors.New(`it has no toml tag: give it a key, or toml:"-" if it is no setting`)
	case !f.IsExported():
		return errors.New("it has a toml tag, so it must be exported")
	case !keyShape.MatchString(key):
		return fmt.Errorf("the key %q must be a letter and then letters, digits, - or _", key)
	case owners[key] != "":
		return fmt.Errorf("the key %q is that of %s too: choose another", key, owners[key])
	case !slices.Equal(visible.Index, f.Index):
		return fmt.Errorf("another field of that name hides the setting %s: rename it", key)
	case kindNames[itemType(f.Type).Kind()] == "":
		return fmt.Errorf("it has the type %v: a setting is a bool, int, uint64, float64 or string, or a slice of one", f.Type)
	}
	owners[key] = f.Name
	return nil
}

func (t Table) validateTags(f field) error {
	item := itemType(f.value.Type())
	if text, has := f.tag.Lookup("range"); has && (!isNumber(item) || !isRange(text)) {
		return fmt.Errorf(`range:%q must be on a number, and give the least and the greatest, as in "0 1"`, text)
	}
	if text, has := f.tag.Lookup("oneof"); has && (item.Kind() != reflect.String || strings.TrimSpace(text) == "") {
		return fmt.Errorf("oneof:%q must be on a string, and list its words", text)
	}
	if text, has := f.tag.Lookup("names"); has && (item != reflect.TypeFor[string]() || !slices.Contains(fileKinds, text)) {
		return fmt.Errorf("names:%q must be on a string, and be one of %s", text, strings.Join(fileKinds, ", "))
	}
	if text, has := f.tag.Lookup("length"); has && (text != "true" || !isNumber(f.value.Type())) {
		return fmt.Errorf(`length:%q must be on a number, and be "true"`, text)
	}
	if text, has := f.tag.Lookup("unit"); has && (text != "seconds" || f.value.Kind() != reflect.Float64) {
		return fmt.Errorf(`unit:%q must be on a float64, and be "seconds"`, text)
	}
	_, err := t.anyHolds(slices.Concat(f.conditions()...), nil)
	return err
}

func isRange(text string) bool {
	least, greatest, _ := strings.Cut(text, " ")
	low, lowErr := strconv.ParseFloat(least, 64)
	high, highErr := strconv.ParseFloat(greatest, 64)
	return lowErr == nil && highErr == nil && low <= high
}

func isNumber(t reflect.Type) bool {
	return t.Kind() == reflect.Int || t.Kind() == reflect.Uint64 || t.Kind() == reflect.Float64
}

// itemType returns the type of a list's items, or else the type itself.
func itemType(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Slice {
		return t.Elem()
	}
	return t
}
