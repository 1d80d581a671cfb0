package shapes_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/shapes"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

func small(game *games.Game, generations int) *shapes.Settings {
	s := must.Get(recipes.For[*shapes.Settings](game, "shapes"))
	s.Budget, s.Generations, s.PlayOff, s.Then, s.Depth, s.Yardstick = 0, generations, 0, "", 1, "random"
	s.TupleCells, s.Reads, s.FitGames, s.Mutants = 4, 24, 40, 10
	return s
}

func TestSelectionFindsTheCornersAndBeatsItsFounders(t *testing.T) {
	s := small(othello.Game, 6)
	s.ShapesFrom, s.Inputs, s.FitGames, s.Mutants, s.FitPositions = "snakes", "board", 600, 60, 50_000
	evolved := learntest.Run(t, othello.Game, s).Champion
	s.Mutants = 0
	kept := learntest.Run(t, othello.Game, s).Champion
	match := arena.Match{
		A: must.Get(agents.FromModel(othello.Game, "", evolved)), B: must.Get(agents.FromModel(othello.Game, "", kept)),
		Openings: arena.RandomOpenings(8).HeldOut(), Games: 1000,
	}
	if score := must.Get(arena.New(othello.Game, 0).Play(t.Context(), match))[0].Score(); score.Low < 0.55 {
		t.Errorf("the evolved shapes score %+v against their founders", score)
	}
	hasCorner := func(table models.TupleTable) bool {
		return slices.ContainsFunc(table.Placements, func(cells []int) bool { return slices.Contains(cells, 0) })
	}
	if !slices.ContainsFunc(evolved.Tuples.Tables, hasCorner) || evolved.Tuples.Reads() > s.Reads {
		t.Errorf("they make %d reads, or read no corner", evolved.Tuples.Reads())
	}
}

func TestARunOnAnyBoardGivesTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, checkers.Game, hex.Games[0]} {
		t.Run(game.Name(), func(t *testing.T) { learntest.Repeats(t, game, small(game, 3)) })
	}
}

func TestTheLibraryRunsBothStages(t *testing.T) {
	s := must.Get(recipes.Evolve(othello.Game, "shapes"))
	must.Do(settings.Of(s.Algorithm).Apply(settings.Layer{"budget": 200, "fit-games": 20, "tuple-cells": 3, "reads": 16, "mutants": 5}))
	result := must.Get(s.Run(t.Context(), learn.Env{Game: othello.Game}))
	if !result.Champion.IsPatternNetwork() || result.Champion.Tuples.Reads() > 16 || result.Games > 200 || len(result.Front) == 0 {
		t.Errorf("%d games gave %d reads and a front of %d", result.Games, result.Champion.Tuples.Reads(), len(result.Front))
	}
}
