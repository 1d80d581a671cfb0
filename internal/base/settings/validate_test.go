package settings_test

import (
	"reflect"
	"testing"

	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
)

func TestAWronglyDeclaredFieldIsNamed(t *testing.T) {
	for tag, want := range map[reflect.StructTag]string{
		``:                                  "no toml tag",
		`toml:"mode"`:                       "that of Mode too",
		`toml:"x,omitempty"`:                "must be a letter",
		`toml:"x" rnage:"0 1"`:              `did you mean "range"`,
		`toml:"x" range: "0 1"`:             "is no tag",
		`toml:"x" range:"0,1"`:              "the least and the greatest",
		`toml:"x" range:"1 0"`:              "the least and the greatest",
		`toml:"x" oneof:"1 2"`:              "on a string",
		`toml:"x" names:"agent"`:            "on a string",
		`toml:"x" length:"false"`:           `be "true"`,
		`toml:"x" needs:"no mode or mdoe"`:  `did you mean "mode"`,
		`toml:"x" needs:"mode=fats"`:        `did you mean "fast"`,
		`toml:"x" needs:"mode>1"`:           "a number on each side",
		`toml:"x" needs:"x=many"`:           "whole number",
		`toml:"x" needs:"several mode"`:     "not a list",
		`toml:"x" needs:"a game with dice"`: "unknown setting",
	} {
		err := settings.Validate(reflect.New(reflect.StructOf([]reflect.StructField{
			{Name: "Mode", Type: reflect.TypeFor[string](), Tag: `toml:"mode" oneof:"fast slow"`},
			{Name: "X", Type: reflect.TypeFor[int](), Tag: tag},
		})).Interface())
		must.Fail(t, err, "the field X of")
		must.Fail(t, err, want)
	}
}

func TestAStructThatCannotHoldSettingsIsRefused(t *testing.T) {
	must.Fail(t, settings.Validate(Common{}), "pointer to a struct")
	must.Fail(t, settings.Validate((*Common)(nil)), "not nil")
	must.Fail(t, settings.Validate(&struct{ *Common }{}), "no pointer")
	must.Fail(t, settings.Validate(&struct {
		x int `toml:"x"`
	}{x: 1}), "must be exported")
	must.Fail(t, settings.Validate(&struct {
		X float32 `toml:"x"`
	}{}), "type float32")
	must.Fail(t, settings.Validate(&struct {
		X string `toml:"x" names:"file"`
	}{}), "agent, openings, records")
	must.Fail(t, settings.Validate(&struct {
		Common
		Budget int `toml:"mine"`
	}{}), "hides the setting budget")
}

func TestTagsTakeDigitsBareCommasAndListsOfWords(t *testing.T) {
	s := &struct {
		L2    float64     `toml:"l2"`
		Moves []string    `toml:"moves" oneof:"add drop" needs:"l2>0,l2!=0.50,a game with a board"`
		Cache map[int]int `toml:"-"`
	}{}
	must.Do(settings.Validate(s))
	table, facts := settings.Of(s), settings.Facts{settings.HasBoard: true}
	must.Do(table.Apply(settings.Layer{"moves": settings.Typed("add,drop")}))
	must.Fail(t, table.Idle("moves", facts), "it needs l2>0")
	s.L2 = 0.5
	must.Fail(t, table.Idle("moves", facts), "it needs l2!=0.50")
	s.L2 = 1
	must.Do(table.Idle("moves", facts))
	must.Fail(t, table.Apply(settings.Layer{"moves": settings.Typed("add,dorp")}), `did you mean "drop"`)
}
