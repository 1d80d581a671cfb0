package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

type clicks struct {
	line
	Cells []int `json:"cells"`
}

type explanation struct {
	Reason string `json:"reason"`
}

// explain says why no legal move begins with the cells that were clicked.
func (s *Service) explain(_ context.Context, asked clicks) (explanation, error) {
	c, err := s.replayUnfinished(asked.line)
	if err != nil {
		return explanation{}, err
	}
	board := c.Game().Layout().Cells
	if len(asked.Cells) == 0 || slices.Min(asked.Cells) < 0 || slices.Max(asked.Cells) >= len(board) {
		return explanation{}, fmt.Errorf("cells must list some of the board's %d, counted from 0", len(board))
	}
	var names []string
	for _, cell := range asked.Cells {
		names = append(names, board[cell].Name)
	}
	clicked := strings.Join(names, "-")
	isLegal := func(m games.Move) bool {
		cells := c.MoveCells(m)
		shared := min(len(cells), len(asked.Cells))
		return shared > 0 && slices.Equal(cells[:shared], asked.Cells[:shared])
	}
	if i := slices.IndexFunc(c.Moves(), isLegal); i >= 0 {
		return explanation{}, fmt.Errorf("%s begins as the legal move %s does", clicked, c.MoveText(c.Moves()[i]))
	}
	return explanation{fmt.Sprintf("%s cannot be played: %s.", clicked, c.Refusal(asked.Cells))}, nil
}
