package gametest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/games"
)

// A position cannot be built from its planes. So a symmetry is checked by finding two positions of
// real games that are each other's images, and playing on from both in step.

func (k *checker) checkSymmetries(ctx context.Context, count int) error {
	symmetries := k.game.Symmetries()
	if len(symmetries) == 1 {
		return nil
	}
	lines, reached := k.shortestLines(k.game.MaxPlies()), map[string][]games.Move{}
	for _, line := range slices.Backward(lines) {
		k.follow(line)
		reached[image(k.game, look(k.c), 0)] = line
	}
	var unchecked []int
	for s := 1; s < len(symmetries); s++ {
		i := slices.IndexFunc(lines, func(line []games.Move) bool {
			k.follow(line)
			return reached[image(k.game, look(k.c), s)] != nil
		})
		if i < 0 {
			unchecked = append(unchecked, s)
			continue
		}
		twin := k.game.NewCursor()
		for _, m := range reached[image(k.game, look(k.c), s)] {
			twin.Push(m)
		}
		for range 1 + count/len(symmetries) {
			k.follow(lines[i])
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := k.playInStep(twin, s); err != nil {
				return fmt.Errorf("symmetries must preserve the rules and the features, but under number %d %w", s, err)
			}
		}
	}
	if len(unchecked) > 0 {
		note := fmt.Sprintf("symmetries %v are not checked, since play reaches no such image of an early position", unchecked)
		k.Notes = append(k.Notes, note)
	}
	return nil
}

// image writes the turn and the planes under a symmetry.
func image(game *games.Game, s sight, symmetry int) string {
	planes := make([]uint64, len(s.Planes))
	for plane := range game.Planes() {
		for cell, moved := range game.Symmetries()[symmetry] {
			from, to := game.Bit(plane, cell), game.Bit(plane, moved)
			planes[to/64] |= s.Planes[from/64] >> (from % 64) & 1 << (to % 64)
		}
	}
	return fmt.Sprint(s.Turn, planes)
}

// playInStep plays a random game, and its image on a twin, which it leaves as it found it.
func (k *checker) playInStep(twin games.Cursor, symmetry int) error {
	here, there := look(k.c), look(twin)
	switch {
	case len(k.c.History()) >= k.game.MaxPlies() || len(twin.History()) >= k.game.MaxPlies():
		return nil
	case here.Over != there.Over || here.Result != there.Result:
		return errors.New("a position and its image have different results")
	case !slices.Equal(here.Features, there.Features):
		return fmt.Errorf("a position has the features %v, and its image %v", here.Features, there.Features)
	case len(k.c.Moves()) != len(twin.Moves()):
		return fmt.Errorf("a position has %d moves, and its image %d", len(k.c.Moves()), len(twin.Moves()))
	case here.Over:
		return nil
	}
	k.push(k.randomMove())
	want, children := image(k.game, look(k.c), symmetry), twin.Children()
	for i, m := range twin.Moves() {
		if image(k.game, see(k.game, children, i), 0) == want {
			twin.Push(m)
			defer twin.Pop()
			return k.playInStep(twin, symmetry)
		}
	}
	return errors.New("the last move has no image")
}
