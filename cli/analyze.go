//go:build !js

package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/search"
)

func (p *program) analyzeCommand() *urfave.Command {
	return &urfave.Command{
		Name: "analyze", ArgsUsage: "GAME AGENT [FILE]",
		Usage:  "show what an agent makes of each move in a position, or of each move of a recorded game",
		Flags:  append(positionFlags(), depthFlag(), numberFlag("game", 1, 1, math.MaxInt32, "take game number `N` of the FILE"), jsonFlag()),
		Action: p.withGame(p.analyze),
	}
}

func (p *program) analyze(c *urfave.Context, game *games.Game) error {
	agent, err := p.searchingAgent(c, game, c.Args().Get(1))
	if err != nil {
		return err
	}
	if c.Args().Len() > 2 {
		return p.review(c, game, agent)
	}
	if c.IsSet("game") {
		return wrongCall{errors.New("--game has no effect without a FILE")}
	}
	cursor, err := position(c, game)
	if err != nil {
		return err
	}
	progress := p.newMeter()
	agent.Watch = func(a search.Analysis) {
		progress.count(fmt.Sprintf("depth %d, %s nodes, best %s", a.Depth, grouped(a.Nodes), cursor.MoveText(a.Lines[0].Move)))
	}
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return err
	}
	found, err := analyzer.Analyze(c.Context, cursor)
	progress.close()
	if err != nil {
		return err
	}
	r := analysis{
		Turn: game.SideName(cursor.Turn()), Depth: found.Depth, Nodes: found.Nodes, Seconds: found.Elapsed.Seconds(),
		Static: agent.Value(analyzer.Static(cursor)), ByBook: found.ByBook, Moves: []moveValue{}, cursor: cursor,
	}
	for _, line := range found.Lines {
		texts := display.Line(cursor, line, games.Cursor.MoveText)
		value := agent.Value(line.Score)
		r.Moves = append(r.Moves, moveValue{
			Move: texts[0], Value: value, Certainty: line.Certainty.String(), Margin: line.Margin, Line: texts,
			shown: display.Worth(line, value, 4),
		})
	}
	if len(r.Moves) > 0 {
		r.Best = &r.Moves[0].Move
	}
	return p.print(c, r)
}

type analysis struct {
	Turn    string      `json:"turn"`
	Depth   int         `json:"depth"`
	Nodes   int         `json:"nodes"`
	Seconds float64     `json:"seconds"`
	Static  float64     `json:"static"`
	Best    *string     `json:"best"`
	ByBook  bool        `json:"by_book"`
	Moves   []moveValue `json:"moves"`
	cursor  games.Cursor
}

type moveValue struct {
	Move      string   `json:"move"`
	Value     float64  `json:"value"`
	Certainty string   `json:"certainty"`
	Margin    *int     `json:"margin"`
	Line      []string `json:"line"`
	shown     string
}

func (r analysis) describe(w io.Writer) {
	fmt.Fprintln(w, display.Diagram(r.cursor, nil))
	if r.Best == nil {
		fmt.Fprintln(w, "The game is over.", display.Verdict(r.cursor))
		return
	}
	fmt.Fprintf(w, "%s to move. Static value %+.4f.\n\nmove\tvalue at depth %d\tthen\n", r.Turn, r.Static, r.Depth)
	for _, m := range r.Moves {
		fmt.Fprintln(w, strings.TrimSpace(m.Move+"\t"+m.shown+"\t"+strings.Join(m.Line[1:], " ")))
	}
	if r.ByBook {
		fmt.Fprintf(w, "\nIt plays from its book here, such as %s.\n", *r.Best)
	}
	fmt.Fprintf(w, "\n%s\n", effort(r.Nodes, r.Seconds))
}
