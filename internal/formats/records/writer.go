package records

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
)

// Text writes a game down.
func (f *Format) Text(game *games.Game, r Record) ([]byte, error) {
	c := game.WithoutDraws().NewCursor()
	if err := c.Replay(games.Transcript{Start: r.Start}); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err := f.write(&text, c, r)
	return text.Bytes(), err
}

// Writer writes games to a file, one after another.
type Writer struct {
	game   *games.Game
	format *Format
	file   *files.File
	games  int
}

// FormatFor returns the format to write a file in: that of its extension, or else the game's usual one.
func FormatFor(game *games.Game, path string) (*Format, error) {
	format, err := named(game, path)
	format = cmp.Or(format, Usual(game))
	if err == nil && format.write == nil {
		err = fmt.Errorf("%s can be read but not written", format.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: end the name with %s", path, err, Usual(game).extension)
	}
	return format, nil
}

// NewWriter returns a writer to a file that [files.Create] begins.
func (f *Format) NewWriter(game *games.Game, path string, force bool) (*Writer, error) {
	file, err := files.Create(path, force)
	if err != nil {
		return nil, err
	}
	return &Writer{game: game, format: f, file: file}, nil
}

// Write adds a game in one piece, so that a kill leaves whole games.
func (w *Writer) Write(r Record) error {
	text, err := w.format.Text(w.game, r)
	if err != nil {
		return err
	}
	w.games++
	_, err = w.file.Write(text)
	return err
}

// Commit puts the file in its place, unless it has no games.
func (w *Writer) Commit() error {
	if w.games == 0 {
		return nil
	}
	return w.file.Commit()
}

// Discard leaves the path as it was. After a Commit it does nothing, so it can be deferred.
func (w *Writer) Discard() { w.file.Discard() }
