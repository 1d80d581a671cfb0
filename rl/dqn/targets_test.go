package dqn

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/search"
)

func TestDoubleQChoosesWithOneNetworkAndValuesWithTheOther(t *testing.T) {
	// After First's move the opponent's plane holds just the marked cell, so its word is 1<<cell.
	online := search.EvaluatorFunc(func(v games.View) float32 { return float32(v.Word(1)) })
	target := search.EvaluatorFunc(func(v games.View) float32 { return -float32(v.Word(1)) })
	for double, want := range map[bool]float32{true: 1 << 0, false: 1 << 8} {
		r := replay{run: &run{Settings: &Settings{QLearning: QLearning{Double: double}}}, c: testgames.TicTacToe.NewCursor(), online: online, target: target}
		if best, offPolicy := r.backUp(0); best != want || offPolicy == double {
			t.Errorf("double=%t: got %v and %t", double, best, offPolicy)
		}
	}
	r := replay{run: &run{Settings: &Settings{Reward: 1000}}, c: testgames.TicTacToe.NewCursor(), online: target, target: target}
	must.Do(r.c.PushLine("0 3 1 4"))
	if best, _ := r.backUp(0); best != 1000 {
		t.Errorf("a winning move is worth %v", best)
	}
}
