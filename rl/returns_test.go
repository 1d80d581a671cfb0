package rl

import (
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/search"
)

func TestReturnsFollowTheGameAndChangeSignWithTheTurn(t *testing.T) {
	const a, b = games.First, games.Second
	plain := []step{{turn: a, best: 1}, {turn: b, best: 2}, {turn: b, best: 3}, {turn: a, best: 8}}
	for _, test := range []struct {
		name  string
		steps []step
		n     int
		want  float32
	}{
		{"one step", plain, 1, 0.5 * 1},
		{"two steps", plain, 2, 0.25 * -2},
		{"an extra turn", plain, 3, 0.125 * -3},
		{"to the reward", plain, 9, 0.125 * 8},
		{"a bad move", []step{plain[0], {turn: b, best: 2, astray: true}, plain[3]}, 9, 0.25 * -2},
		{"Garcia's r + γ max Q′", []step{{turn: b, sampled: true}, plain[0], plain[1]}, 1, 0.5 * -1},
	} {
		if got := (&Settings{Discount: 0.5, Steps: test.n, Lambda: 1}).returnAt(test.steps, 0); got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestALambdaReturnIsTheWeightedMeanOfTheShorterOnes(t *testing.T) {
	steps := []step{{turn: games.First, best: 1}, {turn: games.Second, best: 2}, {turn: games.First, best: 4}, {turn: games.Second, best: 8}}
	of := func(n int, lambda float64) float32 {
		return (&Settings{Discount: 0.5, Steps: n, Lambda: lambda}).returnAt(steps, 0)
	}
	if got, want := of(3, 0.25), 0.75*of(1, 1)+0.75*0.25*of(2, 1)+0.25*0.25*of(3, 1); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDoubleQChoosesWithOneNetworkAndValuesWithTheOther(t *testing.T) {
	// After First's move the opponent's plane holds just the marked cell, so its word is 1<<cell.
	online := search.EvaluatorFunc(func(v games.View) float32 { return float32(v.Word(1)) })
	target := search.EvaluatorFunc(func(v games.View) float32 { return -float32(v.Word(1)) })
	for double, want := range map[bool]float32{true: 1 << 0, false: 1 << 8} {
		r := replay{run: &run{Settings: &Settings{Double: double}}, c: testgames.TicTacToe.NewCursor(), online: online, target: target}
		if best, astray := r.backUp(0); best != want || astray == double {
			t.Errorf("double=%t: got %v and %t", double, best, astray)
		}
	}
	r := replay{run: &run{Settings: &Settings{Reward: 1000}}, c: testgames.TicTacToe.NewCursor(), online: target, target: target}
	must.Do(r.c.PushLine("0 3 1 4"))
	if best, _ := r.backUp(0); best != 1000 {
		t.Errorf("a winning move is worth %v", best)
	}
}
