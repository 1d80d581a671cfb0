package cli

import (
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
		Static: agent.Value(analyzer.Static(cursor)), Moves: []moveValue{}, cursor: cursor,
	}
	for _, line := range found.Lines {
		texts := display.Line(cursor, line, games.Cursor.MoveText)
		value := agent.Value(line.Score)
		r.Moves = append(r.Moves, moveValue{Move: texts[0], Value: value, Line: texts, shown: worth(line.Score, value)})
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

// worth writes a score and its value for people.
func worth(score search.Score, value float64) string {
	const (
		won     = 1e9 // the value of a win, less its plies
		decided = 1e8 // no evaluation is as large, so a value beyond it comes from an endgame table
	)
	verb := "wins"
	if value < 0 {
		verb = "loses"
	}
	if outcome, plies, _ := score.Outcome(); outcome != 0 {
		return fmt.Sprintf("%s at ply %d", verb, plies)
	}
	if math.Abs(value) > decided {
		return fmt.Sprintf("%s %.0f plies past the search, by the table", verb, won-math.Abs(value))
	}
	return fmt.Sprintf("%+.4f", value)
}
