package api

import (
	"context"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
)

type siteView struct {
	Version int        `json:"version"`
	Game    string     `json:"game"` // of a request that names none
	Games   []gameView `json:"games"`
	Runs    []string   `json:"runs"`
}

// gameView is all that the page needs to draw a game.
type gameView struct {
	Name      string      `json:"name"`
	Label     string      `json:"label"` // with its size
	HowToPlay string      `json:"how_to_play"`
	Hexagonal bool        `json:"hexagonal"`
	Goals     [2][]int    `json:"goals"`
	Neutral   []pieceView `json:"neutral"`
	Jumps     bool        `json:"jumps"` // a move may be given by its ends
	Sides     [2]string   `json:"sides"`
	Cells     []cellView  `json:"cells"`
	Lines     [][2]int    `json:"lines"`
	Pieces    []pieceView `json:"pieces"`
	Agents    []agentView `json:"agents"`
	Agent     string      `json:"agent"` // of a request that names none
	Judge     string      `json:"judge"` // whose values stand in for those of an agent that has none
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
	Name         string `json:"name"`
	HasValues    bool   `json:"has_values"`
	TakesDepth   bool   `json:"takes_depth"`
	TakesSeconds bool   `json:"takes_seconds"`
	// Version changes when the agent is loaded again, as after a resume.
	Version int `json:"version"`
}

func (s *Service) site(context.Context, struct{}) (siteView, error) {
	usual, err := s.game("")
	if err != nil {
		return siteView{}, err
	}
	site := siteView{Version: Version, Game: usual.Name(), Runs: append([]string{}, s.offer.Runs...)}
	for _, game := range s.offer.Games {
		site.Games = append(site.Games, s.describe(game))
	}
	return site, nil
}

func (s *Service) describe(game *games.Game) gameView {
	layout, offered := game.Layout(), s.offer.Agents(game)
	view := gameView{
		Name: game.Name(), Label: game.FullName(), HowToPlay: game.HowToPlay(),
		Sides: [2]string{game.SideName(games.First), game.SideName(games.Second)},
		Cells: []cellView{}, Lines: append([][2]int{}, layout.Lines...), Hexagonal: layout.Hexagonal,
		Goals:  [2][]int{append([]int{}, layout.Goals[0]...), append([]int{}, layout.Goals[1]...)},
		Pieces: viewPieces(game.Pieces()), Neutral: viewPieces(game.Neutral()),
		Near: near(game), Drops: drops(game), Jumps: game.HasCaptures(),
		Agent: usualAgent(game, offered), Judge: standardAgent(game),
	}
	for _, cell := range layout.Cells {
		view.Cells = append(view.Cells, cellView(cell))
	}
	for _, agent := range offered {
		view.Agents = append(view.Agents, agentView{
			Name: agent.Name, Version: s.versionOf(game, agent),
			HasValues: agent.Analyzes(), TakesDepth: agent.Has("depth"), TakesSeconds: agent.Has("time"),
		})
	}
	return view
}

func viewPieces(pieces []games.Piece) []pieceView {
	views := []pieceView{}
	for _, piece := range pieces {
		views = append(views, pieceView{piece.Name, string(piece.Symbols[games.First])})
	}
	return views
}

// usualAgent names the first of a site's own agents for a game, or else the standard one.
func usualAgent(game *games.Game, offered []*agents.Agent) string {
	if i := slices.IndexFunc(offered, isOwn); i >= 0 {
		return offered[i].Name
	}
	return standardAgent(game)
}

// standardAgent names the piece counter, unless the game gives that nothing to count.
func standardAgent(game *games.Game) string {
	const trials = 4 // random games, of which some may be drawn
	if slices.ContainsFunc(game.Pieces(), func(p games.Piece) bool { return len(p.Worth) > 0 }) {
		return counter
	}
	for seed := range uint64(trials) {
		if game.NewCursor().PlayOut(seed).Margin != 0 {
			return counter
		}
	}
	return sampler
}

// versionOf counts the agents that a name has stood for.
func (s *Service) versionOf(game *games.Game, agent *agents.Agent) int {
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

// near returns the side that sits at the bottom, or nil if the sides do not face each other.
func near(game *games.Game) *games.Side {
	if side := game.Near(); side != games.Nobody {
		return &side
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
