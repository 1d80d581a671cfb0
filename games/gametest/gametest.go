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
	Notes     []string `json:"notes"`    // what could not be checked, and then the Warnings
	Warnings  []string `json:"warnings"` // what breaks no promise, but will spoil learning
}

// Check plays count random games from a seed. Its error names the first promise that it sees broken,
// and the fewest moves that it can find to show that.
func Check(ctx context.Context, game *games.Game, count int, seed uint64) (Report, error) {
	if err := game.Err(); err != nil {
		return Report{}, err
	}
	k := &checker{game: game, c: game.NewCursor(), rng: random.New(seed)}
	k.Report = Report{Notes: []string{}, Warnings: []string{}} // empty lists in JSON, and not null
	err := guarded(func() error { return k.check(ctx, count) })
	if broken, isRule := errors.AsType[brokenRule](err); isRule {
		err = k.shorten(ctx, broken)
	}
	if ctx.Err() != nil {
		return k.Report, ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w; %s", game.Name(), err, k.where())
	}
	return k.Report, err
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

func (k *checker) check(ctx context.Context, count int) error {
	if len(k.c.Moves()) == 0 || k.c.Turn() != games.First {
		return errors.New("the Start must be an unfinished game with First to move")
	}
	for ; k.Games < count; k.Games++ {
		if err := k.playGame(ctx); err != nil {
			return err
		}
	}
	if count > 0 && k.endless == count {
		return fmt.Errorf("games must end, but all %d reached the limit of %d plies", count, k.game.MaxPlies())
	}
	if err := k.view.check(); err != nil {
		k.line = k.view.example
		return err
	}
	if err := k.checkSymmetries(ctx, count); err != nil {
		return err
	}
	k.warn(ctx)
	k.Notes = append(k.Notes, k.Warnings...)
	return nil
}

// A rule is a promise that can be checked in one position. It leaves the cursor there unless it is broken.
type rule func(games.Cursor) error

var plainRules = []rule{checkPosition, checkPlay, checkMoveText, checkPositionText, checkResult, checkLineText}

// brokenRule is what a rule found in the position in hand.
type brokenRule struct {
	error
	rule rule
}

func (k *checker) obeys(rules ...rule) error {
	for _, rule := range rules {
		if err := guarded(func() error { return rule(k.c) }); err != nil {
			return brokenRule{err, rule}
		}
	}
	return nil
}

func (k *checker) where() string {
	if len(k.line) == 0 {
		return "this is at the start position"
	}
	return "the moves that reach this are " + strings.Join(k.line, " ")
}

func (k *checker) reset() {
	k.c.Reset()
	k.line = nil
}

func (k *checker) push(m games.Move) {
	k.line = append(k.line, k.c.MoveText(m))
	k.c.Push(m)
}

func (k *checker) follow(line []games.Move) {
	k.reset()
	for _, m := range line {
		k.push(m)
	}
}

func (k *checker) randomMove() games.Move { return k.c.Moves()[k.rng.IntN(len(k.c.Moves()))] }

func (k *checker) playGame(ctx context.Context) error {
	for k.reset(); ctx.Err() == nil; k.Positions++ {
		if err := k.obeys(plainRules...); err != nil {
			return err
		}
		if len(k.c.Moves()) == 0 {
			return k.finishGame()
		}
		mover, before := k.c.Turn(), games.Occupants(k.c)
		k.push(k.randomMove())
		if mover != k.c.Turn() {
			k.view.add(mover, before, games.Occupants(k.c), k.line)
		}
	}
	return ctx.Err()
}

func (k *checker) finishGame() error {
	if winner := k.c.Result().Winner; winner != games.Nobody {
		k.Wins[winner]++
	} else {
		k.Draws++
		if len(k.line) >= k.game.MaxPlies() {
			k.endless++
		}
	}
	// Batches look ahead, so they come last: a flaw in the plain rules gets its own name first.
	moves := slices.Clone(k.c.History())
	k.reset()
	for _, m := range moves {
		if err := k.obeys(checkFastPaths); err != nil {
			return err
		}
		k.push(m)
	}
	return nil
}

// guarded turns a panic into an error.
func guarded(check func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the rules must not panic, but did: %v%s", cause, panicSite())
		}
	}()
	return check()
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
