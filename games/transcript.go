package games

import (
	"fmt"
	"slices"
)

// Transcript is a game as it was played, finished or not.
type Transcript struct {
	Start string // the first position, or "" for the start position
	Moves []Move
}

func (c *cursor[P]) Transcript() Transcript {
	t := Transcript{Moves: slices.Clone(c.history)}
	if first := c.stack[0].position; first != c.spec.Start {
		t.Start = c.spec.Text(first) // only Load gives another, so the game has a Text
	}
	return t
}

func (c *cursor[P]) Replay(t Transcript) error {
	c.Reset()
	if t.Start != "" {
		if err := c.Load(t.Start); err != nil {
			return err
		}
	}
	for ply, m := range t.Moves {
		if !slices.Contains(c.Moves(), m) {
			return fmt.Errorf("the move at ply %d is illegal", ply+1)
		}
		c.Push(m)
	}
	return nil
}
