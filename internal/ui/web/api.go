package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

type request struct {
	Game  string   `json:"game"`
	Moves []string `json:"moves"`

	Agent  string `json:"agent"`
	Depth  int    `json:"depth"`
	Choose bool   `json:"choose"` // whether the agent is to move

	Players [2]string `json:"players"`
}

func (s *server) replay(asked request) (games.Cursor, error) {
	game, err := s.game(asked.Game)
	if err != nil {
		return nil, err
	}
	c := game.NewCursor()
	for _, text := range asked.Moves {
		m, err := c.ParseMove(text)
		if err != nil {
			return nil, err
		}
		c.Push(m)
	}
	return c, nil
}

type positionView struct {
	Turn     games.Side    `json:"turn"`
	Ending   string        `json:"ending"` // "" until the game is over
	Board    []*occupant   `json:"board"`
	Moves    []moveView    `json:"moves"`
	Last     *moveView     `json:"last"`
	Features []featureView `json:"features"` // of a game with no board
}

type occupant struct {
	Side games.Side `json:"side"`
	Kind int        `json:"kind"`
}

type moveView struct {
	Text  string `json:"text"`
	Cells []int  `json:"cells"`
	// Becomes is the name of the piece that it leaves on its last cell.
	Becomes string `json:"becomes"`
}

type featureView struct {
	Name  string  `json:"name"`
	Value float32 `json:"value"`
}

func viewMove(c games.Cursor, m games.Move) moveView {
	view := moveView{Text: c.MoveText(m), Cells: append([]int{}, c.MoveCells(m)...)}
	c.Push(m)
	defer c.Pop()
	if n := len(view.Cells); n > 0 {
		view.Becomes = c.Game().Pieces()[games.Occupants(c)[view.Cells[n-1]].Kind].Name
	}
	return view
}

func (*server) position(_ *http.Request, _ request, c games.Cursor) (positionView, error) {
	view := positionView{Turn: c.Turn(), Moves: []moveView{}}
	for _, at := range games.Occupants(c) {
		var piece *occupant
		if at.Owner != games.Nobody {
			piece = &occupant{Side: at.Owner, Kind: at.Kind}
		}
		view.Board = append(view.Board, piece)
	}
	for f, feature := range c.Game().Features() {
		if len(view.Board) == 0 {
			view.Features = append(view.Features, featureView{feature.Name, c.Here().At(0).Feature(f)})
		}
	}
	for _, m := range c.Moves() {
		view.Moves = append(view.Moves, viewMove(c, m))
	}
	if len(c.Moves()) == 0 {
		view.Ending = display.Verdict(c)
	}
	if history := c.History(); len(history) > 0 {
		last := history[len(history)-1]
		c.Pop()
		view.Last = new(viewMove(c, last))
	}
	return view, nil
}

type analysisView struct {
	Move   string      `json:"move"`
	Depth  int         `json:"depth"`
	ByBook bool        `json:"by_book"`
	Values []valueView `json:"values"` // the best first
}

type valueView struct {
	Move    string  `json:"move"`
	Value   float64 `json:"value"`
	Outcome int     `json:"outcome"`
	Plies   int     `json:"plies"`

	Certainty string   `json:"certainty"`
	Margin    *int     `json:"margin"`
	Line      []string `json:"line"`
}

func (s *server) think(r *http.Request, asked request, c games.Cursor) (t analysisView, err error) {
	offered := s.Agents(c.Game())
	i := slices.IndexFunc(offered, func(a *agents.Agent) bool { return a.Name == asked.Agent })
	switch {
	case i < 0:
		return t, fmt.Errorf("there is no agent %.80q here", asked.Agent)
	case asked.Depth < 0 || asked.Depth > search.MaxDepth:
		return t, fmt.Errorf("the depth must be from 1 to %d", search.MaxDepth)
	case len(c.Moves()) == 0:
		return t, errors.New("the game is over")
	}
	select {
	case s.searching <- struct{}{}:
		defer func() { <-s.searching }()
	case <-time.After(s.Patience):
		return t, errBusy
	case <-r.Context().Done():
		return t, r.Context().Err()
	}
	agent := *offered[i]
	if asked.Depth > 0 && agent.Searches() {
		agent.Depth = asked.Depth
	}
	if agent.Searches() { // it searches twice: for the values, and for its move
		agent.Search = agent.Kind() // this limit is a guard, and no clock
		agent.Time = min(cmp.Or(agent.Time, s.Patience), s.Patience/2)
	}
	ctx, cancel := context.WithTimeoutCause(r.Context(), s.Patience, search.ErrStop)
	defer cancel()
	found, err := analyze(ctx, &agent, c)
	if err != nil || !asked.Choose {
		return found, err
	}
	m, err := agent.Choose(ctx, c, rand.Uint64())
	if err != nil {
		return found, err
	}
	found.Move = c.MoveText(m)
	return found, nil
}

// analyze returns an agent's value of each move, or none if it has no analyzer.
func analyze(ctx context.Context, agent *agents.Agent, c games.Cursor) (analysisView, error) {
	view := analysisView{Values: []valueView{}}
	if !agent.Analyzes() {
		return view, nil
	}
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return view, err
	}
	analysis, err := analyzer.Analyze(ctx, c)
	if err != nil {
		return view, err
	}
	view.Depth, view.ByBook = analysis.Depth, analysis.ByBook
	for _, line := range analysis.Lines {
		value := valueView{
			Move: c.MoveText(line.Move), Value: agent.Value(line.Score), Certainty: line.Certainty.String(), Margin: line.Margin,
			Line: display.Line(c, line, games.Cursor.MoveText),
		}
		value.Outcome, value.Plies, _ = line.Score.Outcome()
		view.Values = append(view.Values, value)
	}
	return view, nil
}

type download struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (*server) record(_ *http.Request, asked request, c games.Cursor) (download, error) {
	record := records.Record{Transcript: c.Transcript(), Players: asked.Players, Event: "Spar"}
	format := records.Usual(c.Game())
	if len(c.Moves()) == 0 {
		record.Result = new(c.Result())
	}
	text, err := format.Text(c.Game(), record)
	return download{asked.Game + format.Extension(), string(text)}, err
}
