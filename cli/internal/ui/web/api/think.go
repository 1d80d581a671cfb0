package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/review"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/search"
)

// question is a request that an agent answers. A depth or a time takes the place of all the agent's own limits.
type question struct {
	line
	Agent   string  `json:"agent"`
	Depth   int     `json:"depth"`
	Seconds float64 `json:"seconds"`
}

// agent returns a copy of the one that a question names, with its limits.
func (s *Service) agent(game *games.Game, asked question) (*agents.Agent, error) {
	offered := s.offer.Agents(game)
	var known []string
	for _, agent := range offered {
		known = append(known, agent.Name)
	}
	i := slices.Index(known, cmp.Or(asked.Agent, usualAgent(game, offered)))
	if i < 0 {
		return nil, suggest.Unknown("agent", asked.Agent, known)
	}
	agent := *offered[i]
	switch {
	case asked.Depth < 0 || asked.Depth > search.MaxDepth:
		return nil, fmt.Errorf("depth must be from 1 to %d", search.MaxDepth)
	case asked.Seconds < 0 || asked.Seconds > s.offer.Patience.Seconds():
		return nil, fmt.Errorf("seconds must be above 0, and at most %g", s.offer.Patience.Seconds())
	case asked.Depth > 0 && !agent.Has("depth"):
		return nil, fmt.Errorf("depth has no effect on %s: it needs an agent such as wpc", agent.Name)
	case asked.Seconds > 0 && !agent.Has("time"):
		return nil, fmt.Errorf("seconds has no effect on %s: it needs an agent that searches", agent.Name)
	case asked.Depth > 0 || asked.Seconds > 0:
		agent.Depth, agent.Nodes = asked.Depth, 0
		agent.Time = time.Duration(asked.Seconds * float64(time.Second))
	}
	s.guard(&agent)
	return &agent, nil
}

// guard limits an agent's time without changing how it searches, as a clock would. A context's deadline is not
// enough: in WebAssembly no timer fires during a search.
func (s *Service) guard(agent *agents.Agent) {
	if !agent.Searches() {
		return
	}
	if agent.Search == search.MCTS && agent.Time == 0 {
		agent.Nodes = cmp.Or(agent.Nodes, search.DefaultSimulations)
	}
	agent.Options = agent.Settled()
	agent.Search = agent.Kind()
	agent.Time = min(cmp.Or(agent.Time, s.offer.Patience), s.offer.Patience)
}

// turnToSearch waits for a free core, and returns the context for a search on it.
func (s *Service) turnToSearch(request context.Context) (ctx context.Context, done func(), err error) {
	select {
	case s.searching <- struct{}{}:
	case <-time.After(s.offer.Patience):
		return nil, nil, ErrBusy
	case <-request.Done():
		return nil, nil, request.Err()
	}
	ctx, cancel := context.WithTimeoutCause(request, s.offer.Patience, search.ErrStop)
	return ctx, func() {
		cancel()
		<-s.searching
	}, nil
}

// consult has the agent of a question do some work, in its turn.
func consult[Reply any](ctx context.Context, s *Service, asked question, c games.Cursor,
	work func(context.Context, *agents.Agent) (Reply, error),
) (none Reply, err error) {
	agent, err := s.agent(c.Game(), asked)
	if err != nil {
		return none, err
	}
	ctx, done, err := s.turnToSearch(ctx)
	if err != nil {
		return none, err
	}
	defer done()
	return work(ctx, agent)
}

type moveRequest struct {
	question
	Seed *uint64 `json:"seed"` // of ties and noise
}

type choice struct {
	Move string `json:"move"`
}

func (s *Service) move(ctx context.Context, asked moveRequest) (choice, error) {
	c, err := s.replayUnfinished(asked.line)
	if err != nil {
		return choice{}, err
	}
	seed := cmp.Or(asked.Seed, new(rand.Uint64()))
	return consult(ctx, s, asked.question, c, func(ctx context.Context, agent *agents.Agent) (choice, error) {
		m, err := agent.Choose(ctx, c, *seed)
		if err != nil {
			return choice{}, err
		}
		return choice{c.MoveText(m)}, nil
	})
}

type analysisView struct {
	Depth  int         `json:"depth"`
	ByBook bool        `json:"by_book"`
	Values []valueView `json:"values"` // in the agent's order of preference, which for MCTS is by visits
}

type valueView struct {
	Move    string  `json:"move"`
	Value   float64 `json:"value"`
	Outcome int     `json:"outcome"`
	Plies   int     `json:"plies"`

	Certainty string   `json:"certainty"`
	Margin    *int     `json:"margin"`
	Line      []string `json:"line"`
}

func (s *Service) values(ctx context.Context, asked question) (analysisView, error) {
	const wide = 200 // moves, past which to value each one deeply would keep a person waiting
	c, err := s.replayUnfinished(asked.line)
	if err != nil {
		return analysisView{}, err
	}
	return consult(ctx, s, asked, c, func(ctx context.Context, agent *agents.Agent) (analysisView, error) {
		if len(c.Moves()) > wide && asked.Depth == 0 && asked.Seconds == 0 {
			agent.Depth = 1
		}
		return analyze(ctx, agent, c)
	})
}

func analyze(ctx context.Context, agent *agents.Agent, c games.Cursor) (analysisView, error) {
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return analysisView{}, err
	}
	analysis, err := analyzer.Analyze(ctx, c)
	if err != nil {
		return analysisView{}, err
	}
	view := analysisView{Depth: analysis.Depth, ByBook: analysis.ByBook}
	for _, line := range analysis.Lines {
		value := valueView{
			Move: c.MoveText(line.Move), Value: agent.Value(line.Score), Certainty: line.Certainty.String(), Margin: line.Margin,
			Line: display.Line(c, line, games.Cursor.MoveText),
		}
		value.Outcome, value.Plies, _ = line.Score.Outcome()
		view.Values = append(view.Values, value)
	}
	return view, nil
}

type verdictView struct {
	review.Verdict
	BestCells []int `json:"best_cells"`
}

// review judges the last of a request's moves.
func (s *Service) review(ctx context.Context, asked question) (verdictView, error) {
	c, err := s.replay(asked.line)
	if err != nil {
		return verdictView{}, err
	}
	if len(c.History()) == 0 {
		return verdictView{}, errors.New("there is no move to judge")
	}
	played := c.History()[len(c.History())-1]
	c.Pop()
	return consult(ctx, s, asked, c, func(ctx context.Context, agent *agents.Agent) (verdictView, error) {
		verdict, err := review.Move(ctx, review.Deeper(c.Game(), *agent), c, played)
		if err != nil {
			return verdictView{}, err
		}
		best, err := c.ParseMove(verdict.Best)
		if err != nil {
			return verdictView{}, err
		}
		return verdictView{verdict, cellsOf(c, best)}, nil
	})
}
