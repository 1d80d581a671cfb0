// Package gym is where the models of any learner play: its opponents, its openings and the play-off.
package gym

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Gym is a run's [learn.Settings] with every name resolved: the place where its models play.
type Gym struct {
	Game      *games.Game // with the settings' MaxPlies
	Inputs    models.Inputs
	Init      *models.Model   // nil for a run from scratch
	Opponents []*agents.Agent // each once
	Yardstick *agents.Agent
	Arena     *arena.Arena
	Hall      []*models.Model // of fame, which the learner keeps up to date

	settings *learn.Settings
	venue    arena.Venue
	turns    []int // the order in which the Opponents are played
	openings []arena.Openings
}

// IsOwn reports whether an opponent is [learn.Self] or [learn.Fame].
func IsOwn(spec string) bool { return spec == learn.Self || spec == learn.Fame }

// Induct returns the hall of fame after a step that a leader has ended.
func Induct[T any](s *learn.Settings, hall []T, step int, leader T) []T {
	if !slices.Contains(s.Opponents, learn.Fame) || step%s.FameEvery != 0 {
		return hall
	}
	return append([]T{leader}, hall[:min(len(hall), s.Fame-1)]...)
}

// New checks the settings, and loads all that they name.
func New(s *learn.Settings, env learn.Env) (*Gym, error) {
	if env.Game == nil {
		return nil, errors.New("a run needs a game")
	}
	if err := cmp.Or(env.Game.Err(), settings.Of(s).Check()); err != nil {
		return nil, err
	}
	if len(s.Opponents) == 0 || len(s.Openings) == 0 {
		return nil, errors.New("opponents and openings need at least one entry each")
	}
	game := env.Game.WithMaxPlies(s.MaxPlies)
	g := &Gym{Game: game, Arena: arena.New(game, env.Workers), settings: s, venue: env.Venue}
	if g.venue == nil {
		g.venue = g.Arena
	}
	for _, spec := range s.Openings {
		openings, err := arena.LoadTrainingOpenings(cmp.Or(env.Context, context.Background()), game, spec)
		if err != nil {
			return nil, err
		}
		g.openings = append(g.openings, openings)
	}
	if err := g.loadAgents(env.Agents); err != nil {
		return nil, err
	}
	return g, g.loadInputs(env.Agents)
}

func (g *Gym) options() search.Options {
	return search.Options{Depth: g.settings.Depth, SecondBest: g.settings.SecondBest, Epsilon: g.settings.Epsilon}
}

func (g *Gym) loadAgents(catalog agents.Catalog) (err error) {
	for _, spec := range g.settings.Opponents {
		turn := slices.IndexFunc(g.Opponents, func(a *agents.Agent) bool { return a.Name == spec })
		if turn < 0 {
			opponent := &agents.Agent{Name: spec}
			if !IsOwn(spec) {
				if opponent, err = catalog.Load(g.Game, spec, g.options()); err != nil {
					return fmt.Errorf("opponents: %w", err)
				}
			}
			turn, g.Opponents = len(g.Opponents), append(g.Opponents, opponent)
		}
		g.turns = append(g.turns, turn)
	}
	if g.Yardstick, err = catalog.Load(g.Game, g.settings.Yardstick, search.Options{Depth: g.settings.Depth}); err != nil {
		return fmt.Errorf("yardstick: %w", err)
	}
	return nil
}

// ShareEqually gives each opponent the same share of the games, however often it is named.
func (g *Gym) ShareEqually() {
	slices.Sort(g.turns)
	g.turns = slices.Compact(g.turns)
}

// Bout is a match whose agent A has yet to be chosen.
type Bout struct {
	arena.Match
	Opponent int // B's place among the gym's Opponents
}

// Deal shares out some games, pair by pair, among the opponents and the openings. Round 1 goes on
// where round 0 left off, so that even rounds of one pair meet them all.
func (g *Gym) Deal(seed uint64, round, count int) []Bout {
	pairs := (count + 1) / 2
	first := round * pairs
	bouts := make([]Bout, len(g.Opponents)*len(g.openings))
	for pair := range pairs {
		lap, turn := (first+pair)/len(g.turns), (first+pair)%len(g.turns)
		opponent, opening := g.turns[turn], (lap+turn)%len(g.openings)
		i := opponent*len(g.openings) + opening
		bouts[i] = Bout{Opponent: opponent, Match: arena.Match{
			B:        g.Opponents[opponent],
			Openings: g.openings[opening],
			Seed:     random.Derive(seed, uint64(round), uint64(i)),
			Games:    bouts[i].Games + min(2, count-2*pair),
		}}
		bouts[i].From = bouts[i].Games % 2 * int(bouts[i].Seed%2) // the colour of an odd game is drawn by lot
	}
	return slices.DeleteFunc(bouts, func(b Bout) bool { return b.Games == 0 })
}

// Opponent returns the agent B of a bout, given the run's leading one.
func (g *Gym) Opponent(b Bout, self *agents.Agent) (opponent *agents.Agent, err error) {
	switch {
	case b.B.Name == learn.Fame && len(g.Hall) > 0:
		if opponent, err = agents.FromModel(g.Game, learn.Fame, g.Hall[b.Seed>>1%uint64(len(g.Hall))]); err == nil {
			opponent.Options = self.Options
		}
		return opponent, err
	case IsOwn(b.B.Name):
		return self, nil
	}
	return b.B, nil
}

// Play has each model play the same bouts, so that luck in the openings favours none of them. It
// returns the outcomes of each model against each of the Opponents. The first model is [learn.Self].
func (g *Gym) Play(ctx context.Context, candidates []*models.Model, bouts []Bout) ([][]arena.Outcomes, error) {
	matches := make([]arena.Match, len(candidates)*len(bouts))
	err := g.Arena.Each(ctx, len(candidates), func(_ context.Context, _ games.Cursor, i int) error {
		agent, err := agents.FromModel(g.Game, "the learner", candidates[i])
		if err != nil {
			return fmt.Errorf("a model in training: %w", err)
		}
		agent.Options = g.options()
		for b, bout := range bouts {
			bout.A = agent
			matches[i*len(bouts)+b] = bout.Match
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for b, bout := range bouts {
		opponent, err := g.Opponent(bout, matches[0].A)
		if err != nil {
			return nil, err
		}
		for i := range candidates {
			matches[i*len(bouts)+b].B = opponent
		}
	}
	played, err := g.venue.Play(ctx, matches...)
	if err != nil {
		return nil, err
	}
	outcomes := make([][]arena.Outcomes, len(candidates))
	for i := range outcomes {
		outcomes[i] = make([]arena.Outcomes, len(g.Opponents))
		for b, bout := range bouts {
			outcomes[i][bout.Opponent] = append(outcomes[i][bout.Opponent], played[i*len(bouts)+b]...)
		}
	}
	return outcomes, nil
}
