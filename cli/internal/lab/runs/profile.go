package runs

import (
	"context"
	"fmt"
	"math"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/search"
)

// profileOpponents show whether a champion is good only against the one that it trained with.
var profileOpponents = []struct {
	name, spec string
	deeper     int
}{{"random", "random", 0}, {"wpc, as deep", "wpc", 0}, {"wpc, one ply deeper", "wpc", 1}}

const profileDepth = 4

// branching returns the mean number of moves in a random game.
func branching(game *games.Game) float64 {
	c, rng, moves := game.NewCursor(), random.New(0), 0
	for ; len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
		moves += len(c.Moves())
	}
	return float64(moves+1) / float64(len(c.History())+1)
}

// profile plays the champion at each depth, with games in proportion to the run. A game with many moves
// leaves out the depths that would cost more than that.
func (r *runner) profile(ctx context.Context, result learn.Result) (figures []Figure, err error) {
	const narrow = 12
	moves := branching(r.game)
	for depth := 1; depth <= profileDepth; depth++ {
		for i, o := range profileOpponents {
			dearer := portable.Exp(0.8 * float64(depth+o.deeper-result.Champion.Depth) * portable.Log(moves))
			share := int(math.Min(float64(result.Games)/100/dearer/float64(widthCost(r.game)), 1e6))
			if share < 2 && moves > narrow {
				continue
			}
			opponent, err := r.env.Agents.Load(r.game, o.spec, search.Options{Depth: depth + o.deeper})
			if err != nil {
				return nil, err
			}
			match, err := r.exam(result.Champion, opponent, examGames(share, 2, 200), 2, uint64(depth), uint64(i))
			if err != nil {
				return nil, err
			}
			match.A.Depth = depth
			outcomes, err := r.journal.Play(ctx, match)
			if err != nil {
				return nil, err
			}
			figures = append(figures, Figure{Opponent: o.name, Openings: r.TestOpenings(), Depth: depth, Record: RecordOf(outcomes[0])})
		}
	}
	return figures, nil
}

func (s *Snapshot) addProfile(p *report.Page) {
	if len(s.Summary.Profile) == 0 {
		return
	}
	chart := report.Chart{X: "the champion's depth", Y: "score"}
	for _, o := range profileOpponents {
		series := report.Series{Name: o.name}
		for _, f := range s.Summary.Profile {
			if f.Opponent == o.name {
				f.plot(&series, f.Depth)
			}
		}
		chart.Series = append(chart.Series, series)
	}
	p.Heading("At other depths")
	if len(chart.Table().Rows) > 0 {
		p.Figure("profile", chart, fmt.Sprintf("The champion on %s openings, with 95%% intervals. A specialist falls off away from the depth and the "+
			"opponents that it trained with. Deep games are dear, so a short run plays few; match --depth %d plays more.", s.TestOpenings(), profileDepth))
	}
	table := figureTable(s.Summary.Profile)
	table.Details = true
	p.Table("profile", table)
}
