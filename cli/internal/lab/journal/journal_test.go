package journal

import (
	"context"
	"errors"
	"reflect"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

var errStopped = errors.New("stopped")

// counter is a venue that counts its games, and stops once it has played a limit.
type counter struct{ games, limit int }

func (c *counter) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	if c.games >= c.limit {
		return nil, errStopped
	}
	for _, m := range matches {
		c.games += m.Games
	}
	return arena.New(othello.Game, 1).Play(ctx, matches...)
}

// saved is what a checkpoint keeps of a journal.
type saved struct {
	games arena.Outcomes
	keys  []Key
}

// play is a new process that goes on from s.
func (s *saved) play(t *testing.T, inner *counter, matches ...arena.Match) ([]arena.Outcomes, error) {
	venue := Venue{Inner: inner, Workers: 1, Games: &s.games, Keys: &s.keys, Rest: func(bool) error { return nil }}
	return venue.Play(t.Context(), matches...)
}

func learner(weight float32) *agents.Agent {
	model := &models.Model{Game: "othello", Depth: 1, Inputs: models.NewInputs(othello.Game, models.Planes, nil)}
	model.MLP = must.Get(models.NewMLP(len(model.Inputs.Names(othello.Game)), nil, models.Tanh, 1))
	model.MLP.Layers[0].Weights[20] = weight
	return must.Get(agents.FromModel(othello.Game, "the learner", model))
}

func load(spec string) *agents.Agent {
	return must.Get(agents.Catalog{}.Load(othello.Game, spec, search.Options{}))
}

func newMatch() arena.Match {
	return arena.Match{A: learner(1), B: load("wpc,depth=1"), Openings: arena.RandomOpenings(4), Seed: 1, Games: 10}
}

func direct(t *testing.T, matches ...arena.Match) []arena.Outcomes {
	return must.Get(arena.New(othello.Game, 1).Play(t.Context(), matches...))
}

func TestAStoppedMatchGoesOnAndRepeatsNoGame(t *testing.T) {
	var journal saved
	inner := &counter{limit: 5}
	if _, err := journal.play(t, inner, newMatch()); !errors.Is(err, errStopped) {
		t.Fatalf("it gave %v", err)
	}
	inner.limit = 100
	restored := newMatch()
	restored.A.Model.Inputs.Features = nil // as gob reads an empty list
	got := must.Get(journal.play(t, inner, restored))
	if inner.games != 10 || !reflect.DeepEqual(got, direct(t, newMatch())) {
		t.Errorf("%d games gave %v", inner.games, got)
	}
}

func TestAGameIsHandedOnlyToThoseWhoPlayedIt(t *testing.T) {
	for name, change := range map[string]func(*arena.Match){
		"weight":   func(m *arena.Match) { m.A = learner(-1) },
		"depth":    func(m *arena.Match) { m.A.Depth = 2 },
		"opponent": func(m *arena.Match) { m.B = load("random") },
		"sides":    func(m *arena.Match) { m.A, m.B = m.B, m.A },
		"openings": func(m *arena.Match) { m.Openings = m.Openings.HeldOut() },
		"seed":     func(m *arena.Match) { m.Seed++ },
		"number":   func(m *arena.Match) { m.From++ },
	} {
		var journal saved
		must.Get(journal.play(t, &counter{limit: 100}, newMatch(), newMatch()))
		other, inner := newMatch(), &counter{limit: 100}
		change(&other)
		got := must.Get(journal.play(t, inner, newMatch(), other))
		if inner.games != 10 || !reflect.DeepEqual(got, direct(t, newMatch(), other)) {
			t.Errorf("with another %s, %d new games gave %v", name, inner.games, got)
		}
	}
}

func TestGamesWithoutKeysArePlayedAgain(t *testing.T) {
	journal := saved{games: make(arena.Outcomes, 10)}
	if got := must.Get(journal.play(t, &counter{limit: 100}, newMatch())); !reflect.DeepEqual(got, direct(t, newMatch())) {
		t.Errorf("it gave %v", got)
	}
}
