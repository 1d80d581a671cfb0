package api

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/suggest"
)

// line is a game so far.
type line struct {
	Game  string   `json:"game"`
	Start string   `json:"start"` // the first position, unless it is the usual one
	Moves []string `json:"moves"`
}

// illegalAt is an error in a line, of which some plies are legal. They are -1 if its first position is at fault.
type illegalAt struct {
	error
	plies int
}

var errOver = errors.New("the game is over")

// game returns the one with a name. For "" it is the first that has an agent of the site's own, or else the first.
func (s *Service) game(name string) (*games.Game, error) {
	all := s.offer.Games
	if name == "" {
		hasOwnAgent := func(game *games.Game) bool { return slices.ContainsFunc(s.offer.Agents(game), isOwn) }
		return all[max(slices.IndexFunc(all, hasOwnAgent), 0)], nil
	}
	if game := games.Find(all, name); game != nil {
		return game, nil
	}
	var known []string
	for _, game := range all {
		known = append(known, game.Name())
	}
	return nil, suggest.Unknown("game", name, known)
}

func isOwn(agent *agents.Agent) bool { return !slices.Contains(Standard, agent.Name) }

func (s *Service) replay(asked line) (games.Cursor, error) {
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

// replayUnfinished is replay for a request that needs a side to move.
func (s *Service) replayUnfinished(asked line) (games.Cursor, error) {
	c, err := s.replay(asked)
	if err == nil && len(c.Moves()) == 0 {
		return nil, errOver
	}
	return c, err
}

func replay(game *games.Game, asked line) (games.Cursor, error) {
	c := game.NewCursor()
	if err := c.Replay(games.Transcript{Start: asked.Start}); err != nil {
		return c, illegalAt{err, -1}
	}
	for ply, text := range asked.Moves {
		m, err := c.ParseMove(text)
		if err != nil {
			return c, illegalAt{fmt.Errorf("ply %d: %w", ply+1, err), ply}
		}
		c.Push(m)
	}
	return c, nil
}
