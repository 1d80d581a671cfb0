// Package book keeps the moves to play in the opening of any game.
package book

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/formats/display"
)

// format is the version of the file. A change that older versions would misread raises it.
const format = 1

// MaxPositions is the size of the largest book.
const MaxPositions = 200_000

// Book is a set of positions, each with the moves to choose among. It knows a position however it
// was reached, and in any of its mirror images.
type Book struct {
	Format    int     `json:"format"`
	Game      string  `json:"game"`
	Positions []Entry `json:"positions"`

	weights map[step]int
}

// Entry is one position.
type Entry struct {
	After string         `json:"after"` // moves that lead to it from the start position
	Moves map[string]int `json:"moves"` // each with its weight in the draw
}

// step is a move, as the shapes of the positions before and after it.
type step struct {
	turn     games.Side
	from, to uint64
}

func stepOf(c games.Cursor, m games.Move) step {
	s := step{turn: c.Turn(), from: games.SymmetricDigest(c)}
	c.Push(m)
	s.to = games.SymmetricDigest(c)
	c.Pop()
	return s
}

// Save writes the book to a file that the user named, as [files.Create] does.
func (b *Book) Save(path string, force bool) error {
	file, err := files.Create(path, force)
	if err != nil {
		return err
	}
	defer file.Discard()
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(b); err != nil {
		return err
	}
	return file.Commit()
}

// Load reads and opens a book.
func Load(game *games.Game, path string) (*Book, error) {
	b := new(Book)
	switch err := files.ReadJSON(path, b); {
	case b.Format > format:
		return nil, fmt.Errorf("its format %d is newer than this Spar's %d: upgrade Spar", b.Format, format)
	case err != nil:
		return nil, err
	case b.Format < 1 || b.Positions == nil:
		return nil, errors.New("it is damaged, or not a book: make one with spar book")
	}
	return b, b.Open(game)
}

// Open checks all the book's moves, and makes it ready to choose among them.
func (b *Book) Open(game *games.Game) error {
	if !game.IsNamed(b.Game) {
		return fmt.Errorf("it is for %s, not %s", game.Sibling(b.Game), game.FullName())
	}
	if len(b.Positions) > MaxPositions {
		return fmt.Errorf("it is past the limit of %d positions", MaxPositions)
	}
	b.weights = map[step]int{}
	c := game.WithoutDraws().NewCursor()
	for i, entry := range b.Positions {
		if err := b.add(c, entry); err != nil {
			return fmt.Errorf("position %d: %w", i+1, err)
		}
	}
	return nil
}

func (b *Book) add(c games.Cursor, entry Entry) error {
	c.Reset()
	if err := c.PushLine(entry.After); err != nil {
		return err
	}
	for text, weight := range entry.Moves {
		m, err := c.ParseMove(text)
		if err != nil {
			return err
		}
		if weight < 0 || weight > 1e9 {
			return fmt.Errorf("the weight of %s must be from 0 to 1e9", text)
		}
		b.weights[stepOf(c, m)] += weight
		b.weights[step{turn: c.Turn(), from: games.SymmetricDigest(c)}] = 1 // marks the position as known
	}
	return nil
}

// Choose draws one of the book's moves by weight, if it has any.
func (b *Book) Choose(c games.Cursor, rng *random.Stream) (chosen games.Move, found bool) {
	if b.weights[step{turn: c.Turn(), from: games.SymmetricDigest(c)}] == 0 {
		return 0, false
	}
	total := 0
	for _, m := range c.Moves() {
		weight := b.weights[stepOf(c, m)]
		total += weight
		if weight > 0 && rng.IntN(total) < weight {
			chosen = m
		}
	}
	return chosen, total > 0
}

// draft is a book in the making.
type draft struct {
	entries map[step]int // the place of each position among the book's
	Book
}

func newDraft(game *games.Game) *draft {
	return &draft{map[step]int{}, Book{Format: format, Game: game.Name(), Positions: []Entry{}}}
}

// note adds weight to a move, as it looks in the image in which its position was first met.
func (d *draft) note(c, spare games.Cursor, m games.Move, weight int) error {
	s := stepOf(c, m)
	i, met := d.entries[step{turn: s.turn, from: s.from}]
	if !met {
		i = len(d.Positions)
		if i == MaxPositions {
			return fmt.Errorf("the book is past the limit of %d positions: lower --plies", MaxPositions)
		}
		d.entries[step{turn: s.turn, from: s.from}] = i
		d.Positions = append(d.Positions, Entry{strings.Join(display.History(c), " "), map[string]int{}})
	}
	spare.Reset()
	err := spare.PushLine(d.Positions[i].After)
	if at := slices.IndexFunc(spare.Moves(), func(image games.Move) bool { return stepOf(spare, image) == s }); at >= 0 {
		d.Positions[i].Moves[spare.MoveText(spare.Moves()[at])] += weight
	}
	return err
}
