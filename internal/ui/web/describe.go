package web

import (
	"slices"

	"github.com/spar/spar/games"
)

type siteView struct {
	Games []gameView `json:"games"`
	Runs  []string   `json:"runs"`
}

// gameView is all that the page needs to draw a game.
type gameView struct {
	Name   string      `json:"name"`
	Sides  [2]string   `json:"sides"`
	Cells  []cellView  `json:"cells"`
	Lines  [][2]int    `json:"lines"`
	Pieces []pieceView `json:"pieces"`
	Agents []agentView `json:"agents"`
	// Near is the side whose pieces begin at the bottom, if the sides face each other.
	Near *games.Side `json:"near"`
	// Drops says that pieces fall, so that a click anywhere in a column will do.
	Drops bool `json:"drops"`
}

type cellView struct {
	Name string  `json:"name"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

type pieceView struct {
	Name   string `json:"name"`
	Symbol string `json:"symbol"`
}

type agentView struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"` // 0 if it puts no value on moves
}

func (s *server) describe() siteView {
	site := siteView{Runs: append([]string{}, s.Runs...)}
	for _, game := range s.Games {
		g := gameView{
			Name: game.Name(), Sides: [2]string{game.SideName(games.First), game.SideName(games.Second)},
			Cells: []cellView{}, Lines: append([][2]int{}, game.Board().Lines...), Near: near(game), Drops: drops(game),
		}
		for _, cell := range game.Board().Cells {
			g.Cells = append(g.Cells, cellView(cell))
		}
		for _, piece := range game.Pieces() {
			g.Pieces = append(g.Pieces, pieceView{piece.Name, string(piece.Symbols[games.First])})
		}
		for _, agent := range s.Agents(game) {
			view := agentView{Name: agent.Name}
			switch {
			case agent.Searches():
				view.Depth = agent.Depth
			case agent.Analyzes():
				view.Depth = 1 // it is blind
			}
			g.Agents = append(g.Agents, view)
		}
		site.Games = append(site.Games, g)
	}
	return site
}

func near(game *games.Game) *games.Side {
	var depths [3]float64
	for cell, at := range games.Occupants(game.NewCursor()) {
		depths[at.Owner] += game.Board().Cells[cell].Y
	}
	switch {
	case slices.IsSorted(game.Board().Turned):
		return nil
	case depths[games.First] > depths[games.Second]:
		return new(games.First)
	default:
		return new(games.Second)
	}
}

// drops reports whether every first move is one cell of the bottom row, on a board with more rows.
func drops(game *games.Game) bool {
	c, cells := game.NewCursor(), game.Board().Cells
	return len(c.Moves()) < len(cells) && !slices.ContainsFunc(c.Moves(), func(m games.Move) bool {
		touched := c.MoveCells(m)
		return len(touched) != 1 || slices.ContainsFunc(cells, func(other games.Cell) bool { return other.Y > cells[touched[0]].Y })
	})
}
