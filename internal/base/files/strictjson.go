package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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
	w := walker{text: text, fields: map[reflect.Type][]field{}}
	if f := w.value(field{Type: reflect.TypeFor[T]()}); f != nil {
		return fmt.Errorf("%s %s", cmp.Or(strings.TrimPrefix(f.path, "."), "the document"), f.problem)
	}
	return nil
}

// field is what is expected of a value. Nothing is expected of one without a Type.
type field struct {
	reflect.Type
	key                          string
	optional, nullable, nonempty bool
}

// fault is what is wrong with the value at a path such as .graph.links[3].weight.
type fault struct{ path, problem string }

// walker passes once over valid JSON. It parses no number, so that millions of weights cost little.
type walker struct {
	text   []byte // what is left
	fields map[reflect.Type][]field
}

// peek returns the first byte of the next value or closing bracket.
func (w *walker) peek() byte {
	for {
		switch w.text[0] {
		case ' ', '\t', '\r', '\n', ',', ':':
			w.text = w.text[1:]
		default:
			return w.text[0]
		}
	}
}

func (w *walker) value(want field) *fault {
	first := w.peek()
	if first == 'n' && want.Type != nil && !want.nullable {
		return &fault{problem: "is null"}
	}
	for want.Type != nil && want.Kind() == reflect.Pointer {
		want.Type = want.Elem()
	}
	switch first {
	case '{':
		return w.object(want)
	case '[':
		return w.list(want)
	case '"':
		w.quoted()
	default:
		w.literal()
	}
	return nil
}

// literal passes a number, true, false or null.
func (w *walker) literal() {
	end := 0
	for end < len(w.text) && w.text[end] != ',' && w.text[end] != ']' && w.text[end] != '}' {
		end++
	}
	w.text = w.text[end:]
}

// quoted passes a string, and returns it with its quotes.
func (w *walker) quoted() []byte {
	end := 1
	for ; w.text[end] != '"'; end++ {
		if w.text[end] == '\\' {
			end++
		}
	}
	quoted := w.text[:end+1]
	w.text = w.text[end+1:]
	return quoted
}

func (w *walker) key() string {
	quoted := w.quoted()
	if !bytes.ContainsRune(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1])
	}
	var key string
	_ = json.Unmarshal(quoted, &key) // the document is valid
	return key
}

func (w *walker) list(want field) *fault {
	var element field
	if want.is(reflect.Slice) || want.is(reflect.Array) {
		element.Type = want.Elem()
	}
	w.text = w.text[1:]
	length := 0
	for ; w.peek() != ']'; length++ {
		if f := w.value(element); f != nil {
			f.path = fmt.Sprintf("[%d]%s", length, f.path)
			return f
		}
	}
	w.text = w.text[1:]
	switch {
	case want.is(reflect.Array) && length != want.Len():
		return &fault{problem: fmt.Sprintf("has %d values, not %d", length, want.Len())}
	case want.nonempty && length == 0:
		return &fault{problem: "is empty"}
	}
	return nil
}

func (w *walker) object(want field) *fault {
	var fields []field
	if want.is(reflect.Struct) {
		fields = w.fieldsOf(want.Type)
	}
	seen := make([]bool, len(fields))
	w.text = w.text[1:]
	for w.peek() != '}' {
		key := w.key()
		var member field
		// Keys match in any case, as they do for encoding/json.
		if i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, key) }); i >= 0 {
			member, seen[i] = fields[i], true
		} else if want.is(reflect.Map) {
			member.Type = want.Elem()
		}
		if f := w.value(member); f != nil {
			f.path = fmt.Sprintf(".%.40s%s", key, f.path)
			return f
		}
	}
	w.text = w.text[1:]
	for i, f := range fields {
		if !seen[i] && !f.optional {
			return &fault{path: "." + f.key, problem: "is missing"}
		}
	}
	return nil
}

func (f field) is(kind reflect.Kind) bool { return f.Type != nil && f.Kind() == kind }

// fieldsOf returns a struct's fields, with those of the structs that it embeds.
func (w *walker) fieldsOf(t reflect.Type) []field {
	if known, ok := w.fields[t]; ok {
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
			fields = append(fields, w.fieldsOf(inner)...)
		case declared.IsExported() && name != "-":
			omitted := strings.Contains(options, "omit")
			f := field{Type: declared.Type, key: cmp.Or(name, declared.Name)}
			f.optional = omitted || declared.Tag.Get("strict") == "optional"
			f.nonempty = declared.Tag.Get("strict") == "nonempty"
			f.nullable = (f.is(reflect.Pointer) || f.is(reflect.Slice)) && !omitted && !f.nonempty
			fields = append(fields, f)
		}
	}
	w.fields[t] = fields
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
