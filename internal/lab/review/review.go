// Package review holds the moves of a game against a deeper search.
package review

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/search"
)

// Verdict is what a search makes of a move that was played. Its values are for the side that played it.
type Verdict struct {
	Ply       int      `json:"ply"` // counted from 1
	Side      string   `json:"side"`
	Move      string   `json:"move"`
	Value     float64  `json:"value"`
	Best      string   `json:"best"`
	BestValue float64  `json:"best_value"`
	Line      []string `json:"line"` // from the best move on
	// Loss is what the move gave away. It is 0 between two wins or two losses, however long they take.
	Loss  float64 `json:"loss"`
	Cost  string  `json:"cost"`  // the loss in words
	Worst bool    `json:"worst"` // it is among the few with the largest Loss
}

// Deeper returns the agent with a search two plies deeper, which sees the reply to each of its own lines. In a
// game with hundreds of moves that would take hours, and the agent stays as it is.
func Deeper(game *games.Game, agent agents.Agent) *agents.Agent {
	const plies, wide = 2, 200
	if agent.Has("depth") && len(game.NewCursor().Moves()) < wide {
		agent.Depth = min(agent.Depth+plies, search.MaxDepth)
	}
	return &agent
}

// Move judges a legal move of the cursor's position.
func Move(ctx context.Context, agent *agents.Agent, c games.Cursor, played games.Move) (Verdict, error) {
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return Verdict{}, err
	}
	analysis, err := analyzer.Analyze(ctx, c)
	if err != nil {
		return Verdict{}, err
	}
	best := slices.MaxFunc(analysis.Lines, func(a, b search.Line) int { return cmp.Compare(a.Score, b.Score) })
	own := best // a search that was cut short may have no line for the move
	if i := slices.IndexFunc(analysis.Lines, func(line search.Line) bool { return line.Move == played }); i >= 0 {
		own = analysis.Lines[i]
	}
	v := Verdict{
		Ply: len(c.History()) + 1, Side: c.Game().SideName(c.Turn()), Move: c.MoveText(played), Value: agent.Value(own.Score),
		Best: c.MoveText(best.Move), BestValue: agent.Value(best.Score), Line: display.Line(c, best, games.Cursor.MoveText),
	}
	v.Loss, v.Cost = lossOf(v.BestValue, v.Value)
	return v, nil
}

func lossOf(best, own float64) (loss float64, words string) {
	const won = 1e8 // below the value of any win, and above every evaluation
	switch {
	case own >= won || best <= -won || own >= best:
		return 0, ""
	case own <= -won:
		return math.Min(best, won) + won, "loses the game"
	case best >= won:
		return won, "lets a win go"
	}
	return best - own, fmt.Sprintf("costs %.2f", best-own)
}

// MarkWorst marks the moves that gave away the most.
func MarkWorst(verdicts []Verdict) {
	const marked = 3 // few enough to study
	for range marked {
		var worst *Verdict
		for i := range verdicts {
			if v := &verdicts[i]; !v.Worst && v.Loss > 0 && (worst == nil || v.Loss > worst.Loss) {
				worst = v
			}
		}
		if worst != nil {
			worst.Worst = true
		}
	}
}

// Game judges every move of the game on a cursor, and tells watch how many are done.
func Game(ctx context.Context, agent *agents.Agent, c games.Cursor, watch func(done int)) (verdicts []Verdict, err error) {
	verdicts = []Verdict{}
	display.Retell(c, 0, func(m games.Move) {
		if err != nil {
			return
		}
		var v Verdict
		v, err = Move(ctx, agent, c, m)
		verdicts = append(verdicts, v)
		watch(len(verdicts))
	})
	MarkWorst(verdicts)
	return verdicts, err
}
