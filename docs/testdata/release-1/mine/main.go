package main

import (
	"context"
	"errors"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// mobility is an evaluator. It must be safe to call from several goroutines.
func mobility(v games.View) float32 {
	p, _ := games.PositionOf[othello.Position](v)
	return float32(len(p.Moves(nil)))
}

// first is a player. One is made for each game, so it may keep state.
type first struct{}

func (first) Move(_ context.Context, c games.Cursor) (games.Move, error) { return c.Moves()[0], nil }

// worst is an objective: higher is better.
func worst(_ *models.Model, played arena.Outcomes) float64 {
	margin := played[0].Margin
	for _, game := range played {
		margin = min(margin, game.Margin)
	}
	return float64(margin)
}

func main() {
	cli.Main(
		cli.Games(othello.Game),
		cli.Agent("mobility", func(game *games.Game) (agents.Agent, error) {
			if game.Name() != "othello" {
				return agents.Agent{}, errors.New("it plays only othello")
			}
			return agents.Agent{Evaluator: search.EvaluatorFunc(mobility)}, nil
		}),
		cli.Agent("first", func(*games.Game) (agents.Agent, error) {
			return agents.Agent{Player: func(seed uint64) search.Player { return first{} }}, nil
		}),
		cli.Objective("worst", worst),
	)
}
