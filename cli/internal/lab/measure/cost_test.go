package measure

import (
	"context"
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// counter is a venue that draws every game without playing it, and counts them by opponent.
type counter map[string]int

func (c counter) Play(_ context.Context, matches ...arena.Match) (all []arena.Outcomes, _ error) {
	for _, m := range matches {
		c[m.B.Name] += m.Games
		all = append(all, make(arena.Outcomes, m.Games))
	}
	return all, nil
}

// measured returns the games and the parts that measure a run, in a game of some size.
func measured(t *testing.T, yardstick string, size learn.GameSize, played int) (games counter, points int, parts []string) {
	games = counter{}
	e := Examiner{
		Game: othello.Game, Venue: games, Settings: &learn.Settings{Yardstick: yardstick, Opponents: []string{"random"}, Depth: 2},
		Survey: func() learn.Survey { return learn.Survey{Games: []learn.GameSize{size}} },
		Watch:  func(part string) { parts = append(parts, part) },
		Load: func(spec string, options search.Options) (*agents.Agent, error) {
			return agents.Catalog{}.Load(othello.Game, spec, options)
		},
	}
	model := &models.Model{Game: "othello", Depth: 2, Inputs: models.NewInputs(othello.Game, models.Signed, nil)}
	model.MLP = must.Get(models.NewMLP(64, nil, models.Linear, 1))
	const steps = 100
	var rows []Row
	for step := 0; step <= steps; step++ {
		rows = append(rows, Row{Step: step, Games: step * played / steps})
		if step%(steps/CurvePoints) == 0 && must.Get(e.CurvePoint(t.Context(), model, must.Get(e.Load(yardstick, search.Options{})), rows, played)) != nil {
			points++
		}
	}
	must.Get(e.Summarize(t.Context(), learn.Result{Champion: model, Games: played}))
	return games, points, parts
}

func TestMeasuringPlaysAFifthAsManyGamesAsTheRun(t *testing.T) {
	for _, played := range []int{20_000, 100_000, 1_000_000} {
		games, points, parts := measured(t, "wpc", learn.GameSize{Plies: 60, Moves: 500}, played)
		all := 0
		for _, count := range games {
			all += count
		}
		if all > played/5 || points != CurvePoints+1 {
			t.Errorf("a run of %d games is measured in %d, with %d points", played, all, points)
		}
		if !slices.Equal(parts, []string{"against its opponents", "at other depths", "for its rating"}) {
			t.Errorf("its parts are %q", parts)
		}
	}
}

func TestMCTSPlaysFewGamesIfTheyAreLong(t *testing.T) {
	const yardstick = "mcts,nodes=100"
	long, points, _ := measured(t, yardstick, learn.GameSize{Plies: 230, Moves: 2500}, 15_000)
	if long[yardstick] > 80 || points < 3 {
		t.Errorf("in a long game it plays %d, and the curve has %d points", long[yardstick], points)
	}
	if _, points, _ := measured(t, yardstick, learn.GameSize{Plies: 20, Moves: 200}, 15_000); points != CurvePoints+1 {
		t.Errorf("in a short game the curve has %d points", points)
	}
}
