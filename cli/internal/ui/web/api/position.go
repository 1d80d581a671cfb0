package api

import (
	"context"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
)

type positionView struct {
	Turn     games.Side    `json:"turn"`
	Result   *resultView   `json:"result"` // nil until the game is over
	Moves    []moveView    `json:"moves"`
	Played   []playedView  `json:"played"`
	Prompts  []string      `json:"prompts"` // for each part of a move
	Board    []*occupant   `json:"board"`
	Counts   []int         `json:"counts"`   // on each cell, in a game of counts
	Features []featureView `json:"features"` // of a game with no board
}

type resultView struct {
	Winner *games.Side `json:"winner"` // nil in a draw
	Margin int         `json:"margin"` // the first side's lead
	Text   string      `json:"text"`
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

type playedView struct {
	Text  string     `json:"text"`
	Cells []int      `json:"cells"`
	Side  games.Side `json:"side"`
}

type featureView struct {
	Name  string  `json:"name"`
	Value float32 `json:"value"`
}

func (s *Service) position(_ context.Context, asked line) (positionView, error) {
	c, err := s.replay(asked)
	if err != nil {
		return positionView{}, err
	}
	view := positionView{
		Turn: c.Turn(), Result: viewResult(c), Board: viewBoard(c), Counts: c.Counts(), Features: viewFeatures(c),
		Moves: []moveView{}, Played: []playedView{}, Prompts: []string{},
	}
	for _, m := range c.Moves() {
		move := viewMove(c, m)
		view.Moves = append(view.Moves, move)
		for len(view.Prompts) < max(len(move.Cells), 1) {
			view.Prompts = append(view.Prompts, c.Prompt(len(view.Prompts)))
		}
	}
	display.Retell(c, 0, func(m games.Move) {
		view.Played = append(view.Played, playedView{Text: c.MoveText(m), Cells: cellsOf(c, m), Side: c.Turn()})
	})
	return view, nil
}

func viewResult(c games.Cursor) *resultView {
	if len(c.Moves()) > 0 {
		return nil
	}
	result := c.Result()
	view := &resultView{Margin: result.Margin, Text: display.Verdict(c)}
	if result.Winner != games.Nobody {
		view.Winner = &result.Winner
	}
	return view
}

func viewBoard(c games.Cursor) []*occupant {
	board := make([]*occupant, len(c.Game().Board().Cells))
	for cell, at := range games.Occupants(c) {
		if !at.IsEmpty() {
			board[cell] = &occupant{Side: at.Owner, Kind: at.Kind, Neutral: at.Neutral}
		}
	}
	return board
}

func viewFeatures(c games.Cursor) []featureView {
	views := []featureView{}
	if len(c.Game().Layout().Cells) > 0 {
		return views
	}
	for f, feature := range c.Game().Features() {
		views = append(views, featureView{feature.Name, c.Here().At(0).Feature(f)})
	}
	return views
}

// cellsOf is never nil, which JSON would write as null.
func cellsOf(c games.Cursor, m games.Move) []int { return append([]int{}, c.MoveCells(m)...) }

func viewMove(c games.Cursor, m games.Move) moveView {
	view := moveView{Text: c.MoveText(m), Cells: cellsOf(c, m)}
	if n := len(view.Cells); n > 0 && len(c.Game().Pieces()) > 1 {
		c.Push(m)
		defer c.Pop()
		view.Becomes = c.Game().PieceOf(games.Occupants(c)[view.Cells[n-1]]).Name
	}
	return view
}
