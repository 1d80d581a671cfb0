package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

func dial(t testing.TB) (*Session, Address) {
	a := Address{URL: serve(t, natsd.Options{}).ClientURL()}
	s := must.Get(Dial(t.Context(), a, func(string) {}))
	t.Cleanup(func() { must.Do(s.Close()) })
	return s, a
}

// work starts a worker for Othello, whose agent "mine" is random.
func work(t *testing.T, a Address) { workAt(t, a, nil) }

func workAt(t testing.TB, a Address, pace func(do func() result)) {
	w := Worker{
		Games: []*games.Game{othello.Game}, Say: func(string) {}, Cores: 1, pace: pace, label: rand.Text(),
		Agents:   agents.Catalog{"mine": func(*games.Game) (agents.Agent, error) { return agents.Agent{Player: opponents.Random}, nil }},
		Learners: recipes.BuiltIn(),
	}
	done := make(chan struct{})
	go func() { _ = w.Serve(t.Context(), a); close(done) }()
	t.Cleanup(func() { <-done })
}

func TestAWorkerThatIsNotAlikeIsAnError(t *testing.T) {
	s, a := dial(t)
	work(t, a)
	counter := func(game *games.Game) (agents.Agent, error) { return agents.Agent{Evaluator: opponents.WPC(game)}, nil }
	for saying, test := range map[string]struct {
		game  *games.Game
		agent string
	}{`no game "checkers"`: {checkers.Game, "wpc"}, `no agent "other"`: {othello.Game, "other"}, "goes otherwise here": {othello.Game, "mine"}} {
		agent := must.Get(agents.Catalog{"mine": counter, "other": counter}.Load(test.game, test.agent, search.Options{}))
		_, err := s.Venue(test.game, 1).Play(t.Context(), arena.Match{A: agent, B: agent, Games: 1})
		must.Fail(t, err, saying)
	}

	reply := make(chan jetstream.Msg, 1)
	s.mutex.Lock()
	s.pending["old"] = reply
	s.mutex.Unlock()
	must.Get(s.js.PublishMsg(t.Context(), &nats.Msg{Subject: jobSubject(s.id), Header: nats.Header{idHeader: {"old"}, versionHeader: {"v0.0.1"}}}))
	if said := (<-reply).Headers().Get(errorHeader); !strings.Contains(said, "the job is from v0.0.1") {
		t.Errorf("it said %q", said)
	}
}

func do(ctx context.Context, s *Session, j job) error {
	_, err := must.Get(s.submit(ctx, j))(ctx)
	return err
}

func TestAJobCannotNameAFileOrAnEngine(t *testing.T) {
	s, a := dial(t)
	work(t, a)
	for setting, saying := range map[string]string{
		`init = "../mine.json"`: "did not come with the job", `opponents = ["wpc,book=/mine.json"]`: "did not come with the job",
		`openings = ["mine.txt"]`: "did not come with the job", `yardstick = "gtp:true"`: "outside engine",
	} {
		info := must.Get(json.Marshal(runs.Info{Format: 1, Learner: "evolve"}))
		named := must.Get(recipes.Evolve(othello.Game, recipes.Default)).Algorithm
		must.Do(settings.Of(named).Apply(must.Get(settings.Read(strings.NewReader(setting)))))
		run := runs.Bundle{"run.json": info, "config.toml": must.Get(settings.Of(named).TOML())}
		must.Fail(t, do(t.Context(), s, job{Game: "othello", Rules: rules(othello.Game), Run: run}), saying)
	}
	must.Fail(t, do(t.Context(), s, job{Game: "othello", Rules: rules(othello.Game), Run: runs.Bundle{"../mine": {1}}}), "no file of a run")
}

func TestAJobThatNoWorkerSurvivesIsAnError(t *testing.T) {
	s, a := dial(t)
	await := must.Get(s.submit(t.Context(), job{}))
	for range mostDeliveries {
		must.Do(must.Get(s.workers.Next()).Nak())
	}
	work(t, a)
	_, err := await(t.Context())
	must.Fail(t, err, "never answered")
}

func TestWorkersThatLeaveDoNotFailAJob(t *testing.T) {
	s, a := dial(t)
	await := must.Get(s.submit(t.Context(), job{Game: "othello", Rules: rules(othello.Game)}))
	left, leave := context.WithCancel(t.Context())
	leave()
	for range mostDeliveries {
		(&Worker{server: s.server}).take(left, must.Get(s.workers.Next()))
	}
	work(t, a)
	must.Get(await(t.Context()))
}

func TestASessionThatEndsTakesOnlyItsOwnJobs(t *testing.T) {
	s, a := dial(t)
	said := make(chan string, 1)
	other := must.Get(Dial(t.Context(), a, func(note string) { said <- note }))
	for _, session := range []*Session{other, s, other} {
		must.Get(session.submit(t.Context(), job{}))
	}
	must.Get(s.workers.Next()) // by a worker that then dies
	if note := <-said; !strings.HasPrefix(note, "2 jobs are waiting for a worker") {
		t.Errorf("it said %q", note)
	}
	must.Do(other.Close())
	if m := must.Get(s.workers.Next()); m.Subject() != jobSubject(s.id) || must.Get(s.jobs.Info(t.Context())).State.Msgs != 1 {
		t.Errorf("a job of %s is left", m.Subject())
	}
}

func largeMatch() arena.Match {
	model := &models.Model{Game: "othello", Depth: 1, Inputs: models.NewInputs(othello.Game, models.Planes, nil)}
	model.MLP = must.Get(models.NewMLP(128, []int{256}, models.Tanh, 1))
	agent := must.Get(agents.FromModel(othello.Game, "large", model))
	return arena.Match{A: agent, B: agent, Games: 2, Openings: arena.RandomOpenings(4)}
}

func TestWhatTheServerLosesIsSentAgainAndThenRemoved(t *testing.T) {
	must.BeThorough(t, "it waits for the loss to be noticed")
	t.Parallel()
	s, a := dial(t)
	var played []arena.Outcomes
	done := make(chan error)
	go func() {
		var err error
		played, err = s.Venue(othello.Game, 1).Play(t.Context(), largeMatch())
		done <- err
	}()
	queue, store := must.Get(s.js.Stream(t.Context(), jobStream)), must.Get(s.js.Stream(t.Context(), storePrefix+s.id))
	for must.Get(queue.Info(t.Context())).State.Msgs < 2 {
		time.Sleep(10 * time.Millisecond)
	}
	must.Do(queue.Purge(t.Context()))
	must.Do(store.Purge(t.Context()))
	work(t, a)
	must.Do(<-done)
	if want := must.Get(arena.New(othello.Game, 1).Play(t.Context(), largeMatch())); !reflect.DeepEqual(played, want) {
		t.Errorf("got %v, want %v", played, want)
	}
	for tries := 0; must.Get(store.Info(t.Context())).State.Msgs > 0; tries++ {
		time.Sleep(heartbeat)
		if tries == 20 {
			t.Fatal("the agent stays in the store")
		}
	}
}
