package learn

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// drifter is a learner whose one weight takes a random walk. It changes its state before it plays.
type drifter struct {
	Settings
	Games int `toml:"games"`
}

type drift struct {
	task   *Task
	games  int
	Weight float32
}

func (d *drifter) Start(_ context.Context, task *Task) (State, Plan, error) {
	return &drift{task: task, games: d.Games, Weight: 1}, Plan{Games: 4}, nil
}

func (d *drift) Step(ctx context.Context) (Report, error) {
	d.Weight += float32(d.task.Random.Normal(1))
	results, err := d.task.Play(ctx, d.models(), d.games)
	if err == nil {
		d.Weight += float32(results[0].All()[0].Margin)
	}
	return Report{Leader: d.models()[0]}, err
}

func (d *drift) Finalists(context.Context) ([]*models.Model, error) { return d.models(), nil }

func (d *drift) models() []*models.Model { return []*models.Model{valuingCorners(d.task, d.Weight)} }

func newDrifter() *drifter {
	d := &drifter{Settings: Defaults(), Games: 4}
	d.Inputs, d.Depth, d.Budget, d.PlayOff = "features", 1, 24, 0
	d.Opponents, d.FameEvery = []string{Fame, "wpc"}, 1
	return d
}

// eavesdropper is a venue that calls a function before it plays.
type eavesdropper struct {
	arena.Venue
	listen func()
}

func (e eavesdropper) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	e.listen()
	return e.Venue.Play(ctx, matches...)
}

func TestACheckpointFromTheMidstOfAStepLeadsToTheSameChampion(t *testing.T) {
	var latest func() ([]byte, error)
	var checkpoints [][]byte
	venue := eavesdropper{Venue: arena.New(othello.Game, 1), listen: func() {
		if latest != nil {
			checkpoints = append(checkpoints, must.Get(latest()))
		}
	}}
	want := must.Get(Learn(t.Context(), newDrifter(), Env{Game: othello.Game, Venue: venue, Report: func(p Progress) error {
		latest = p.Checkpoint
		return nil
	}}))
	if len(checkpoints) != 5 || want.Games != 24 {
		t.Fatalf("it played %d games, with %d checkpoints", want.Games, len(checkpoints))
	}
	for i, checkpoint := range checkpoints {
		got := must.Get(Learn(t.Context(), newDrifter(), Env{Game: othello.Game, Resume: checkpoint}))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("checkpoint %d led to another champion", i+1)
		}
	}
}

func TestAStepCannotPlayMoreThanItsPlan(t *testing.T) {
	greedy := newDrifter()
	greedy.Games = 5
	_, err := Learn(t.Context(), greedy, Env{Game: othello.Game})
	must.Fail(t, err, "asks for 5 games, and its plan leaves this step 4")
}

// gambler is a drift that draws its finalist at random.
type gambler struct {
	*drift
	Unused int
}

func (g *gambler) Finalists(context.Context) ([]*models.Model, error) {
	return []*models.Model{valuingCorners(g.task, float32(g.task.Random.Normal(1)))}, nil
}

// starter is a learner with any state.
type starter struct {
	Settings
	state func(*Task) State
}

func (s *starter) Start(_ context.Context, task *Task) (State, Plan, error) {
	return s.state(task), Plan{Games: 4}, nil
}

func TestFinalistsDrawTheSameNumbersAfterAResume(t *testing.T) {
	learner := &starter{Settings: newDrifter().Settings, state: func(task *Task) State {
		return &gambler{drift: &drift{task: task, games: 1}}
	}}
	var last []byte
	want := must.Get(Learn(t.Context(), learner, Env{Game: othello.Game, Report: func(p Progress) (err error) {
		last, err = p.Checkpoint()
		return err
	}}))
	if got := must.Get(Learn(t.Context(), learner, Env{Game: othello.Game, Resume: last})); !reflect.DeepEqual(got, want) {
		t.Error("the last checkpoint led to another champion")
	}
}

func TestPrepareRefusesWhatCannotBeSaved(t *testing.T) {
	for state, want := range map[State]string{
		nil:                 "Start returned <nil>",
		(*drift)(nil):       "not nil",
		struct{ *drift }{}:  "pointer to a struct",
		&struct{ *drift }{}: "no exported field",
	} {
		learner := &starter{Settings: Defaults(), state: func(*Task) State { return state }}
		_, err := Prepare(t.Context(), learner, Env{Game: othello.Game})
		must.Fail(t, err, want)
	}
	_, err := Prepare(t.Context(), nil, Env{Game: othello.Game})
	must.Fail(t, err, "pointer to a struct")
}

// witness is a venue that notes the opponent of each match.
type witness struct {
	arena.Venue
	opponents []*models.Model
}

func (w *witness) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	w.opponents = append(w.opponents, matches[0].B.Model)
	return w.Venue.Play(ctx, matches...)
}

func TestTheOpponentSelfIsTheLastStepsLeader(t *testing.T) {
	d := newDrifter()
	d.Opponents = []string{Self}
	venue := &witness{Venue: arena.New(othello.Game, 1)}
	var leaders []*models.Model
	must.Get(Learn(t.Context(), d, Env{Game: othello.Game, Venue: venue, Report: func(p Progress) error {
		leaders = append(leaders, p.Leader)
		return nil
	}}))
	if !slices.Equal(venue.opponents[1:], leaders[:len(leaders)-1]) {
		t.Errorf("it played %v, and its leaders were %v", venue.opponents, leaders)
	}
}

// sinker is a state whose leader shuns the corners from its third step on.
type sinker struct{ drift }

func (s *sinker) Step(ctx context.Context) (Report, error) {
	s.Weight = 1.5 - float32(s.task.Step)
	_, err := s.task.Play(ctx, s.models(), s.games)
	return Report{Leader: s.models()[0]}, err
}

type sinking struct {
	Settings
}

func (*sinking) Start(_ context.Context, task *Task) (State, Plan, error) {
	return &struct {
		*sinker
		Saved bool
	}{sinker: &sinker{drift{task: task, games: 400}}}, Plan{Games: 400}, nil
}

func TestARunThatGetsWorseEndsWithAnEarlierLeader(t *testing.T) {
	s := &sinking{newDrifter().Settings}
	s.Opponents, s.Budget, s.PlayOff = []string{"random"}, 6000, 600
	champion := must.Get(Learn(t.Context(), s, Env{Game: othello.Game})).Champion
	if weight := champion.Graph.Links[0].Weight; weight <= 0 {
		t.Errorf("the champion gives a corner the weight %v", weight)
	}
}
