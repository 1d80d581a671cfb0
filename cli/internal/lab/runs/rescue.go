package runs

import (
	"fmt"

	"github.com/spar/spar/internal/base/files"
)

// Rescued is the error of a run that has stopped because its folder was deleted, and is saved in another.
type Rescued struct {
	error
	Dir string
}

func (r Rescued) Unwrap() error { return r.error }

// rescue saves the run in a new folder, and returns the error that says where.
func (r *runner) rescue(cause error) error {
	if err := r.saveAfresh(); err != nil {
		return fmt.Errorf("%w, and the run could not be saved in another: %w", cause, err)
	}
	err := fmt.Errorf("%w: the run is saved in %s", cause, r.Dir)
	for _, file := range r.Config.In(r.Dir, r.env.Agents).Files(r.env.Agents) {
		err = fmt.Errorf("%w; it needs a new copy of %s", err, file.Path)
	}
	return Rescued{err, r.Dir}
}

func (r *runner) saveAfresh() error {
	dir, err := Fresh(r.Info.Game + "-" + r.Info.Learner + "-saved")
	if err != nil {
		return err
	}
	claim, err := files.Start(dir, layout)
	if err != nil {
		return err
	}
	_ = r.claim.Close() // its file is gone
	r.Dir, r.claim = dir, claim
	if err := r.writeConfig(); err != nil {
		return err
	}
	if err := r.writeInfo(); err != nil {
		return err
	}
	return r.save()
}
