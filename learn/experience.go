package learn

import (
	"cmp"
	"context"
	"errors"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// TD says how games become targets, by TD(λ). The search that chooses a move also values its position.
type TD struct {
	Depth   int     // of that search
	Explore float64 // the chance of a random move, at which a return is cut
	Solve   int     // the moves left at which the game's own solver, if it has one, takes over
	Return
	Rewards
}

// Rewards make a finished game worth Win for the sign of its result, and Margin for each point of its margin.
type Rewards struct{ Win, Margin float64 }

// Of returns what a result is worth.
func (r Rewards) Of(sign, margin int) float64 {
	if sign == 0 {
		return 0
	}
	return float64(r.Win*float64(sign)) + float64(r.Margin*float64(margin))
}

// Experience is a game with a target for the position before each move that followed its opening.
type Experience struct {
	games.Transcript
	Targets []float32
}

func (e Experience) examples(c games.Cursor, inputs models.Inputs) ([]models.Example, error) {
	opening := len(e.Moves) - len(e.Targets)
	if opening < 0 || len(e.Targets) == 0 {
		return nil, errors.New("a game has no targets, or more than moves")
	}
	if err := c.Replay(e.Transcript); err != nil {
		return nil, err
	}
	dataset := NewDataset(c.Game(), inputs, len(e.Targets))
	for len(c.History()) > opening {
		c.Pop()
		dataset.Add(c.Here().At(0)).Target = e.Targets[len(c.History())-opening]
	}
	return dataset.Examples, nil
}

// Experience has a model play some games on this machine, as [Task.Episodes] does, and gives them targets.
func (t *Task) Experience(ctx context.Context, model *models.Model, count int, td TD) ([]Experience, error) {
	learner, err := agents.FromModel(t.Game, "the learner", model)
	if err != nil {
		return nil, err
	}
	learner.Options = t.options()
	learner.Depth = td.Depth
	pairings, err := t.scheduleStep(1, count)
	if err != nil {
		return nil, err
	}
	matches, err := t.matches([]*agents.Agent{learner}, learner, pairings)
	if err != nil {
		return nil, err
	}
	singles := singleGames(matches)
	played, outcomes := make([]Experience, len(singles)), make(arena.Outcomes, len(singles))
	td.Explore = max(td.Explore, t.settings.Epsilon)
	err = t.Arena.Each(ctx, len(singles), func(ctx context.Context, c games.Cursor, i int) (err error) {
		played[i], outcomes[i], err = td.play(ctx, c, singles[i])
		return err
	})
	t.count(outcomes)
	return played, stoppedInPlay(err)
}

// Examples returns the positions of each of some games.
func (t *Task) Examples(ctx context.Context, played []Experience) ([][]models.Example, error) {
	examples := make([][]models.Example, len(played))
	err := t.Arena.Each(ctx, len(played), func(_ context.Context, c games.Cursor, i int) (err error) {
		examples[i], err = played[i].examples(c, t.Inputs)
		return err
	})
	return examples, err
}

// singleGames cuts matches into matches of one game.
func singleGames(matches []arena.Match) (singles []arena.Match) {
	for _, m := range matches {
		stride := 1
		if m.A == m.B { // with the colours swapped it would be the same game, so each gets its own opening
			stride = 3
		}
		for range m.Games {
			single := m
			single.Games = 1
			singles = append(singles, single)
			m.From += stride
		}
	}
	return singles
}

func (td TD) play(ctx context.Context, c games.Cursor, m arena.Match) (Experience, arena.Outcome, error) {
	analyzer, err := m.A.NewAnalyzer()
	if err != nil {
		return Experience{}, arena.Outcome{}, err
	}
	notes := &notebook{td: td, learner: m.A, analyzer: analyzer}
	m.A, m.B = notes.watching(m.A), notes.watching(m.B)
	outcome, err := m.Play(ctx, c, m.From)
	if err != nil {
		return Experience{}, outcome, err
	}
	notes.plies = append(notes.plies, Ply{Turn: c.Turn(), Value: float32(td.Of(c.Result().For(c.Turn())))})
	return Experience{Transcript: c.Transcript(), Targets: td.All(notes.plies)}, outcome, nil
}

// notebook holds what the learner makes of each position of one game.
type notebook struct {
	td       TD
	learner  *agents.Agent
	analyzer search.Analyzer
	plies    []Ply
}

// watching returns an agent whose positions go into the notebook.
func (n *notebook) watching(agent *agents.Agent) *agents.Agent {
	return &agents.Agent{Name: agent.Name, Player: func(seed uint64) search.Player {
		p := &watched{notebook: n, rng: random.New(seed)}
		if agent != n.learner {
			p.opponent = agent.NewPlayer(seed)
		}
		return p
	}}
}

type watched struct {
	*notebook
	opponent search.Player // nil for the learner's own side
	rng      *random.Stream
}

func (p *watched) Move(ctx context.Context, c games.Cursor) (move games.Move, err error) {
	best, ply, err := p.judge(ctx, c)
	if err != nil {
		return 0, err
	}
	switch {
	case p.opponent != nil:
		move, err = p.opponent.Move(ctx, c)
	case p.rng.Happens(p.td.Explore):
		move = c.Moves()[p.rng.IntN(len(c.Moves()))]
	case p.learner.SecondBest > 0 && p.rng.Happens(p.learner.SecondBest):
		second := *p.learner
		second.SecondBest, second.Epsilon = 1, 0
		move, err = second.Choose(ctx, c, p.rng.Uint64())
	default:
		move = best
	}
	ply.OffPolicy = ply.OffPolicy || move != best
	p.plies = append(p.plies, ply)
	return move, err
}

// judge returns the best move, and what the position is worth.
func (n *notebook) judge(ctx context.Context, c games.Cursor) (games.Move, Ply, error) {
	ply := Ply{Turn: c.Turn()}
	if n.td.Solve > 0 && c.Left() <= n.td.Solve {
		solution, err := c.Solve(ctx, func(int) {})
		if !errors.Is(err, errors.ErrUnsupported) {
			ply.Value = float32(n.td.Of(solution.Outcome, *cmp.Or(solution.Margin, new(int))))
			ply.OffPolicy = true // nothing that follows can improve on it
			return solution.Best, ply, err
		}
	}
	best, err := n.analyzer.Best(ctx, c)
	ply.Value = float32(n.learner.Value(best.Score))
	if sign, _, margin := best.Score.Outcome(); sign != 0 {
		ply.Value = float32(n.td.Of(sign, margin))
	}
	return best.Move, ply, err
}

func (p *watched) Close() error { return agents.Close(p.opponent) }
