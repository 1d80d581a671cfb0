package runs

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/journal"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/cli/internal/lab/migrate"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// checkpoint is all that it takes to go on with a run. The other files are written from it.
type checkpoint struct {
	Format           int // of Learner; 0 before format 3
	Settings         []settings.Setting
	Learner          []byte         // its state after the last of the Rows
	Journal          arena.Outcomes // the games played since then, in order
	JournalKeys      []journal.Key  // what each of those was
	Columns          []string       // the learner's own metrics
	Rows             []measure.Row
	Due              *models.Model // the leader of the last row, while it waits to be measured
	Fitness          []learn.Axis  // of the last row
	Planned          int
	SawUnseen        bool    // the user let unseen openings into training, so no game is called unseen
	CPUSeconds       float64 // of learning
	MeasuringSeconds float64
	Sequel           *Sequel          // the stage that followed the run's own steps, once that is finished
	Summary          *measure.Summary // once the run is finished
	Champion         []byte           // likewise: its agent file
	Ancestry         []learn.Ancestor // likewise, if the learner keeps that
	FrontFiles       []memberFile     // of the last finish, which a longer run has yet to replace
	FormerFront      []memberFile     // of earlier finishes, whose files stay until the new ones are written
}

// ErrDamaged is in the error for a run that cannot go on from what its folder holds.
var ErrDamaged = errors.New("damaged")

const maxCheckpointMegabytes = 512

var errLargeCheckpoint = fmt.Errorf("it is past the limit of %d MB", maxCheckpointMegabytes)

// readCheckpoint returns an empty checkpoint for a run that has yet to save one. A run with a
// champion has saved one, and to go on without it would replace the champion with an untrained one.
func readCheckpoint(path string) (c checkpoint, err error) {
	dir := filepath.Dir(path)
	hasChampion := files.Has(filepath.Join(dir, ChampionFile))
	advice := "delete it to run again from the start"
	if hasChampion {
		advice = fmt.Sprintf("the run cannot go on, but a new one can start from its champion, with --init %s", dir)
	}
	file, err := os.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasChampion:
		return c, fmt.Errorf("%s is %w (it has no %s): %s", dir, ErrDamaged, checkpointFile, advice)
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil:
		return c, err
	}
	defer file.Close()
	if err := c.decode(file); err != nil {
		return c, fmt.Errorf("%s is %w (%w): %s", path, ErrDamaged, err, advice)
	}
	return c, nil
}

func (c *checkpoint) decode(r io.ReadSeeker) error {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	// A first pass, which keeps nothing, reaches the checksum or the limit.
	if _, err := io.CopyN(io.Discard, unzipped, maxCheckpointMegabytes<<20+1); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errLargeCheckpoint)
	}
	_, err = r.Seek(0, io.SeekStart)
	if err := cmp.Or(err, unzipped.Reset(r)); err != nil {
		return err
	}
	if err := gob.NewDecoder(unzipped).Decode(c); err != nil {
		return err
	}
	for _, game := range c.Journal {
		if game.Sign < -1 || game.Sign > 1 {
			return errors.New("a game has no result")
		}
	}
	if c.Due != nil && len(c.Rows) == 0 {
		return errors.New("its metrics are missing")
	}
	if slices.ContainsFunc(c.Rows, func(r measure.Row) bool { return len(r.Values) != len(c.Columns) }) ||
		slices.ContainsFunc(c.Fitness, func(a learn.Axis) bool { return len(a.Values) == 0 || len(a.Values) != len(c.Fitness[0].Values) }) ||
		c.Summary != nil && len(c.Summary.HeldOut) < 2 {
		return errors.New("its tables are uneven")
	}
	if !c.hasSoundFront() {
		return errors.New("its front does not match its files")
	}
	if c.Format == 0 {
		c.SawUnseen = migrate.Settings(c.Settings)
		migrate.Summary(c.Summary, c.TestOpenings())
	}
	return nil
}

func (c *checkpoint) encode() ([]byte, error) {
	if len(c.Learner)>>20 >= maxCheckpointMegabytes*3/4 { // the rest needs room too
		return nil, fmt.Errorf("the learner's state of %d MB is too large to save: start a run with a smaller model, population or fame", len(c.Learner)>>20)
	}
	var data bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed) // the level is valid
	err := errors.Join(gob.NewEncoder(zipped).Encode(c), zipped.Close())
	return data.Bytes(), err
}

// adopt takes on the settings that the run goes on with, of which only the length may be new.
func (c *checkpoint) adopt(now []settings.Setting) error {
	for _, old := range c.Settings {
		for _, s := range now {
			switch {
			case s.Key != old.Key || s.Value == old.Value:
			case s.IsLength:
				c.Journal, c.Summary, c.Champion = nil, nil, nil
				c.forgetSequel()
			default:
				return fmt.Errorf("%s was %s, and only a run's length can change: for other settings, start a new run with --init", s.Key, old.Value)
			}
		}
	}
	c.Settings = now
	return nil
}
