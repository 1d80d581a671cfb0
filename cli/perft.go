//go:build !js

package cli

import (
	"fmt"
	"io"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

func (p *program) perftCommand() *urfave.Command {
	return &urfave.Command{
		Name: "perft", ArgsUsage: "GAME DEPTH",
		Usage:  "count the positions that lie DEPTH plies ahead, to check a game's rules",
		Flags:  append(positionFlags(), jsonFlag()),
		Action: p.withGame(p.perft),
	}
}

func (p *program) perft(c *urfave.Context, game *games.Game) error {
	depth := number[int]{greatest: search.MaxDepth}
	if err := depth.Set(c.Args().Get(1)); err != nil {
		return wrongCall{fmt.Errorf("depth %.40q: %w", c.Args().Get(1), err)}
	}
	cursor, err := position(c, game)
	if err != nil {
		return err
	}
	began := time.Now()
	nodes, err := cursor.Perft(c.Context, depth.value)
	if err != nil {
		return err
	}
	return p.print(c, perftResult{depth.value, nodes, time.Since(began).Seconds()})
}

type perftResult struct {
	Depth   int     `json:"depth"`
	Nodes   uint64  `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

func (r perftResult) describe(w io.Writer) {
	fmt.Fprintf(w, "%d positions at depth %d, in %.2f s\n", r.Nodes, r.Depth, r.Seconds)
}
