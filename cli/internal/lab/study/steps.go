package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/internal/base/files"
)

// Step returns the result of some work, which it keeps under a name as JSON. A result with a method
// Check() error is held to it when it is read back.
func Step[T any](l *Lab, name string, work func() (T, error)) (result T, err error) {
	defer func() { l.done++ }()
	if err := l.check(); err != nil {
		return result, err
	}
	if result, err = Load[T](l, name); !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if l.folder == nil {
		return result, ErrUnfinished
	}
	l.Display(0, "measuring")
	if result, err = work(); err != nil {
		return result, err
	}
	return result, Store(l, name, result)
}

// Store keeps a result under a name in a claimed study, in place of any other.
func Store[T any](l *Lab, name string, result T) error {
	if err := l.check(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(l.Dir, stepsFolder), 0o777); err != nil {
		return err
	}
	return files.WriteJSON(l.stepFile(name), result)
}

// Forget removes the result that is kept under a name in a claimed study, if there is one.
func (l *Lab) Forget(name string) error {
	return files.Remove(l.stepFile(name))
}

// Lacks reports whether a [Step] would do its work.
func (l *Lab) Lacks(step string) bool {
	return l.IsClaimed() && !files.Has(l.stepFile(step))
}

func (l *Lab) stepFile(name string) string { return filepath.Join(l.Dir, stepsFolder, name+".json") }

// Measure is the [Step] of playing a match.
func (l *Lab) Measure(ctx context.Context, name string, match arena.Match) (measure.Record, error) {
	return Step(l, name, func() (measure.Record, error) {
		played, err := l.Venue().Play(ctx, match)
		return measure.RecordOf(slices.Concat(played...)), err
	})
}

// Load returns the result that is kept under a name. If there is none, its error is [fs.ErrNotExist].
func Load[T any](l *Lab, name string) (result T, err error) {
	path := l.stepFile(name)
	if err = files.ReadJSON(path, &result); err == nil {
		if fault := checkStep(result); fault != nil {
			err = fmt.Errorf("%s is damaged: %w", path, fault)
		}
	}
	if err != nil {
		return result, fmt.Errorf("%w: delete it, and it is measured again", err)
	}
	return result, nil
}

// checkStep finds what no measurement gives, in a result that has all its values.
func checkStep[T any](result T) error {
	switch r := any(result).(type) {
	case measure.Record:
		return checkRecord(r)
	case tournament.Result:
		if len(r.Standings) < 2 || len(r.Pairings) < len(r.Standings)-1 {
			return errors.New("it lacks standings or pairings")
		}
		for _, pairing := range r.Pairings {
			if err := checkRecord(pairing.Record); err != nil {
				return err
			}
		}
	case arena.Outcomes:
		if len(r) == 0 || slices.ContainsFunc(r, func(game arena.Outcome) bool { return game.Sign < -1 || game.Sign > 1 }) {
			return errors.New("it lacks the results of its games")
		}
	case interface{ Check() error }:
		return r.Check()
	}
	return nil
}

func checkRecord(r measure.Record) error {
	if r.Games < 1 || min(r.Wins, r.Draws, r.Losses) < 0 || r.Wins+r.Draws+r.Losses != r.Games || r.Score < 0 || r.Score > 1 {
		return errors.New("its games and its score do not add up")
	}
	return nil
}
