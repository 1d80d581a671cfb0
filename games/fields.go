package games

import (
	"fmt"
	"reflect"
)

// Difference is a field in which two positions differ, with its value in each.
type Difference struct {
	Field  string // as in Go, such as hand or white.castles
	Values [2]string
}

// Differences compares the current positions of two cursors of one game, field by field. It leaves out what the
// Draws' Key does.
func Differences(a, b Cursor) []Difference { return differences("", a.key(), b.key()) }

func (c *cursor[P]) key() reflect.Value { return reflect.ValueOf(c.spec.Draws.Key(c.top().position)) }

func differences(path string, a, b reflect.Value) (found []Difference) {
	if a.Equal(b) {
		return nil
	}
	if a.Kind() != reflect.Struct {
		return []Difference{{Field: path, Values: [2]string{fmt.Sprint(a), fmt.Sprint(b)}}}
	}
	if path != "" {
		path += "."
	}
	for i := range a.NumField() {
		found = append(found, differences(path+a.Type().Field(i).Name, a.Field(i), b.Field(i))...)
	}
	return found
}
