package papers

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

func minimaxCheckers(ctx context.Context, t *trial) error {
	deepest := t.sized(8, 4)
	t.Expect(3 * deepest)
	t.countPositions()
	if err := t.countNodes(ctx, deepest); err != nil {
		return err
	}
	return t.strengthByDepth(ctx, deepest)
}

// checkersPositions counts the positions with each number of pieces, by the paper's formula.
func checkersPositions() (counts [25]big.Int) {
	var choose [33][13]*big.Int
	for n := range choose {
		for k := range choose[n] {
			choose[n][k] = new(big.Int).Binomial(int64(n), int64(k))
		}
	}
	for b := range 13 { // men of one side, of which f are on their back row, where the other's men cannot be
		for r := range 13 {
			men := new(big.Int)
			for f := range min(b, 4) + 1 {
				men.Add(men, product(choose[4][f], choose[24][b-f], choose[28-(b-f)][r]))
			}
			for bigB := range 13 - b { // kings
				for bigR := range 13 - r {
					count := &counts[b+r+bigB+bigR]
					count.Add(count, product(men, choose[32-b-r][bigB], choose[32-b-r-bigB][bigR]))
				}
			}
		}
	}
	return counts
}

func product(a, b, c *big.Int) *big.Int {
	p := new(big.Int).Mul(a, b)
	return p.Mul(p, c)
}

func (t *trial) countPositions() {
	table, total, counts := report.NewTable("pieces", "positions", "with up to that many"), new(big.Int), checkersPositions()
	for pieces := 1; pieces < len(counts); pieces++ {
		total.Add(total, &counts[pieces])
		table.Add(report.Count(pieces), report.Huge(&counts[pieces]), report.Huge(total))
	}
	rough, _ := total.Float64()
	t.figure("positions with up to 24 pieces", "%.3g", 5.01e20, exactly(rough))
	t.Page.Heading("Positions")
	t.Page.Table("positions", table)
}

// counter is the textbook search, which counts the positions that it visits.
type counter struct {
	c      games.Cursor
	wpc    search.Evaluator
	prunes bool
	nodes  int
	values [16]float32
}

func (n *counter) negamax(depth int, alpha, beta float64) float64 {
	n.nodes++
	if len(n.c.Moves()) == 0 {
		outcome, _ := n.c.Result().For(n.c.Turn())
		return 1e9 * float64(outcome)
	}
	if depth == 0 {
		n.wpc.Evaluate(n.c.Here(), n.values[:])
		return float64(n.values[0])
	}
	best := math.Inf(-1)
	for _, m := range n.c.Moves() {
		n.c.Push(m)
		best = max(best, -n.negamax(depth-1, -beta, -max(alpha, best)))
		n.c.Pop()
		if n.prunes && best >= beta {
			break
		}
	}
	return best
}

// nodeCounts are means over some positions.
type nodeCounts struct{ Minimax, AlphaBeta, PercentAlike float64 }

func (t *trial) searchBothWays(ctx context.Context, depth, positions int) (mean nodeCounts, err error) {
	c, wpc := t.Env.Game.NewCursor(), opponents.WPC(t.Env.Game)
	plain, pruned, alike := counter{c: c, wpc: wpc}, counter{c: c, wpc: wpc, prunes: true}, 0
	for i := 0; i < positions && ctx.Err() == nil; i++ {
		rng := random.New(t.Seed, random.Openings, uint64(i))
		for c.Reset(); len(c.History()) < i && len(c.Moves()) > 0; {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
		if plain.negamax(depth, math.Inf(-1), math.Inf(1)) == pruned.negamax(depth, math.Inf(-1), math.Inf(1)) {
			alike++
		}
	}
	n := float64(positions)
	return nodeCounts{float64(plain.nodes) / n, float64(pruned.nodes) / n, 100 * float64(alike) / n}, ctx.Err()
}

func (t *trial) countNodes(ctx context.Context, deepest int) error {
	const positions = 40
	table := report.NewTable("depth", "minimax", "alpha-beta", "times fewer", "% with the same value")
	plain, pruned := report.Series{Name: "minimax"}, report.Series{Name: "alpha-beta"}
	for depth := 1; depth <= deepest; depth++ {
		n, err := study.Step(t.Lab, fmt.Sprint("nodes-", depth), func() (nodeCounts, error) { return t.searchBothWays(ctx, depth, positions) })
		if err != nil {
			return err
		}
		plain.Add(float64(depth), n.Minimax)
		pruned.Add(float64(depth), n.AlphaBeta)
		table.Add(report.Count(depth), report.Count(int(math.Round(n.Minimax))), report.Count(int(math.Round(n.AlphaBeta))),
			report.Number("%.1f", n.Minimax/n.AlphaBeta), report.Number("%.0f", n.PercentAlike))
	}
	t.figure(fmt.Sprintf("nodes at depth %d, minimax", deepest), "%.0f", unpublished, exactly(plain.Last()))
	t.figure(fmt.Sprintf("nodes at depth %d, alpha-beta", deepest), "%.0f", unpublished, exactly(pruned.Last()))
	t.Page.Heading("Pruning")
	t.Page.Say(fmt.Sprintf("The mean nodes of a search by material, with no move ordering, in positions after 0 to %d random plies. "+
		"Pruning leaves the value as it is, so it changes the cost of a depth and not its strength.", positions-1))
	t.Page.Table("pruning", table)
	t.Page.Figure("nodes", report.Chart{X: "depth", Y: "nodes", LogY: true, Series: []report.Series{plain, pruned}}, "The nodes of one search.")
	return nil
}

func (t *trial) strengthByDepth(ctx context.Context, deepest int) error {
	games := t.sized(1000, 100)
	table := report.NewTable("depth", "score against random", "score against depth 2")
	curves := []report.Series{{Name: "against random"}, {Name: "against depth 2"}}
	for depth := 1; depth <= deepest; depth++ {
		row := []report.Cell{report.Count(depth)}
		for i, opponent := range []string{"random", "wpc"} {
			m := arena.Match{Openings: arena.RandomOpenings(t.Env.Game.OpeningPlies()), Seed: random.Derive(t.Seed, random.Comparing), Games: games}
			var err error
			if m.A, err = t.Agent("wpc", "wpc", search.Options{Depth: depth}); err != nil {
				return err
			}
			if m.B, err = t.Agent(opponent, opponent, search.Options{Depth: 2}); err != nil {
				return err
			}
			record, err := t.Measure(ctx, fmt.Sprint("depth-", depth, "-", opponent), m)
			if err != nil {
				return err
			}
			row = append(row, report.Range("%.3f", record.ScoreEstimate()))
			curves[i].Points = append(curves[i].Points, report.Point{X: float64(depth), Estimate: record.ScoreEstimate()})
		}
		table.Add(row...)
	}
	t.figure(fmt.Sprintf("depth %d against depth 2, score", deepest), "%.3f", unpublished, curves[1].Points[deepest-1].Estimate)
	t.Page.Heading("Strength")
	t.Page.Say(fmt.Sprintf("Material, with a king worth 1.5 men, in %s games from random openings.", report.Count(games)))
	t.Page.Table("strength", table)
	t.Page.Figure("strength", report.Chart{X: "depth", Y: "score", Series: curves}, "Scores, with 95% intervals.")
	return nil
}
