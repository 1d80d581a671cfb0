package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/models"
)

// Session is one command's use of a cluster. It is safe for several goroutines.
type Session struct {
	*server
	id         string
	results    jetstream.ConsumeContext
	life       context.Context // whose cause says why the session has ended
	end        context.CancelCauseFunc
	background sync.WaitGroup

	held holdings

	mutex   sync.Mutex
	sent    int
	pending map[string]chan jetstream.Msg // by job: its result, or nil if it is to be sent again
	heard   time.Time                     // of the last result, or of the last job that was sent
}

// Dial begins a session. It calls say when jobs are waiting for a worker, or for the server.
func Dial(ctx context.Context, a Address, say func(string)) (*Session, error) {
	server, err := connect(ctx, a)
	if err != nil {
		return nil, err
	}
	s := &Session{server: server, id: rand.Text(), pending: map[string]chan jetstream.Msg{}}
	s.held.byHash = map[string]*holding{}
	s.life, s.end = context.WithCancelCause(context.Background())
	for name := range s.js.StreamNames(ctx).Name() {
		if other, ours := strings.CutPrefix(name, storePrefix); ours && s.ended(ctx, other) {
			_ = s.forget(ctx, other) // it was killed; if this fails, the next session tries
		}
	}
	if err := s.patiently(ctx, s.begin); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("cannot use JetStream at %s: %w", s.name, err)
	}
	s.background.Go(func() { s.watch(say) })
	s.background.Go(func() { s.every(heartbeat, s.tidy) })
	return s, nil
}

// begin makes the session's consumer and store, again if the server has lost them.
func (s *Session) begin(ctx context.Context) error {
	const prefetched = 32 // results, which a slow link brings before they are due again
	consumer, err := s.js.CreateOrUpdateConsumer(ctx, resultStream, jetstream.ConsumerConfig{
		Durable: s.id, FilterSubject: resultSubject(s.id), InactiveThreshold: abandoned, AckWait: longestCall / 4,
	})
	if err != nil {
		return err
	}
	store := jetstream.StreamConfig{Name: storePrefix + s.id, Subjects: []string{storeSubject(s.id, ">")}, MaxMsgsPerSubject: 1}
	if _, err := s.stream(ctx, store); err != nil {
		return err
	}
	if s.results != nil {
		s.results.Stop()
	}
	s.results, err = consumer.Consume(s.receive, jetstream.PullMaxMessages(prefetched), jetstream.PullExpiry(2*ackWait))
	return err
}

func (s *Session) receive(m jetstream.Msg) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if id := m.Headers().Get(idHeader); s.pending[id] != nil {
		s.pending[id] <- m
		delete(s.pending, id)
	}
	s.heard = time.Now()
	_ = m.Ack() // if that is lost, the result comes again and is ignored
}

func (s *Session) every(period time.Duration, do func()) {
	for tick := time.Tick(period); ; do() {
		select {
		case <-s.life.Done():
			return
		case <-tick:
		}
	}
}

// watch looks for the cause whenever the results stop coming.
func (s *Session) watch(say func(string)) {
	var said time.Time
	s.every(heartbeat, func() {
		s.mutex.Lock()
		waiting, heard := len(s.pending), s.heard
		s.mutex.Unlock()
		if time.Since(heard) < heartbeat {
			return
		}
		if note := s.mend(waiting, heard); note != "" && time.Since(said) > time.Minute {
			say(note)
			said = time.Now()
		}
	})
}

// mend restores what the server has lost, and otherwise returns what the jobs are waiting for.
func (s *Session) mend(waiting int, heard time.Time) (note string) {
	if err := s.lost(); err != nil {
		s.end(err)
		return ""
	}
	switch {
	case !s.conn.IsConnected():
		return "the NATS server at " + s.name + " does not answer: waiting for it"
	case s.ended(s.life, s.id):
		if err := cmp.Or(s.patiently(s.life, s.setUp), s.patiently(s.life, s.begin)); err != nil {
			s.end(fmt.Errorf("the NATS server at %s has lost this work: %w", s.name, err))
		}
		s.sendAgain(heard)
	case waiting == 0:
	case time.Since(heard) > ackWait && s.hasNothingQueued():
		s.sendAgain(heard)
	default:
		if _, err := s.conn.Request(rollCall, nil, heartbeat); errors.Is(err, nats.ErrNoResponders) {
			return fmt.Sprintf("%d jobs are waiting for a worker: start one with spar worker --cluster %s", waiting, s.name)
		}
	}
	return ""
}

// hasNothingQueued reports that the server has neither a job nor a result of the session.
func (s *Session) hasNothingQueued() bool {
	if _, err := s.jobs.GetLastMsgForSubject(s.life, jobSubject(s.id)); !errors.Is(err, jetstream.ErrMsgNotFound) {
		return false
	}
	results, err := s.js.Consumer(s.life, resultStream, s.id)
	return err == nil && results.CachedInfo().NumPending == 0 && results.CachedInfo().NumAckPending == 0
}

// sendAgain has every job that is waiting sent once more, unless something has happened since a time.
func (s *Session) sendAgain(since time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.heard != since {
		return
	}
	for _, reply := range s.pending {
		reply <- nil
	}
	clear(s.pending)
}

// Close removes the session's jobs, results and store from the server.
func (s *Session) Close() error {
	defer s.conn.Close()
	s.end(errors.New("the session is closed"))
	s.background.Wait()
	if s.results != nil {
		s.results.Stop()
	}
	if !s.conn.IsConnected() {
		return cmp.Or(s.lost(), errors.New("it does not answer"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestCall/2)
	defer cancel()
	return s.patiently(ctx, func(ctx context.Context) error { return s.forget(ctx, s.id) })
}

// Finish has a worker take the run in a folder to its end, and returns its checkpoint.
func (s *Session) Finish(ctx context.Context, game *games.Game, dir string) ([]byte, error) {
	bundle, err := runs.Pack(dir)
	if err != nil {
		return nil, err
	}
	await, err := s.submit(ctx, job{Game: game.Name(), Rules: rules(game), Run: bundle})
	if err != nil {
		return nil, err
	}
	r, err := await(ctx)
	if err == nil && r.Diverged != "" {
		err = fmt.Errorf("%w%s", models.ErrDiverged, strings.TrimPrefix(r.Diverged, models.ErrDiverged.Error()))
	}
	return r.Checkpoint, err
}

// Delegate has a worker do a task of an experiment, and returns its output.
func (s *Session) Delegate(ctx context.Context, task string, input []byte) ([]byte, error) {
	await, err := s.submit(ctx, job{Task: task, Input: input})
	if err != nil {
		return nil, err
	}
	r, err := await(ctx)
	return r.Output, err
}
