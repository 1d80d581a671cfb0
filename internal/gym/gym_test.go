package gym

import (
	"fmt"
	"testing"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

func newGym(opponents, openings []string) *Gym {
	s := &learn.Settings{Inputs: "features", Encoding: "planes", Depth: 1, Opponents: opponents, Openings: openings, Yardstick: "wpc", Fame: 1, FameEvery: 1}
	return must.Get(New(s, learn.Env{Game: othello.Game}))
}

func ExampleGym_Deal() {
	gym := newGym([]string{"wpc", "wpc", "random"}, []string{"random"})
	for _, bout := range gym.Deal(1, 0, 12) {
		fmt.Println(bout.Games, "against", bout.B.Name)
	}
	// Output:
	// 8 against wpc
	// 4 against random
}

func TestDealGivesOutEveryGameAndMeetsEveryOpponentOnEveryOpening(t *testing.T) {
	gym := newGym([]string{"wpc", "random", "wpc", "self"}, []string{"start", "random:3", "random:4"})
	for count := 1; count <= 50; count++ {
		first := 7 * count
		met := map[string]bool{}
		for round := range 12 {
			total := 0
			for _, bout := range gym.Deal(1, first+round, count) {
				total, met[fmt.Sprint(bout.Opponent, bout.Openings)] = total+bout.Games, true
			}
			if total != count {
				t.Fatalf("it dealt %d games", total)
			}
		}
		if len(met) != 9 {
			t.Fatalf("twelve rounds met only %v", met)
		}
	}
}

func TestThePlayOffFindsAStrongFinalistWithinItsLimit(t *testing.T) {
	gym := newGym([]string{"random"}, []string{"random"})
	var finalists []*models.Model
	for _, weight := range []float32{-1, 0, -1, 0, 1} {
		finalists = append(finalists, valuingCorners(gym, weight))
	}
	if result := must.Get(gym.PlayOff(t.Context(), finalists, 1500)); result.Champion != finalists[4] || result.Games > 1500 {
		t.Errorf("%d games chose %+v", result.Games, result.Champion.Graph)
	}
	if result := must.Get(gym.PlayOff(t.Context(), finalists, 10)); result.Champion != finalists[0] || result.Games != 0 {
		t.Errorf("with too few games to tell, %d games chose %+v", result.Games, result.Champion.Graph)
	}
}
