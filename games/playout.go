package games

import "github.com/spar/spar/internal/base/random"

func (c *cursor[P]) PlayOut(seed uint64) Result {
	rng := random.Stream(seed)
	if c.spec.Draws.Repetitions > 0 {
		return playOutOnStack(c, &rng)
	}
	// No rule reads the earlier positions, so none is kept.
	p := c.top().position
	for ply := len(c.history); ; ply++ {
		c.spare = p.Moves(c.spare[:0])
		if len(c.spare) == 0 {
			return p.Result()
		}
		if c.drawn(p, ply) {
			return Result{Winner: Nobody, Margin: p.Result().Margin}
		}
		p = p.Play(c.spare[rng.IntN(len(c.spare))])
	}
}

func playOutOnStack(c Cursor, rng *random.Stream) Result {
	played := 0
	for ; len(c.Moves()) > 0; played++ {
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	result := c.Result()
	for range played {
		c.Pop()
	}
	return result
}
