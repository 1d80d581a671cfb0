package cli

import (
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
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
	agent, err := p.agents.Load(game, c.Args().Get(1), search.Options{Depth: get[int](c, "depth")})
	if err != nil {
		return refused(err)
	}
	if agent.Evaluator == nil {
		return wrongCall{fmt.Errorf("%s puts no value on positions: analyze wpc or a learned agent", agent.Name)}
	}
	cursor, err := position(c, game)
	if err != nil {
		return err
	}
	searcher := search.New(agent.Evaluator, agent.Options, 0)
	lines, err := searcher.Analyze(c.Context, cursor)
	if err != nil {
		return err
	}
	r := analysis{
		Turn: game.SideName(cursor.Turn()), Depth: agent.Depth,
		Static: searcher.Static(cursor).Value(agent.Evaluator), Moves: []moveValue{}, cursor: cursor,
	}
	for _, line := range lines {
		r.Moves = append(r.Moves, moveValue{cursor.MoveText(line.Move), line.Score.Value(agent.Evaluator), line.Score})
	}
	if len(lines) > 0 {
		r.Best = &r.Moves[0].Move
	}
	return p.print(c, r)
}

type analysis struct {
	Turn   string      `json:"turn"`
	Depth  int         `json:"depth"`
	Static float64     `json:"static"`
	Best   *string     `json:"best"`
	Moves  []moveValue `json:"moves"`
	cursor games.Cursor
}

type moveValue struct {
	Move  string  `json:"move"`
	Value float64 `json:"value"`
	score search.Score
}

func (r analysis) describe(w io.Writer) {
	fmt.Fprintln(w, games.Diagram(r.cursor))
	if r.Best == nil {
		fmt.Fprintln(w, "The game is over:", ending(r.cursor))
		return
	}
	fmt.Fprintf(w, "%s to move. Static value %+.4f.\n\nmove\tvalue at depth %d\n", r.Turn, r.Static, r.Depth)
	for _, m := range r.Moves {
		value := fmt.Sprintf("%+.4f", m.Value)
		if outcome, plies, _ := m.score.Outcome(); outcome != 0 {
			value = fmt.Sprintf("%s at ply %d", map[int]string{1: "wins", -1: "loses"}[outcome], plies)
		}
		fmt.Fprintf(w, "%s\t%s\n", m.Move, value)
	}
}

// ending says how a finished game ended.
func ending(c games.Cursor) string {
	result := c.Result()
	if result.Winner == games.Nobody {
		return "it is a draw."
	}
	text := c.Game().SideName(result.Winner) + " wins"
	if _, margin := result.For(result.Winner); margin > 0 {
		text += fmt.Sprint(" by ", margin)
	}
	return text + "."
}
