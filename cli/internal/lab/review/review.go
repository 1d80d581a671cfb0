// Package review holds the moves of a game against a deeper search.
package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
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
	// Loss is what the move was seen to give away. It is 0 between two wins or two losses, however long they take.
	Loss  float64 `json:"loss"`
	Cost  string  `json:"cost"`  // the loss, or a win that was passed up, in words
	Worst bool    `json:"worst"` // it is among the few with the largest Loss
}

// Deeper returns the agent with a search two plies deeper, which sees the reply to each of its own lines. In a
// game with hundreds of moves that would take hours, and the agent stays as it is.
func Deeper(game *games.Game, agent agents.Agent) *agents.Agent {
	const plies, wide = 2, 200
	if agent.Has("depth") && len(game.NewCursor().Moves()) < wide {
		agent.Depth = min(agent.Settled().Depth+plies, search.MaxDepth)
	}
	return &agent
}

// followingCaptures returns the agent with a search that does not stop in the middle of an exchange, unless its
// options ask for one.
func followingCaptures(game *games.Game, agent agents.Agent) *agents.Agent {
	if agent.Has("quiescence") && game.HasCaptures() && names.Option(agent.Spec, "quiescence") == "" {
		agent.Quiescence = true
	}
	return &agent
}

// Move judges a legal move of the cursor's position.
func Move(ctx context.Context, agent *agents.Agent, c games.Cursor, played games.Move) (Verdict, error) {
	agent = followingCaptures(c.Game(), *agent)
	analysis, err := analyze(ctx, agent, c)
	if err != nil {
		return Verdict{}, err
	}
	best := analysis.Lines[0]
	if analysis.ByBook {
		best = slices.MaxFunc(analysis.Lines, func(a, b search.Line) int { return cmp.Compare(a.Score, b.Score) })
	}
	own := analysis.Lines[slices.IndexFunc(analysis.Lines, func(line search.Line) bool { return line.Move == played })]
	v := Verdict{
		Ply: len(c.History()) + 1, Side: c.Game().SideName(c.Turn()), Move: c.MoveText(played), Value: agent.Value(own.Score),
		Best: c.MoveText(best.Move), BestValue: agent.Value(best.Score), Line: display.Line(c, best, games.Cursor.MoveText),
	}
	v.Loss, v.Cost = lossOf(worthOf(agent, c, best), worthOf(agent, c, own))
	isOpinion := v.Loss > 0 && v.BestValue < won && v.Value > -won && own.Certainty != search.Solved
	if !isOpinion || !c.Game().HasCaptures() || !agent.Has("depth") {
		return v, nil
	}
	// What an exchange seems to win may go back after one quiet move, such as a fork.
	deeperBest, err := secondLook(ctx, *agent, analysis.Depth, c, best.Move)
	if err != nil {
		return Verdict{}, err
	}
	deeperOwn, err := secondLook(ctx, *agent, analysis.Depth, c, played)
	if err != nil {
		return Verdict{}, err
	}
	if loss, cost := lossOf(deeperBest, deeperOwn); loss < v.Loss {
		v.Value, v.BestValue, v.Loss, v.Cost = deeperOwn.value, deeperBest.value, loss, cost
	}
	return v, nil
}

// secondLook returns the worth of one move to a search that is two plies deeper than the first.
func secondLook(ctx context.Context, agent agents.Agent, firstDepth int, c games.Cursor, m games.Move) (worth, error) {
	agent.Search = agent.Kind()                      // which a depth could change
	agent.Depth = min(firstDepth+1, search.MaxDepth) // the move itself is the other ply
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return worth{}, err
	}
	mover := c.Turn()
	c.Push(m)
	defer c.Pop()
	reply := search.Line{Score: analyzer.Static(c)}
	if len(c.Moves()) > 0 {
		reply, err = analyzer.Best(ctx, c)
	}
	if c.Turn() != mover {
		reply.Score = -reply.Score
	}
	return worth{value: agent.Value(reply.Score)}, err
}

// analyze solves an ending, where an evaluator's opinion is at its worst, and searches any other position.
func analyze(ctx context.Context, agent *agents.Agent, c games.Cursor) (search.Analysis, error) {
	const reach = 10 * time.Millisecond // for the winner alone; the margins of all moves take many times as long
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return search.Analysis{}, err
	}
	if c.WithinReach(reach) {
		return search.SolveOrAnalyze(ctx, c, analyzer, search.Options{})
	}
	return analyzer.Analyze(ctx, c)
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
