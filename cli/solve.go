//go:build !js

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/search"
)

func (p *program) solveCommand() *urfave.Command {
	return &urfave.Command{
		Name: "solve", ArgsUsage: "GAME",
		Usage:  "find the result of perfect play from a position",
		Flags:  append(positionFlags(), textFlag("time", "", "give up after `TIME`, such as 30s"), jsonFlag()),
		Action: p.withGame(p.solve),
	}
}

func (p *program) solve(c *urfave.Context, game *games.Game) error {
	cursor, err := position(c, game)
	if err != nil {
		return err
	}
	limit, err := timeLimit(c)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Context, limit)
	defer cancel()
	began := time.Now()
	s, method, err := p.solution(ctx, cursor)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%v were not enough", limit)
	}
	if err != nil {
		return fmt.Errorf("the position is not solved: %w", err)
	}
	r := solveResult{
		Turn: game.SideName(cursor.Turn()), Result: [...]string{"loss", "draw", "win"}[s.Outcome+1], Margin: s.Margin,
		Method: method, Nodes: s.Nodes, Seconds: time.Since(began).Seconds(),
	}
	if len(cursor.Moves()) > 0 {
		r.Best = new(cursor.MoveText(s.Best))
	}
	if s.Plies > 0 {
		r.Plies = &s.Plies
	}
	return p.print(c, r)
}

const byTable = "table"

func (p *program) solution(ctx context.Context, c games.Cursor) (s games.Solution, method string, err error) {
	if len(c.Moves()) > 0 && c.Here().At(0).InEnding() {
		table, err := p.table(ctx, c.Game())
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("the time ran out while the endgame table was being made: let that finish once, without --time")
		}
		if err != nil {
			return s, "", err
		}
		s, err = table.Prove(ctx, c)
		return s, byTable, err
	}
	progress := p.newMeter()
	defer progress.close()
	s, err = search.Solve(ctx, c, func(nodes int) { progress.count(grouped(nodes) + " nodes") })
	return s, "search", err
}

type solveResult struct {
	Turn    string  `json:"turn"`
	Result  string  `json:"result"`
	Best    *string `json:"best"`
	Margin  *int    `json:"margin"`
	Plies   *int    `json:"plies"`
	Method  string  `json:"method"`
	Nodes   int     `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

func (r solveResult) describe(w io.Writer) {
	fmt.Fprintf(w, "With perfect play it is a %s for %s", r.Result, r.Turn)
	if r.Margin != nil {
		fmt.Fprintf(w, ", by %+d", *r.Margin)
	}
	if r.Plies != nil {
		fmt.Fprintf(w, ", at ply %d", *r.Plies)
	}
	if r.Best == nil {
		fmt.Fprintln(w, ". The game is over.")
		return
	}
	fmt.Fprintf(w, ". The best move is %s.\n", *r.Best)
	if r.Method == byTable {
		fmt.Fprintln(w, "This is from the endgame table.")
	} else {
		fmt.Fprintln(w, effort(r.Nodes, r.Seconds))
	}
}

func effort(nodes int, seconds float64) string {
	return fmt.Sprintf("%s nodes in %.2f s, %s a second.", grouped(nodes), seconds, grouped(int(float64(nodes)/max(seconds, 1e-6))))
}
