package gametest

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// sight is all that a searcher or an evaluator can learn about a position.
type sight struct {
	Turn     games.Side
	Over     bool
	Result   games.Result
	Planes   []uint64
	Features []float32
}

func see(game *games.Game, b *games.Batch, i int) sight {
	s := sight{Turn: b.Turn()}
	for _, exception := range b.Exceptions() {
		if exception.Index == i {
			s.Turn, s.Over, s.Result = s.Turn.Other(), exception.Over, exception.Result
		}
	}
	if s.Over {
		s.Turn = b.At(i).Turn()
	}
	for w := range game.Words() {
		s.Planes = append(s.Planes, b.At(i).Word(w))
	}
	for f := range game.Features() {
		s.Features = append(s.Features, b.At(i).Feature(f))
	}
	return s
}

func look(c games.Cursor) sight { return see(c.Game(), c.Here(), 0) }

func checkFastPaths(c games.Cursor) error {
	if len(c.Moves()) == 0 {
		return nil
	}
	if err := checkBatches(c, random.New(games.Digest(c))); err != nil {
		return fmt.Errorf("its Legal, Over and Vector must agree with Moves and Play, but %w", err)
	}
	return nil
}

// checkBatches holds the batches, which those make, against Moves and Play.
func checkBatches(c games.Cursor, rng *random.Stream) error {
	moves, children := c.Moves(), c.Children()
	if !slices.Equal(children.Moves(), moves) {
		return fmt.Errorf("the children come from moves %v, but Moves gives %v", children.Moves(), moves)
	}
	for _, m := range someMoves(c) {
		if err := checkLane(c, children, slices.Index(moves, m), m); err != nil {
			return err
		}
	}

	child := rng.IntN(len(moves))
	c.Push(moves[child])
	replies, someReplies := slices.Clone(c.Moves()), someMoves(c)
	c.Pop()
	if len(replies) == 0 {
		return nil
	}
	grandchildren := c.Grandchildren(child)
	if !slices.Equal(grandchildren.Moves(), replies) {
		return fmt.Errorf("the replies to %s are %v, but Moves gives %v", c.MoveText(moves[child]), grandchildren.Moves(), replies)
	}
	for _, m := range someReplies {
		if err := checkLane(c, grandchildren, slices.Index(replies, m), moves[child], m); err != nil {
			return err
		}
	}

	hinted := c.Replies([]games.Move{replies[rng.IntN(len(replies))], moves[child]})
	const most = 100 // replies, which are all that a usual game has
	for i := 0; i < hinted.Len(); i += 1 + hinted.Len()/most {
		parent := hinted.Parents()[i]
		if err := checkLane(c, hinted, i, moves[parent], hinted.Moves()[i]); err != nil {
			return err
		}
	}
	return nil
}

// checkLane compares position i of a batch with the position that a line of moves leads to.
func checkLane(c games.Cursor, b *games.Batch, i int, line ...games.Move) error {
	got := see(c.Game(), b, i)
	var texts []string
	for _, m := range line {
		if !slices.Contains(c.Moves(), m) {
			return fmt.Errorf("after %v a batch plays the illegal move %d", texts, m)
		}
		texts = append(texts, c.MoveText(m))
		c.Push(m)
		defer c.Pop()
	}
	if want := look(c); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("after %v a batch holds %+v, but Play gives %+v", texts, got, want)
	}
	return nil
}
