package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// CheckJSON finds the faults in a document that encoding/json has read as zero in silence: a
// null, a missing key, and a list that does not fill its array.
//
// The Go type says what a document must hold:
//   - Every field must be there, unless its json tag has omitempty or omitzero, or it is tagged
//     strict:"optional". So a field that is added to a stored type needs one of those.
//   - Only a field that encoding/json would write as null may be null: a pointer or a slice that is not omitted.
//   - A slice tagged strict:"nonempty" must have an element.
func CheckJSON[T any](text []byte) error {
	if f := (checker{}).value(bytes.TrimSpace(text), field{Type: reflect.TypeFor[T]()}); f != nil {
		return fmt.Errorf("%s %s", cmp.Or(strings.TrimPrefix(f.path, "."), "the document"), f.problem)
	}
	return nil
}

// field is what is expected of a value.
type field struct {
	reflect.Type
	key                          string
	optional, nullable, nonempty bool
}

// fault is what is wrong with the value at a path such as .graph.links[3].weight.
type fault struct{ path, problem string }

// checker holds valid JSON against the type that it has been read into. It remembers each struct's fields.
type checker map[reflect.Type][]field

func (c checker) value(text json.RawMessage, want field) *fault {
	for want.Kind() == reflect.Pointer {
		want.Type = want.Elem()
	}
	switch {
	case text[0] == 'n' && !want.nullable:
		return &fault{problem: "is null"}
	case text[0] == '{' && (want.Kind() == reflect.Struct || want.Kind() == reflect.Map):
		return c.object(text, want)
	case text[0] == '[' && (want.Kind() == reflect.Slice || want.Kind() == reflect.Array):
		return c.list(text, want)
	}
	return nil
}

func (c checker) list(text json.RawMessage, want field) *fault {
	if want.Type == reflect.TypeFor[[]float32]() && bytes.Contains(text, []byte(",")) && !bytes.Contains(text, []byte("null")) {
		return nil // there may be millions of weights, so sound ones are not taken apart
	}
	var elements []json.RawMessage
	_ = json.Unmarshal(text, &elements) // the document is valid
	for i, element := range elements {
		if f := c.value(element, field{Type: want.Elem()}); f != nil {
			return &fault{fmt.Sprintf("[%d]%s", i, f.path), f.problem}
		}
	}
	switch {
	case want.Kind() == reflect.Array && len(elements) != want.Len():
		return &fault{problem: fmt.Sprintf("has %d values, not %d", len(elements), want.Len())}
	case want.nonempty && len(elements) == 0:
		return &fault{problem: "is empty"}
	}
	return nil
}

func (c checker) object(text json.RawMessage, want field) *fault {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(text, &members) // the document is valid
	keys := slices.Sorted(maps.Keys(members))
	if want.Kind() == reflect.Map {
		for _, key := range keys {
			if f := c.value(members[key], field{Type: want.Elem()}); f != nil {
				return &fault{fmt.Sprintf(".%.40s%s", key, f.path), f.problem}
			}
		}
		return nil
	}
	for _, member := range c.fieldsOf(want.Type) {
		// Keys match in any case, as they do for encoding/json.
		i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, member.key) })
		if i >= 0 {
			if f := c.value(members[keys[i]], member); f != nil {
				return &fault{"." + keys[i] + f.path, f.problem}
			}
		} else if !member.optional {
			return &fault{"." + member.key, "is missing"}
		}
	}
	return nil
}

// fieldsOf returns a struct's fields, with those of the structs that it embeds.
func (c checker) fieldsOf(t reflect.Type) []field {
	if known, ok := c[t]; ok {
		return known
	}
	var fields []field
	for declared := range t.Fields() {
		name, options, _ := strings.Cut(declared.Tag.Get("json"), ",")
		inner := declared.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case declared.Anonymous && name == "" && inner.Kind() == reflect.Struct:
			fields = append(fields, c.fieldsOf(inner)...)
		case declared.IsExported() && name != "-":
			omitted := strings.Contains(options, "omit")
			f := field{Type: declared.Type, key: cmp.Or(name, declared.Name)}
			f.optional = omitted || declared.Tag.Get("strict") == "optional"
			f.nonempty = declared.Tag.Get("strict") == "nonempty"
			f.nullable = (f.Kind() == reflect.Pointer || f.Kind() == reflect.Slice) && !omitted && !f.nonempty
			fields = append(fields, f)
		}
	}
	c[t] = fields
	return fields
}

// BlankZeroFractions turns each number such as 2.0 in a document into a 2, in place. Python writes a whole
// number that way once it has been a float, and encoding/json would refuse it for an integer.
func BlankZeroFractions(text []byte) {
	for i, inString := 0, false; i < len(text); i++ {
		switch {
		case text[i] == '"':
			inString = !inString
		case inString && text[i] == '\\':
			i++
		case !inString && text[i] == '.':
			rest := bytes.TrimLeft(text[i+1:], "0")
			end := len(text) - len(rest)
			if end > i+1 && len(rest) > 0 && strings.IndexByte(",]} \t\r\n", rest[0]) >= 0 {
				copy(text[i:end], bytes.Repeat([]byte(" "), end-i))
			}
		}
	}
}

// Reword puts an error of encoding/json in the document's own terms: a line and a key, and no Go types.
func Reword(text []byte, err error) error {
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// An embedded struct is in the path under its Go name, and no key begins with a capital.
		keys := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(key string) bool { return key != strings.ToLower(key) })
		path := cmp.Or(strings.Join(keys, "."), "the document")
		return fmt.Errorf("line %d: %s must have %s, not this %.40s", lineAt(wrong.Offset), path, kindName(wrong.Type), wrong.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		const shown = 30 // bytes, which usually reach back to the key
		return fmt.Errorf("line %d, at the end of %q: %w", lineAt(syntax.Offset), text[max(syntax.Offset-shown, 0):syntax.Offset], err)
	}
	return err
}

func kindName(kind reflect.Type) string {
	switch kind.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a whole number"
}
