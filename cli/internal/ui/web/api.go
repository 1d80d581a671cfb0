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
	"github.com/spar/spar/search"
)

type request struct {
	Game  string   `json:"game"`
	Start string   `json:"start"` // the first position, unless it is the usual one
	Moves []string `json:"moves"`

	Agent  string `json:"agent"`
	Depth  int    `json:"depth"`
	Choose bool   `json:"choose"` // whether the agent is to move

	Players [2]string `json:"players"`

	Cells []int  `json:"cells"` // that were clicked
	Name  string `json:"name"`  // of a file of records
	Text  string `json:"text"`  // of that file
}

// illegalAt is an error in a request's game, of which some plies are legal.
type illegalAt struct {
	error
	plies int
}

func (s *server) replay(asked request) (games.Cursor, error) {
	game, err := s.game(asked.Game)
	if err != nil {
		return nil, err
	}
	c, err := replay(game, asked)
	if err != nil && len(c.Moves()) == 0 { // a record may go on past a draw that nobody claimed
		if free, err := replay(game.WithoutDraws(), asked); err == nil {
			return free, nil
		}
	}
	return c, err
}

func replay(game *games.Game, asked request) (games.Cursor, error) {
	c := game.NewCursor()
	if err := c.Replay(games.Transcript{Start: asked.Start}); err != nil {
		return c, illegalAt{err, -1}
	}
	for ply, text := range asked.Moves {
		m, err := c.ParseMove(text)
		if err != nil {
			return c, illegalAt{err, ply}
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
	Counts   []int         `json:"counts"`   // on each cell, in a game of counts
	Features []featureView `json:"features"` // of a game with no board
}

type occupant struct {
	Side    games.Side `json:"side"`
	Kind    int        `json:"kind"`
	Neutral bool       `json:"neutral"`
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
	if n := len(view.Cells); n > 0 && len(c.Game().Pieces()) > 1 {
		view.Becomes = c.Game().PieceOf(games.Occupants(c)[view.Cells[n-1]]).Name
	}
	return view
}

func (*server) position(_ *http.Request, _ request, c games.Cursor) (positionView, error) {
	view := positionView{Turn: c.Turn(), Moves: []moveView{}, Board: []*occupant{}, Counts: c.Counts()}
	for _, at := range games.Occupants(c) {
		var piece *occupant
		if !at.IsEmpty() {
			piece = &occupant{Side: at.Owner, Kind: at.Kind, Neutral: at.Neutral}
		}
		view.Board = append(view.Board, piece)
	}
	for f, feature := range c.Game().Features() {
		if len(c.Game().Layout().Cells) == 0 {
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

// agent returns a copy of the one that a request names, at its depth.
func (s *server) agent(asked request) (agents.Agent, error) {
	offered := s.Agents(games.Find(s.Games, asked.Game))
	i := slices.IndexFunc(offered, func(a *agents.Agent) bool { return a.Name == asked.Agent })
	switch {
	case i < 0:
		return agents.Agent{}, fmt.Errorf("there is no agent %.80q here", asked.Agent)
	case asked.Depth < 0 || asked.Depth > search.MaxDepth:
		return agents.Agent{}, fmt.Errorf("the depth must be from 1 to %d", search.MaxDepth)
	}
	agent := *offered[i]
	if asked.Depth > 0 && agent.Searches() {
		agent.Depth = asked.Depth
	}
	if agent.Searches() { // it may search twice: for the values, and for its move
		agent.Options = agent.Settled()
		agent.Search = agent.Kind() // this limit is a guard, and no clock
		agent.Time = min(cmp.Or(agent.Time, s.Patience), s.Patience/2)
	}
	return agent, nil
}

// turnToSearch waits for a free core, and returns the context for a search on it.
func (s *server) turnToSearch(r *http.Request) (ctx context.Context, done func(), err error) {
	select {
	case s.searching <- struct{}{}:
	case <-time.After(s.Patience):
		return nil, nil, errBusy
	case <-r.Context().Done():
		return nil, nil, r.Context().Err()
	}
	ctx, cancel := context.WithTimeoutCause(r.Context(), s.Patience, search.ErrStop)
	return ctx, func() {
		cancel()
		<-s.searching
	}, nil
}

func (s *server) think(r *http.Request, asked request, c games.Cursor) (t analysisView, err error) {
	const wide = 200 // moves, past which to value each one deeply would keep a person waiting
	agent, err := s.agent(asked)
	if err != nil {
		return t, err
	}
	if len(c.Moves()) == 0 {
		return t, errors.New("the game is over")
	}
	ctx, done, err := s.turnToSearch(r)
	if err != nil {
		return t, err
	}
	defer done()
	judge := agent
	if len(c.Moves()) > wide && asked.Depth == 0 {
		judge.Depth = 1
	}
	found, err := analyze(ctx, &judge, c)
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
