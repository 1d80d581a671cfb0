package arena_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func ExampleArena_Play() {
	wpc := &agents.Agent{Name: "wpc", Evaluator: opponents.WPC(othello.Game)}
	rng := &agents.Agent{Name: "random", Player: opponents.Random}
	match := arena.Match{A: wpc, B: rng, Openings: arena.RandomOpenings(8), Seed: 1, Games: 200}
	outcomes, err := arena.New(othello.Game, 0).Play(context.Background(), match)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcomes[0].Score().Low > 0.7)
	// Output: true
}

var (
	wpc = &agents.Agent{Name: "wpc", Evaluator: opponents.WPC(othello.Game), Options: search.Options{Depth: 1, SecondBest: 0.1}}
	rng = &agents.Agent{Name: "random", Player: opponents.Random}
)

func TestGamesDoNotDependOnWorkersOrOnHowAMatchIsCut(t *testing.T) {
	whole := arena.Match{A: wpc, B: rng, Openings: arena.RandomOpenings(4), Seed: 7, Games: 101}
	head, tail := whole, whole
	head.Games, tail.From, tail.Games = 33, 33, 68
	want := must.Get(arena.New(othello.Game, 1).Play(t.Context(), whole))[0]
	if got := slices.Concat(must.Get(arena.New(othello.Game, 5).Play(t.Context(), head, tail))...); !slices.Equal(got, want) {
		t.Error("the outcomes differ")
	}
	if want.Distinct() != 101 || len(want.As(games.First)) != 51 {
		t.Errorf("%d games are distinct, and A began %d", want.Distinct(), len(want.As(games.First)))
	}
}

// openingsOf returns the first plies of each game of a match.
func openingsOf(t *testing.T, o arena.Openings, plies, count int) (positions []string) {
	c := othello.Game.NewCursor()
	for n := range count {
		must.Get(arena.Match{A: rng, B: rng, Openings: o}.Play(t.Context(), c, n))
		for len(c.History()) > plies {
			c.Pop()
		}
		positions = append(positions, c.Text())
	}
	return positions
}

func TestEachOpeningOfAListIsPlayedTwiceBeforeAnyComesAgain(t *testing.T) {
	list := must.Get(arena.LoadOpenings(t.Context(), othello.Game, listFile(t, "\ufefff5d6\r\n# two more\r\n\r\nF5 F6\r\n1. f5 f4 # parallel")))
	positions := openingsOf(t, list, 2, 6)
	if pairs := slices.Compact(slices.Clone(positions)); len(pairs) != 3 || pairs[0] == pairs[2] || positions[2] != positions[3] {
		t.Errorf("the games began at %q", positions)
	}
}

func TestHeldOutOpeningsAreNeverTrainedOn(t *testing.T) {
	trained := openingsOf(t, arena.RandomOpenings(4).ForTraining(), 4, 3000)
	for _, position := range openingsOf(t, arena.RandomOpenings(4).HeldOut(), 4, 400) {
		if slices.Contains(trained, position) {
			t.Fatalf("%s is in both", position)
		}
	}
}

func TestBadOpeningsAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"f5\n\nf5a1":                         `line 3: ply 2: "a1" is not a legal move`,
		"XO X":                               "as a position",
		"# nothing":                          "no openings",
		"X" + strings.Repeat("-", 63) + " O": "already over",
	} {
		_, err := arena.LoadOpenings(t.Context(), othello.Game, listFile(t, text))
		must.Fail(t, err, want)
	}
}

func TestAllXOTOpeningsAreRead(t *testing.T) {
	list := must.Get(arena.LoadOpenings(t.Context(), othello.Game, must.Data(t, "othello/openings/xot-large.txt")))
	outcomes := must.Get(arena.New(othello.Game, 0).Play(t.Context(), arena.Match{A: rng, B: rng, Openings: list, Games: 22_000}))[0]
	if last := slices.MaxFunc(outcomes, func(a, b arena.Outcome) int { return int(a.Opening - b.Opening) }); last.Opening != 10_783 {
		t.Errorf("the last opening is number %d", last.Opening)
	}
}

type cheat struct{}

func (cheat) Move(context.Context, games.Cursor) (games.Move, error) { return 0, nil }

func TestAnIllegalMoveOrACancelEndsTheMatch(t *testing.T) {
	venue := arena.New(othello.Game, 2)
	_, err := venue.Play(t.Context(), arena.Match{A: wpc, B: &agents.Agent{Name: "cheat", Player: func(uint64) search.Player { return cheat{} }}, Games: 4})
	must.Fail(t, err, "cheat chose an illegal move")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := venue.Play(ctx, arena.Match{A: wpc, B: wpc, Games: 1000}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled match gave %v", err)
	}
}

func listFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "openings")
	must.Do(os.WriteFile(path, []byte(text), 0o666))
	return path
}
