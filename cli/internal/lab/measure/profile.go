package measure

import (
	"context"
	"math"

	"github.com/spar/spar/internal/base/portable"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/search"
)

// ProfileOpponents show whether a champion is good only against the one that it trained with.
var ProfileOpponents = []struct {
	Name, spec string
	deeper     int
}{{"random", "random", 0}, {"wpc, as deep", "wpc", 0}, {"wpc, one ply deeper", "wpc", 1}}

// ProfileDepth is the greatest depth of a profile.
const ProfileDepth = 4

// profile plays the champion at each depth, with games in proportion to the run. A game with many moves
// leaves out the depths that would cost more than that.
func (e Examiner) profile(ctx context.Context, result learn.Result) (figures []Figure, err error) {
	const narrow = 12
	e.Watch("at other depths")
	moves := e.Survey().Branching()
	for depth := 1; depth <= ProfileDepth; depth++ {
		for i, o := range ProfileOpponents {
			dearer := portable.Exp(0.8 * float64(depth+o.deeper-result.Champion.Depth) * portable.Log(moves))
			share := int(math.Min(float64(e.thinned(result.Games, examThinning))/100/dearer/float64(e.widthCost()), 1e6))
			if share < 2 && moves > narrow {
				continue
			}
			opponent, err := e.Agents.Load(e.Game, o.spec, search.Options{Depth: depth + o.deeper})
			if err != nil {
				return nil, err
			}
			match, err := e.exam(result.Champion, opponent, examGames(share, 2, 200), 2, uint64(depth), uint64(i))
			if err != nil {
				return nil, err
			}
			match.A.Depth = depth
			outcomes, err := e.Venue.Play(ctx, match)
			if err != nil {
				return nil, err
			}
			figures = append(figures, Figure{Opponent: o.Name, Openings: e.Openings, Depth: depth, Record: RecordOf(outcomes[0])})
		}
	}
	return figures, nil
}
