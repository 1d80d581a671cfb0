package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
)

// Margins say how far a deep search tends to lie from a shallow one, in one evaluator's own scale. They follow from
// the game and the evaluator alone. The zero value has yet to be measured.
type Margins struct {
	once    sync.Once
	byDepth [MaxDepth + 1]margin

	capturesAreCompulsory bool

	scaleOnce sync.Once
	scale     float32
}

// margin is how far a deep search may rise above a shallow one, and fall below it. They differ if the evaluator
// undervalues having the move.
type margin struct{ rise, fall float32 }

const (
	measuredDepth = 4
	// The width of the margins. Wider ones scored less in Othello, and no more in checkers. A cut on the static
	// score alone has no search behind it, and gets more.
	searchedDeviations = 0.75
	staticDeviations   = 1.0
	growth             = 0.05 // of the deviation, for each ply past those that are measured
)

// shallowDepth is the depth of the search that predicts a deeper one: about half, with the same side moving last.
func shallowDepth(depth int) int {
	if depth <= 2 {
		return 0
	}
	return depth/4*2 + depth%2
}

func (m *Margins) at(depth int) (_ margin, isKnown bool) {
	return m.byDepth[depth], m.byDepth[depth] != margin{}
}

// deviation is the usual size of what two plies change, or 0 if they change nothing.
func (m *Margins) deviation() float32 {
	return (m.byDepth[2].rise + m.byDepth[2].fall) / (2 * staticDeviations)
}

// mustCapture reports whether the mover has captures that it may not decline.
func (m *Margins) mustCapture(c games.Cursor) bool {
	return m.capturesAreCompulsory && c.Captures(c.Moves()[0])
}

// Measure searches some positions of the evaluator's own games, unless that has been done.
func (m *Margins) Measure(game *games.Game, e Evaluator) {
	m.once.Do(func() {
		m.capturesAreCompulsory = capturesAreCompulsory(game)
		samples := m.sample(game, e)
		for depth := 1; depth <= MaxDepth; depth++ {
			mean, deviation, isMeasured := spread(samples, depth)
			width := searchedDeviations * deviation
			if shallowDepth(depth) == 0 {
				width = staticDeviations * deviation
			}
			if isMeasured {
				m.byDepth[depth] = margin{rise: float32(float64(width) + mean), fall: float32(float64(width) - mean)}
			} else if depth > 2 {
				before := m.byDepth[depth-2]
				grown := float32((1 + float64(growth*float64(depth))) / (1 + float64(growth*float64(depth-2))))
				m.byDepth[depth] = margin{rise: before.rise * grown, fall: before.fall * grown}
			}
		}
	})
}

// Scale returns the usual size of the evaluator's values: the median of those that are not 0, in random games.
func (m *Margins) Scale(game *games.Game, e Evaluator) float32 {
	m.scaleOnce.Do(func() {
		const samples = 20 // games, which give it within about a fifth
		c, rng, s := game.NewCursor(), random.New(0), New(e, Options{}, 0)
		sizes := []Score{}
		for range samples {
			for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
				if score := s.Static(c); score != 0 {
					sizes = append(sizes, max(score, -score))
				}
			}
		}
		slices.Sort(sizes)
		m.scale = 1
		if len(sizes) > 0 {
			m.scale = sizes[len(sizes)/2].evaluation()
		}
	})
	return m.scale
}

// capturesAreCompulsory reports whether some random games have captures, and never another move beside them.
func capturesAreCompulsory(game *games.Game) (hasSeenOne bool) {
	const samples = 20
	c, rng := game.NewCursor(), random.New(0)
	for n := 0; n < samples && game.HasCaptures(); n++ {
		for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			if !slices.ContainsFunc(c.Moves(), c.Captures) {
				continue
			}
			if slices.ContainsFunc(c.Moves(), func(m games.Move) bool { return !c.Captures(m) }) {
				return false
			}
			hasSeenOne = true
		}
	}
	return hasSeenOne
}

// sample returns, for some quiet positions, the static score and then the score at each depth that could be afforded.
func (m *Margins) sample(game *games.Game, e Evaluator) (samples [][]Score) {
	const (
		positions = 200 // which give a deviation within a tenth
		mostGames = 200
		nodes     = 4000 // for each, which keeps measuring to a fraction of a second
		explore   = 0.15 // the chance of a random move, which keeps the games apart
		taken     = 0.25 // the share of the positions, so that they come from many games
	)
	s := New(e, Options{Search: Selective, Depth: measuredDepth}, 0)
	s.Margins.capturesAreCompulsory, s.selective.without = m.capturesAreCompulsory, probCuts
	c, rng := game.NewCursor(), random.New(0)
	for n := 0; n < mostGames && len(samples) < positions; n++ {
		for c.Reset(); len(c.Moves()) > 0 && len(samples) < positions; {
			if len(c.Moves()) > 1 && !m.mustCapture(c) && rng.Happens(taken) {
				samples = append(samples, s.scoresByDepth(c, nodes))
			}
			move := rng.IntN(len(c.Moves()))
			if len(c.History()) >= game.OpeningPlies() && !rng.Happens(explore) {
				move = s.bestChild(c, 0).index()
			}
			c.Push(c.Moves()[move])
		}
	}
	// A game that is as good as decided swings widely, to no effect.
	size := func(scores []Score) Score { return max(scores[0], -scores[0]) }
	slices.SortStableFunc(samples, func(a, b []Score) int { return cmp.Compare(size(a), size(b)) })
	return samples[:len(samples)*3/4]
}

func (s *Searcher) scoresByDepth(c games.Cursor, nodes int) []Score {
	scores := []Score{s.Static(c)}
	s.nodes = 0
	s.impose(context.Background(), nodes, 0)
	defer s.lift()
	for depth := 1; depth <= measuredDepth; depth++ {
		score := s.pvs(c, depth, 0, -infinity, infinity, scores[0])
		if s.stopped {
			break
		}
		scores = append(scores, score)
	}
	return scores
}

// spread returns the mean and the deviation of what a depth adds to its shallow search, if most samples reached it.
// The few largest differences count as no more than the next, and so does a game that the depth decides.
func spread(samples [][]Score, depth int) (mean, deviation float64, isMeasured bool) {
	const (
		fewest = 10
		usual  = 0.98 // the share of the differences that count in full
	)
	var differences, sizes []float64
	for _, scores := range samples {
		switch shallow := shallowDepth(depth); {
		case depth >= len(scores) || !scores[shallow].isEvaluation():
		case scores[depth].isEvaluation():
			difference := float64(scores[depth].evaluation() - scores[shallow].evaluation())
			differences, sizes = append(differences, difference), append(sizes, math.Abs(difference))
		default:
			differences = append(differences, math.Copysign(math.MaxFloat32, float64(scores[depth])))
		}
	}
	if len(sizes) < fewest || len(differences) < len(samples)/2 {
		return 0, 0, false
	}
	slices.Sort(sizes)
	limit, squares := sizes[int(usual*float64(len(sizes)-1))], 0.0
	for _, difference := range differences {
		difference = min(max(difference, -limit), limit)
		mean += difference / float64(len(differences))
		squares += difference * difference / float64(len(differences))
	}
	return mean, math.Sqrt(max(squares-float64(mean*mean), 0)), true
}
