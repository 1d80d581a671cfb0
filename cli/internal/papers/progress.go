package papers

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/gobs"
)

// progress keeps in a study how far one of its steps has come, until the step itself is stored.
type progress struct {
	lab  *study.Lab
	step string
}

func (p progress) name() string { return p.step + "-progress" }

// saveProgress keeps a step's state in place of its last.
func saveProgress[T any](p progress, state T) error {
	data, err := gobs.Encode(state) // as for a cluster: JSON would be four times as large
	if err != nil {
		return err
	}
	return study.Store(p.lab, p.name(), data)
}

// loadProgress returns the state that a step last saved, or the zero value if it has saved none.
func loadProgress[T any](p progress) (state T, err error) {
	data, err := study.Load[[]byte](p.lab, p.name())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return state, nil
	case err != nil:
		return state, err
	}
	if state, err = gobs.Decode[T](data); err != nil {
		return state, fmt.Errorf("the step %s of %s is damaged: %w: delete it, and it is done again", p.name(), p.lab.Dir, err)
	}
	return state, nil
}

// finish stores a step's result, and then removes its progress.
func finish[T any](p progress, result T) error {
	if err := study.Store(p.lab, p.step, result); err != nil {
		return err
	}
	return p.lab.Forget(p.name())
}
