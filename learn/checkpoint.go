package learn

import (
	"bytes"
	"encoding/gob"
	"errors"
	"reflect"

	"github.com/spar/spar/models"
)

// loop is the part of a checkpoint that is not the learner's.
type loop struct {
	Step, Games int
	Hall        []*models.Model
	Leader      *models.Model
	Earlier     []*models.Model
}

// checkpoint is written as two gobs: the learner's state, and then the loop's.
type checkpoint struct {
	state State
	loop  loop
}

// checkState refuses a state that no checkpoint could hold.
func checkState(state State) error {
	pointer := reflect.ValueOf(state)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return faultf("the learner's state must be a pointer to a struct, and not nil: Start returned %T", state)
	}
	for field := range pointer.Elem().Type().Fields() {
		if field.IsExported() {
			return nil
		}
	}
	return faultf("the learner's state %T has no exported field, so a checkpoint would be empty: export what changes", state)
}

// snapshot returns the run as it stands. It is a shallow copy, since most are never written.
func (t *Task) snapshot() checkpoint {
	state := reflect.ValueOf(t.state).Elem()
	copied := reflect.New(state.Type())
	copied.Elem().Set(state)
	c := checkpoint{loop: loop{Step: t.Step, Games: t.Games, Hall: t.Hall, Leader: t.leader, Earlier: t.earlier}}
	c.state, _ = reflect.TypeAssert[State](copied)
	return c
}

func (c checkpoint) encode() ([]byte, error) {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	if err := errors.Join(encoder.Encode(c.state), encoder.Encode(c.loop)); err != nil {
		return nil, faultf("the learner's state cannot be saved: %w", err)
	}
	return data.Bytes(), nil
}

// clearSaved zeroes the exported fields of a struct, and of those that it embeds. Gob leaves out what is zero,
// and writes through the pointers that it finds.
func clearSaved(state reflect.Value) {
	for field, value := range state.Fields() {
		switch {
		case field.Anonymous && field.IsExported() && value.Kind() == reflect.Struct:
			clearSaved(value)
		case field.IsExported():
			value.SetZero()
		}
	}
}

func (r *Run) restore(data []byte) error {
	clearSaved(reflect.ValueOf(r.State).Elem())
	decoder := gob.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(r.State); err != nil {
		return err
	}
	var saved loop
	if err := decoder.Decode(&saved); err != nil {
		return err
	}
	if saved.Step < 1 || saved.Games < 0 {
		return errors.New("it has no steps")
	}
	t := r.Task
	t.Step, t.Games, t.Hall = saved.Step, saved.Games, saved.Hall
	t.leader, t.earlier = saved.Leader, saved.Earlier
	if state, checks := r.State.(Restorer); checks {
		return state.Restored()
	}
	return nil
}
