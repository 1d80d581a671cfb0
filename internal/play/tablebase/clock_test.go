package tablebase

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// minimax plays every line to its end, by the cursor's rules alone. Each move of its games changes sides.
func minimax(c games.Cursor) (best games.Solution) {
	if len(c.Moves()) == 0 {
		best.Outcome, _ = c.Result().For(c.Turn())
	}
	for i, m := range c.Moves() {
		c.Push(m)
		s := minimax(c)
		c.Pop()
		s.Outcome, s.Best = -s.Outcome, m
		if s.Outcome != 0 {
			s.Plies++
		}
		if i == 0 || preference(s) > preference(best) {
			best = s
		}
	}
	return best
}

// checkPlay holds that an agent with the table ends the game as a solution says, against the best defence.
func checkPlay(t *testing.T, table *Table, c games.Cursor, want games.Solution, depth int) {
	t.Helper()
	start, side, began := c.Text(), c.Turn(), len(c.History())
	agent := search.New(table.Over(opponents.WPC(c.Game())), search.Options{Depth: depth, Table: 1}, 1)
	for len(c.Moves()) > 0 {
		if c.Turn() == side {
			c.Push(must.Get(agent.Move(t.Context(), c)))
		} else {
			c.Push(must.Get(table.Prove(t.Context(), c)).Best)
		}
	}
	if outcome, _ := c.Result().For(side); outcome != want.Outcome || outcome != 0 && len(c.History())-began != want.Plies {
		t.Errorf("%s at depth %d: %d after %d plies, want %+v", start, depth, outcome, len(c.History())-began, want)
	}
}

// decidedSoon returns some of the positions that end within some plies, if nothing limits them.
func decidedSoon(game *games.Game, table *Table, within, oneIn int) (texts []string) {
	c, rng := game.NewCursor(), random.New(1)
	c.Endings(func() bool {
		if rng.IntN(oneIn) == 0 {
			if _, plies, _ := table.Probe(c.Here().At(0)); plies > 1 && plies <= within {
				texts = append(texts, c.Text())
			}
		}
		return true
	})
	return texts
}

func checkChessClocks(t *testing.T, table *Table) {
	for position, want := range map[string][2]int{
		"8/8/8/4k3/8/8/8/R3K3 w - - 98 80":  {0, 0},
		"4k3/8/4K3/8/8/8/8/R7 w - - 99 80":  {1, 1}, // mate on the last ply counts
		"3k4/8/4K3/8/8/8/8/R7 w - - 99 80":  {0, 0},
		"4k3/8/4K3/8/8/8/4P3/8 w - - 99 80": {1, -1}, // the pawn resets the clock
		"4k3/8/4K3/4P3/8/8/8/8 w - - 99 80": {0, 0},  // it is blocked
		"4k3/8/4K3/4P3/8/8/8/8 w - - 97 80": {1, -1},
	} {
		c := chess.Game.NewCursor()
		must.Do(c.Load(position))
		got := must.Get(table.Prove(t.Context(), c))
		if got.Outcome != want[0] || want[1] >= 0 && got.Plies != want[1] {
			t.Errorf("%s: got %+v, want %v", position, got, want)
		}
		checkPlay(t, table, c, got, 2)
	}

	// The game is short enough for minimax, and the clock ends about when it does.
	rng, changed := random.New(2), 0
	for _, text := range decidedSoon(chess.Game, table, 4, 150) {
		c := chess.Game.WithMaxPlies(3 + rng.IntN(2)).NewCursor()
		must.Do(c.Load(fmt.Sprint(text[:len(text)-len("0 1")], 96+rng.IntN(4), " 80")))
		changed += checkAgainstMinimax(t, table, c)
	}
	if changed < 10 {
		t.Errorf("the limits changed only %d results", changed)
	}
}

// checkAgainstMinimax returns 1 if the draw rules changed the result.
func checkAgainstMinimax(t *testing.T, table *Table, c games.Cursor) (changed int) {
	t.Helper()
	got, want := must.Get(table.Prove(t.Context(), c)), minimax(c)
	if preference(got) != preference(want) {
		t.Fatalf("%+v within %d plies: got %+v, want %+v", c.Transcript(), c.Game().MaxPlies(), got, want)
	}
	if _, plies, _ := table.Probe(c.Here().At(0)); plies != want.Plies {
		return 1
	}
	return 0
}

// checkRepetitions makes the position after a winner's best move one that has stood twice.
func checkRepetitions(t *testing.T, table *Table) {
	rng, changed := random.New(3), 0
	for _, text := range decidedSoon(chess.Game, table, 3, 100) {
		c := chess.Game.WithMaxPlies(8 + 3).NewCursor()
		must.Do(c.Load(text))
		best, _ := table.Solve(c)
		if best.Outcome != 1 {
			continue
		}
		c.Push(best.Best)
		after := c.Text()
		// From there, two moves each that undo themselves, and three plies of the same again.
		for range 200 {
			must.Do(c.Load(after))
			if line := circle(c, rng); c.PushLine(line) == nil && len(c.History()) == 7 && len(c.Moves()) > 0 {
				changed += checkAgainstMinimax(t, table, c)
				break
			}
		}
	}
	if changed < 3 {
		t.Errorf("repetition changed only %d results", changed)
	}
}

// circle plays two random moves, and returns five that would undo, repeat and half undo them.
func circle(c games.Cursor, rng *random.Stream) string {
	var there, back [2]string
	for i := 0; i < 2 && len(c.Moves()) > 0; i++ {
		m := c.Moves()[rng.IntN(len(c.Moves()))]
		there[i] = c.MoveText(m)
		back[i] = there[i][2:4] + there[i][:2]
		c.Push(m)
	}
	return fmt.Sprintln(back[0], back[1], there[0], there[1], back[0])
}

// checkLongerWins finds positions where the clock is too short for the shortest win, but not for another.
func checkLongerWins(t *testing.T, table *Table) {
	c, longer := chess.Game.NewCursor(), 0
	for i, text := range decidedSoon(chess.Game, table, 100, 300) {
		must.Do(c.Load(fmt.Sprint(text[:len(text)-len("0 1")], 95+i%5, " 80")))
		want := must.Get(table.Prove(t.Context(), c))
		if _, plies, _ := table.Probe(c.Here().At(0)); want.Plies > plies {
			longer++
			checkPlay(t, table, c, want, cmp.Or(longer%3, 5))
		}
	}
	if longer < 5 {
		t.Errorf("only %d wins were longer", longer)
	}
}

// checkInduction holds positions of long games against their children, which carries what minimax shows to any depth.
func checkInduction(t *testing.T, game *games.Game, table *Table, oneIn int) {
	rng := random.New(4)
	for _, text := range decidedSoon(game, table, never, oneIn) {
		c := game.WithMaxPlies(60 + rng.IntN(140)).NewCursor()
		must.Do(c.Load(text))
		thaw := c.FreezeRepetitions() // the table knows none
		for len(c.Moves()) > 0 {
			want, _ := table.Solve(c)
			outcome, plies, _ := table.judge(c.Here().At(0))
			if outcome != want.Outcome || plies != want.Plies {
				t.Fatalf("%+v: got %d in %d plies, want %+v", c.Transcript(), outcome, plies, want)
			}
			// The winner wastes time, as far as it can afford to.
			same := slices.DeleteFunc(table.options(c), func(s games.Solution) bool { return s.Outcome != outcome })
			if outcome < 0 {
				same = same[:1]
			}
			c.Push(same[rng.IntN(len(same))].Best)
		}
		thaw()
	}
}
