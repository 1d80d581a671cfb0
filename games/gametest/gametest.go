// Package gametest checks that a game keeps the promises that the rest of Spar relies on.
package gametest

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Report says what [Check] saw.
type Report struct {
	Games     int      `json:"games"`
	Positions int      `json:"positions"`
	Wins      [2]int   `json:"wins"` // of First and of Second
	Draws     int      `json:"draws"`
	Notes     []string `json:"notes"` // what is odd, or could not be checked
}

// Check plays count random games from a seed. Its error names the first promise that it sees broken,
// and the moves that lead there.
func Check(ctx context.Context, game *games.Game, count int, seed uint64) (report Report, err error) {
	if err := game.Err(); err != nil {
		return report, err
	}
	k := &checker{game: game, c: game.NewCursor(), rng: random.New(seed), Report: Report{Notes: []string{}}}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the rules must not panic, but did: %v%s", cause, panicSite())
		}
		if report = k.Report; err != nil && ctx.Err() == nil {
			err = fmt.Errorf("%s: %w; %s", game.Name(), err, k.where())
		}
	}()
	if len(k.c.Moves()) == 0 || k.c.Turn() != games.First {
		return report, errors.New("the Start must be an unfinished game with First to move")
	}
	for ; k.Games < count; k.Games++ {
		if err := k.playGame(ctx); err != nil {
			return report, err
		}
	}
	if count > 0 && k.endless == count {
		return report, fmt.Errorf("games must end, but all %d reached the limit of %d plies", count, game.MaxPlies())
	}
	if err := k.view.check(); err != nil {
		k.line = k.view.example
		return report, err
	}
	if decided := k.Wins[0] + k.Wins[1]; decided >= 20 && min(k.Wins[0], k.Wins[1]) == 0 {
		k.Notes = append(k.Notes, fmt.Sprintf("one side won all %d decided games: is Result's Winner right?", decided))
	}
	return report, k.checkSymmetries(ctx, count)
}

type checker struct {
	Report
	game    *games.Game
	c       games.Cursor
	rng     *random.Stream
	line    []string // the moves to the position in hand
	endless int
	view    view
}

func (k *checker) where() string {
	if len(k.line) == 0 {
		return "this is at the start position"
	}
	return "the moves that reach this are " + strings.Join(k.line, " ")
}

func (k *checker) reset() { k.c.Reset(); k.line = nil }

func (k *checker) push(m games.Move) {
	k.line = append(k.line, k.c.MoveText(m))
	k.c.Push(m)
}

func (k *checker) playGame(ctx context.Context) error {
	for k.reset(); ; k.Positions++ {
		for _, check := range []func(games.Cursor) error{checkPosition, checkPlay, checkMoveText, checkPositionText} {
			if err := check(k.c); err != nil {
				return err
			}
		}
		moves := k.c.Moves()
		if len(moves) == 0 {
			return k.finishGame()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		mover, before := k.c.Turn(), games.Occupants(k.c)
		k.push(moves[k.rng.IntN(len(moves))])
		if mover != k.c.Turn() {
			k.view.add(mover, before, games.Occupants(k.c), k.line)
		}
	}
}

func (k *checker) finishGame() error {
	result := k.c.Result()
	if result.Winner > games.Nobody {
		return fmt.Errorf("results must be consistent, but the Winner is %d, not First, Second or Nobody", result.Winner)
	}
	if result.Winner == games.Nobody {
		k.Draws++
	} else if _, margin := result.For(result.Winner); margin < 0 {
		return fmt.Errorf("results must be consistent, but %s wins with a Margin of %d, which is First's lead", k.game.SideName(result.Winner), result.Margin)
	} else {
		k.Wins[result.Winner]++
	}
	if len(k.line) >= k.game.MaxPlies() && result.Winner == games.Nobody {
		k.endless++
	}
	if err := checkLineText(k.c, k.line); err != nil {
		return err
	}
	// Batches look ahead, so they come last: a flaw in the plain rules gets its own name first.
	moves := slices.Clone(k.c.History())
	k.reset()
	for _, m := range moves {
		if err := checkBatches(k.c, k.rng); err != nil {
			return fmt.Errorf("its Over and Vector must agree with Moves and Play, but %w", err)
		}
		k.push(m)
	}
	return nil
}

// panicSite returns the file and line at which the panic in hand began.
func panicSite() string {
	_, frames, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	lines := strings.Split(frames, "\n")
	for i := 2; i+1 < len(lines); i += 2 {
		if !strings.HasPrefix(lines[i], "runtime.") {
			site, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " +0x")
			return ", at " + site
		}
	}
	return ""
}
