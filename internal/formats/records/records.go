// Package records reads and writes games in the formats that their players use.
package records

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
)

// Record is a legal game. Its moves may go on past a draw that nobody claimed.
type Record struct {
	games.Transcript
	Players     [2]string // of First and Second
	Event, Date string
	Tags        []Tag         // the others that its file gave it
	Result      *games.Result // nil if it is not known
	Finished    bool          // its last position has no moves
	Line        int           // where it stands in a [List], counted from 1
}

// Tag is a fact about a game, such as its site.
type Tag struct{ Name, Value string }

// takeGame fills in the game on a cursor. If the rules have ended it, their result wins over the written one.
func (r *Record) takeGame(c games.Cursor) {
	r.Transcript = c.Transcript()
	r.Finished = len(c.Moves()) == 0
	if r.Finished && len(c.History()) < games.PlyLimit {
		r.Result = new(c.Result())
	}
}

// Rejection says why one game of a file was left out.
type Rejection struct {
	File   string `json:"file"`
	Game   int    `json:"game"` // counted from 1
	Reason string `json:"reason"`
}

func (r *Rejection) Error() string { return fmt.Sprintf("%s, game %d: %s", r.File, r.Game, r.Reason) }

// Reader is a stream of games.
type Reader struct {
	Format *Format
	name   string
	game   *games.Game
	source io.Reader
}

// NewReader reads the format that a file's name or its beginning shows, and otherwise a [List].
func NewReader(game *games.Game, name string, r io.Reader) (*Reader, error) {
	format, err := named(game, name)
	if err != nil {
		return nil, err
	}
	if format == wthor {
		return &Reader{format, name, game, bufio.NewReader(r)}, nil
	}
	text := bufio.NewReader(files.TextReader(r))
	head, _ := text.Peek(text.Size()) // an error comes again when it is read
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, errors.New("it is not text; if it is WTHOR, end its name with .wtb")
	}
	beginsSo := func(f *Format) bool { return f.suits(game) && f.begins != nil && f.begins.Match(head) }
	switch i := slices.IndexFunc(formats, beginsSo); {
	case i >= 0:
		format = formats[i]
	case format != nil && format != List && format != table:
	case beginsAsList(game, head):
		format = List
	case format == table || hasHeadings(head):
		format = table
	default:
		format = List
	}
	return &Reader{format, name, game, text}, nil
}

// All yields each game or its [*Rejection]. Any other error is the last.
func (r *Reader) All() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		c := r.game.WithoutDraws().NewCursor()
		number, more := 0, true
		err := r.Format.read(r.source, c, func(record Record, err error) bool {
			number++
			if err != nil {
				err = &Rejection{File: r.name, Game: number, Reason: err.Error()}
			} else {
				record.takeGame(c)
			}
			more = more && yield(record, err)
			return more
		})
		if err != nil && more {
			yield(Record{}, fmt.Errorf("%s: %w", r.name, err))
		}
	}
}

// ReadFile is [Reader.All] for a file. It ends with the error of ctx as soon as there is one, even between games.
func ReadFile(ctx context.Context, game *games.Game, path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer file.Close()
		stop := context.AfterFunc(ctx, func() { file.Close() }) // which also ends a wait for a pipe
		defer stop()
		reader, err := NewReader(game, path, file)
		if err != nil {
			yield(Record{}, fmt.Errorf("%s: %w", path, err))
			return
		}
		for record, err := range reader.All() {
			if ctx.Err() != nil {
				break
			}
			if !yield(record, err) {
				return
			}
		}
		if ctx.Err() != nil {
			yield(Record{}, ctx.Err())
		}
	}
}

// maxGameBytes is the longest line, and the longest game.
const maxGameBytes = 4 << 20

var errLong = fmt.Errorf("it has a line or a game past the limit of %d MB", maxGameBytes>>20)

// scan calls each with the pieces of a text that end in any of some bytes.
func scan(r io.Reader, ends string, each func(piece string) bool) error {
	s := bufio.NewScanner(r)
	s.Buffer(nil, maxGameBytes)
	s.Split(splitWith(func(data []byte) int { return bytes.IndexAny(data, ends) }))
	for s.Scan() {
		if !each(s.Text()) {
			break
		}
	}
	if errors.Is(s.Err(), bufio.ErrTooLong) {
		return errLong
	}
	return s.Err()
}

// splitWith cuts pieces at the bytes that index finds. However a piece arrives, it is searched once.
func splitWith(index func(data []byte) int) bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if i := index(data[searched:]); i >= 0 {
			end = searched + i
		}
		searched = 0
		switch {
		case bytes.HasPrefix(data[end:], []byte("\r\n")):
			return end + 2, data[:end], nil
		case end+1 < len(data) || atEOF && len(data) > 0:
			return min(end+1, len(data)), data[:end], nil
		}
		searched = end
		return 0, nil, nil
	}
}

// play plays a written move, after any forced passes that were left out.
func play(c games.Cursor, text string) error {
	if SwapIn(c.Game(), text) == SwapPieces {
		return playSwap(c, SwapPieces)
	}
	m, err := c.ParseMove(text)
	for err != nil && games.MustPass(c) {
		c.Push(games.Pass)
		m, err = c.ParseMove(text)
	}
	if err != nil && isNullMove(text) {
		err = fmt.Errorf("%q is a null move, which the rules do not have", text)
	}
	if err != nil {
		return atPly(c, err)
	}
	c.Push(m)
	return nil
}

func atPly(c games.Cursor, err error) error { return fmt.Errorf("ply %d: %w", len(c.History())+1, err) }
