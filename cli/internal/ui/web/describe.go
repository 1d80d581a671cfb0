package web

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
)

type siteView struct {
	Games []gameView `json:"games"`
	Runs  []string   `json:"runs"`
}

// gameView is all that the page needs to draw a game.
type gameView struct {
	Name      string      `json:"name"`
	Label     string      `json:"label"` // with its size
	Hexagonal bool        `json:"hexagonal"`
	Goals     [2][]int    `json:"goals"`
	Neutral   []pieceView `json:"neutral"`
	Jumps     bool        `json:"jumps"` // a move may be given by its ends
	Sides     [2]string   `json:"sides"`
	Cells     []cellView  `json:"cells"`
	Lines     [][2]int    `json:"lines"`
	Pieces    []pieceView `json:"pieces"`
	Agents    []agentView `json:"agents"`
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
	// Version changes when the agent is loaded again, as after a resume.
	Version int `json:"version"`
}

func (s *server) describe() siteView {
	site := siteView{Runs: append([]string{}, s.Runs...)}
	for _, game := range s.Games {
		g := gameView{
			Name: game.Name(), Sides: [2]string{game.SideName(games.First), game.SideName(games.Second)},
			Cells: []cellView{}, Lines: append([][2]int{}, game.Layout().Lines...), Near: near(game), Drops: drops(game),
			Label: game.FullName(), Hexagonal: game.Layout().Hexagonal, Jumps: game.HasCaptures(),
			Goals: [2][]int{append([]int{}, game.Layout().Goals[0]...), append([]int{}, game.Layout().Goals[1]...)},
		}
		for _, cell := range game.Layout().Cells {
			g.Cells = append(g.Cells, cellView(cell))
		}
		for _, piece := range game.Pieces() {
			g.Pieces = append(g.Pieces, pieceView{piece.Name, string(piece.Symbols[games.First])})
		}
		for _, piece := range game.Neutral() {
			g.Neutral = append(g.Neutral, pieceView{piece.Name, string(piece.Symbols[games.First])})
		}
		for _, agent := range s.Agents(game) {
			view := agentView{Name: agent.Name, Version: s.versionOf(game, agent)}
			switch {
			case agent.Searches():
				view.Depth = agent.Settled().Depth
			case agent.Analyzes():
				view.Depth = 1 // it is blind
			}
			g.Agents = append(g.Agents, view)
		}
		site.Games = append(site.Games, g)
	}
	return site
}

// versionOf counts the agents that a name has stood for.
func (s *server) versionOf(game *games.Game, agent *agents.Agent) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := game.Name() + " " + agent.Name
	if known := s.versions[key]; known.agent != agent {
		s.versions[key] = version{agent: agent, number: known.number + 1}
	}
	return s.versions[key].number
}

type version struct {
	agent  *agents.Agent
	number int
}

// near compares the rows in which the sides' pieces begin, or in a game of counts those of their goals.
func near(game *games.Game) *games.Side {
	const apart = 0.5 // rows, below which the sides are mingled
	var rows [3][]float64
	cells, start := game.Layout().Cells, game.NewCursor()
	for cell, at := range games.Occupants(start) {
		rows[at.Owner] = append(rows[at.Owner], cells[cell].Y)
	}
	for side := 0; start.Counts() != nil && side < len(game.Layout().Goals); side++ {
		for _, cell := range game.Layout().Goals[side] {
			rows[side] = append(rows[side], cells[cell].Y)
		}
	}
	switch lower := stat.Mean(rows[games.First], nil) - stat.Mean(rows[games.Second], nil); {
	case lower > apart:
		return new(games.First)
	case lower < -apart:
		return new(games.Second)
	}
	return nil
}

// drops reports whether every first move is one cell of the bottom row, on a board with more rows.
func drops(game *games.Game) bool {
	c, cells := game.NewCursor(), game.Board().Cells
	return len(c.Moves()) < len(cells) && !slices.ContainsFunc(c.Moves(), func(m games.Move) bool {
		touched := c.MoveCells(m)
		return len(touched) != 1 || slices.ContainsFunc(cells, func(other games.Cell) bool { return other.Y > cells[touched[0]].Y })
	})
}
