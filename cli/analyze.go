package cli

import (
	"cmp"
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
		Name: "analyze", ArgsUsage: "GAME AGENT",
		Usage:  "show what an agent makes of each move in a position",
		Flags:  append(positionFlags(), depthFlag(), jsonFlag()),
		Action: p.analyze,
	}
}

func (p *program) analyze(c *urfave.Context) error {
	game, err := p.game(c.Args().First())
	if err != nil {
		return err
	}
	agent, err := p.searchingAgent(c, game, c.Args().Get(1))
	if err != nil {
		return err
	}
	cursor, err := position(c, game)
	if err != nil {
		return err
	}
	searcher, progress := search.New(agent.Evaluator, agent.Options, 0), p.newMeter()
	searcher.Watch = func(a search.Analysis) {
		progress.count(fmt.Sprintf("depth %d, %s nodes, best %s", a.Depth, grouped(a.Nodes), cursor.MoveText(a.Lines[0].Move)))
	}
	found, err := searcher.Analyze(c.Context, cursor)
	if progress.close(); err != nil {
		return err
	}
	r := analysis{
		Turn: game.SideName(cursor.Turn()), Depth: found.Depth, Nodes: found.Nodes, Seconds: found.Elapsed.Seconds(),
		Static: searcher.Static(cursor).Value(agent.Evaluator), Moves: []moveValue{}, cursor: cursor,
	}
	for _, line := range found.Lines {
		texts := display.Line(cursor, line, games.Cursor.MoveText)
		r.Moves = append(r.Moves, moveValue{texts[0], line.Score.Value(agent.Evaluator), texts, worth(line.Score, agent.Evaluator)})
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
	Moves   []moveValue `json:"moves"`
	cursor  games.Cursor
}

type moveValue struct {
	Move  string   `json:"move"`
	Value float64  `json:"value"`
	Line  []string `json:"line"`
	shown string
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
	fmt.Fprintf(w, "\n%s\n", effort(r.Nodes, r.Seconds))
}

// worth writes a score for people.
func worth(score search.Score, e search.Evaluator) string {
	if outcome, plies, _ := score.Outcome(); outcome != 0 {
		return fmt.Sprintf("%s at ply %d", [...]string{"loses", "", "wins"}[outcome+1], plies)
	}
	if value := score.Value(e); math.Abs(value) > 1e8 {
		return fmt.Sprintf("%s %.0f plies past the search, by the table", [...]string{"loses", "", "wins"}[cmp.Compare(value, 0)+1], 1e9-math.Abs(value))
	}
	return fmt.Sprintf("%+.4f", score.Value(e))
}
