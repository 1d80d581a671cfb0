package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spar/spar/games"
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
	path   string
	file   *os.File
	buffer *bufio.Writer
}

// FormatFor returns the format to write a file in: that of its extension, or else the game's usual one.
func FormatFor(game *games.Game, path string) (*Format, error) {
	format, err := named(game, path)
	if format = cmp.Or(format, Usual(game)); err == nil && format.write == nil {
		err = fmt.Errorf("%s can be read but not written", format.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w: end the name with %s", path, err, Usual(game).extension)
	}
	return format, nil
}

// NewWriter returns a writer that leaves the file as it is until there is a game to write.
func (f *Format) NewWriter(game *games.Game, path string) *Writer {
	return &Writer{game: game, format: f, path: path}
}

// Write adds a game.
func (w *Writer) Write(r Record) error {
	text, err := w.format.Text(w.game, r)
	if err == nil && w.file == nil {
		w.file, err = os.Create(w.path)
		w.buffer = bufio.NewWriter(w.file)
	}
	if err == nil {
		_, err = w.buffer.Write(text)
	}
	return err
}

// Close finishes the file.
func (w *Writer) Close() error {
	if w.file == nil {
		return nil
	}
	return errors.Join(w.buffer.Flush(), w.file.Close())
}
