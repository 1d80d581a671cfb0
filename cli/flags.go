//go:build !js

package cli

import (
	"fmt"
	"math"
	"strconv"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

// number is a flag whose value must lie in a range.
type number[T int | float64] struct {
	value, least, greatest T
}

func (n *number[T]) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if whole, wholeErr := strconv.Atoi(text); wholeErr == nil {
		n.value = T(whole)
	} else {
		n.value = T(x)
	}
	if err != nil || float64(n.value) != x || n.value < n.least || n.value > n.greatest {
		kind := "a number"
		if T(1)/2 == 0 {
			kind = "a whole number"
		}
		return fmt.Errorf("it must be %s from %v to %v", kind, n.least, n.greatest)
	}
	return nil
}

// String gives the default for the help text. One outside the range stands for none.
func (n *number[T]) String() string {
	if n.value < n.least {
		return ""
	}
	return fmt.Sprint(n.value)
}

func numberFlag[T int | float64](name string, value, least, greatest T, usage string) urfave.Flag {
	return &urfave.GenericFlag{Name: name, Usage: usage, Value: &number[T]{value, least, greatest}}
}

func get[T int | float64](c *urfave.Context, name string) (value T) {
	if n, ok := c.Generic(name).(*number[T]); ok {
		return n.value
	}
	return 0
}

func textFlag(name, value, usage string) urfave.Flag {
	return &urfave.StringFlag{Name: name, Value: value, Usage: usage}
}

func listFlag(name, usage string) urfave.Flag {
	return &urfave.StringSliceFlag{Name: name, Usage: usage + " (repeats)", KeepSpace: true}
}

func switchFlag(name, usage string) urfave.Flag {
	return &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() urfave.Flag { return switchFlag("json", "print the result as one JSON object") }

func workersFlag() urfave.Flag {
	return numberFlag("workers", 0, 0, 4096, "play `N` games at once; 0 is one on each core")
}

func seedFlag() urfave.Flag {
	return numberFlag("seed", 1, 0, int(^uint(0)>>1), "the `N` from which every random choice derives")
}

func depthFlag() urfave.Flag {
	return numberFlag("depth", 0, 1, search.MaxDepth, "search `N` plies, instead of the agent's own depth")
}

func positionFlags() []urfave.Flag {
	return []urfave.Flag{
		textFlag("position", "", "begin at this `POSITION`, written as the game's players write it"),
		textFlag("moves", "", "first play these `MOVES`"),
	}
}

// position returns a cursor at the position that positionFlags describe.
func position(c *urfave.Context, game *games.Game) (games.Cursor, error) {
	cursor := game.NewCursor()
	if c.IsSet("position") {
		if err := cursor.Load(c.String("position")); err != nil {
			return nil, wrongCall{err}
		}
	}
	if err := records.PushMoves(cursor, c.String("moves")); err != nil {
		return nil, wrongCall{fmt.Errorf("--moves: %w", err)}
	}
	return cursor, nil
}

// timeLimit returns the --time, or without one the longest that there is.
func timeLimit(c *urfave.Context) (time.Duration, error) {
	if !c.IsSet("time") {
		return math.MaxInt64, nil
	}
	seconds, err := settings.ParseSeconds(c.String("time"))
	limit := time.Duration(math.Round(seconds * float64(time.Second)))
	if err != nil || limit <= 0 {
		return 0, wrongCall{fmt.Errorf("--time must be a time such as 30s or 10m, not %.40q", c.String("time"))}
	}
	return limit, nil
}
