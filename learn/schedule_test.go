package learn

import (
	"context"
	"fmt"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

func taskWith(opponents, openings []string) *Task {
	s := &Settings{Inputs: "features", Encoding: "planes", Depth: 1, Opponents: opponents, Openings: openings, Yardstick: "wpc", Fame: 1, FameEvery: 1}
	return must.Get(newTask(context.Background(), s, Env{Game: othello.Game}))
}

func TestAnOpponentThatIsNamedTwiceGetsTwiceTheGames(t *testing.T) {
	pairings := taskWith([]string{"wpc", "wpc", "random"}, []string{"random"}).schedule(1, 0, 12)
	if len(pairings) != 2 || pairings[0].match.Games != 8 || pairings[1].match.Games != 4 {
		t.Errorf("got %+v", pairings)
	}
}

func TestAScheduleGivesOutEveryGameAndMeetsEveryOpponentOnEveryOpening(t *testing.T) {
	task := taskWith([]string{"wpc", "random", "wpc", "self"}, []string{"start", "random:3", "random:4"})
	for count := 1; count <= 50; count++ {
		first := 7 * count
		met := map[string]bool{}
		for round := range 12 {
			total := 0
			for _, p := range task.schedule(1, first+round, count) {
				total, met[fmt.Sprint(p.opponent, p.match.Openings)] = total+p.match.Games, true
			}
			if total != count {
				t.Fatalf("it gave out %d games", total)
			}
		}
		if len(met) != 9 {
			t.Fatalf("twelve rounds met only %v", met)
		}
	}
}

func TestThePlayOffFindsAStrongFinalistWithinItsLimit(t *testing.T) {
	task := taskWith([]string{"random"}, []string{"random"})
	var finalists []*models.Model
	for _, weight := range []float32{-1, 0, -1, 0, 1} {
		finalists = append(finalists, valuingCorners(task, weight))
	}
	if result := must.Get(task.playOff(t.Context(), finalists, 1500)); result.Champion != finalists[4] || result.Games > 1500 {
		t.Errorf("%d games chose %+v", result.Games, result.Champion.Graph)
	}
	if result := must.Get(task.playOff(t.Context(), finalists, 10)); result.Champion != finalists[0] || result.Games != 0 {
		t.Errorf("with too few games to tell, %d games chose %+v", result.Games, result.Champion.Graph)
	}
}
