package arena

import (
	"cmp"
	"context"
	"errors"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

// Lesson says how games are played to be learned from.
type Lesson struct {
	// IsValued has A value every position, the opponent's too. The search that does so also chooses A's moves.
	IsValued bool
	Explore  float64 // the chance that A then plays a random move instead
	Solve    int     // the moves left at which the game's own solver, if it has one, takes over from that search
	IsEarly  bool    // the learner fits the round before meanwhile, so it cannot be saved now
}

// Valuation is what a position is worth to its side to move.
type Valuation struct {
	Turn  games.Side
	Value float32 // by the search, unless the result IsKnown

	IsKnown      bool
	Sign, Margin int // of a result that is known

	// IsFinal says that what followed tells no more of the position: it is solved, or the move played was not the best.
	IsFinal bool
}

// playValued plays a game of a valued lesson.
func (m Match) playValued(ctx context.Context, c games.Cursor, n int) (Outcome, error) {
	analyzer, err := m.A.NewAnalyzer()
	if err != nil {
		return Outcome{}, err
	}
	v := &valuer{Lesson: *m.Lesson, learner: m.A, analyzer: analyzer}
	m.A, m.B, m.Lesson = v.valuing(m.A), v.valuing(m.B), nil
	outcome, err := m.Play(ctx, c, n)
	if err != nil {
		return outcome, err
	}
	end := Valuation{Turn: c.Turn(), IsKnown: true}
	end.Sign, end.Margin = outcome.Result().For(c.Turn())
	outcome.Valuations = new(append(v.valuations, end))
	return outcome, nil
}

// valuer values the positions of one game for the learner.
type valuer struct {
	Lesson
	learner    *agents.Agent
	analyzer   search.Analyzer
	valuations []Valuation
}

// value returns the best move, and what the position is worth.
func (v *valuer) value(ctx context.Context, c games.Cursor) (games.Move, Valuation, error) {
	if v.Solve > 0 && c.Left() <= v.Solve {
		solution, err := c.Solve(ctx, func(int) {})
		if !errors.Is(err, errors.ErrUnsupported) {
			margin := *cmp.Or(solution.Margin, new(int))
			return solution.Best, Valuation{Turn: c.Turn(), IsKnown: true, Sign: solution.Outcome, Margin: margin, IsFinal: true}, err
		}
	}
	best, err := v.analyzer.Best(ctx, c)
	sign, _, margin := best.Score.Outcome()
	return best.Move, Valuation{Turn: c.Turn(), Value: float32(v.learner.Value(best.Score)), IsKnown: sign != 0, Sign: sign, Margin: margin}, err
}

// valuing returns an agent that has each position valued before it moves.
func (v *valuer) valuing(agent *agents.Agent) *agents.Agent {
	return &agents.Agent{Name: agent.Name, Player: func(seed uint64) search.Player {
		p := &valuingPlayer{valuer: v, rng: random.New(seed)}
		if agent != v.learner {
			p.opponent = agent.NewPlayer(seed)
		}
		return p
	}}
}

type valuingPlayer struct {
	*valuer
	opponent search.Player // nil for the learner's own side
	rng      *random.Stream
}

func (p *valuingPlayer) Move(ctx context.Context, c games.Cursor) (move games.Move, err error) {
	best, valuation, err := p.value(ctx, c)
	if err != nil {
		return 0, err
	}
	switch {
	case p.opponent != nil:
		move, err = p.opponent.Move(ctx, c)
	case p.rng.Happens(p.Explore):
		move = c.Moves()[p.rng.IntN(len(c.Moves()))]
	case p.learner.SecondBest > 0 && p.rng.Happens(p.learner.SecondBest):
		second := *p.learner
		second.SecondBest, second.Epsilon = 1, 0
		move, err = second.Choose(ctx, c, p.rng.Uint64())
	default:
		move = best
	}
	if err != nil {
		return 0, err
	}
	valuation.IsFinal = valuation.IsFinal || move != best
	p.valuations = append(p.valuations, valuation)
	return move, nil
}

func (p *valuingPlayer) Close() error { return agents.Close(p.opponent) }
