package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/models"
)

// Session is one command's use of a cluster. It is safe for several goroutines.
type Session struct {
	*server
	id      string
	results jetstream.ConsumeContext
	life    context.Context // whose cause says why the session has ended
	end     context.CancelCauseFunc

	mutex   sync.Mutex
	sent    int
	pending map[string]chan jetstream.Msg // by job
	heard   time.Time                     // of the last result
}

// Dial begins a session. It calls say when jobs are waiting and no worker is there.
func Dial(ctx context.Context, a Address, say func(string)) (*Session, error) {
	server, err := connect(ctx, a)
	if err != nil {
		return nil, err
	}
	s := &Session{server: server, id: rand.Text(), pending: map[string]chan jetstream.Msg{}}
	s.life, s.end = context.WithCancelCause(context.Background())
	if err := s.begin(ctx); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("cannot use JetStream at %s: %w", s.name, err)
	}
	go s.watch(say)
	return s, nil
}

func (s *Session) begin(ctx context.Context) error {
	for name := range s.js.ObjectStoreNames(ctx).Name() {
		if other, ours := strings.CutPrefix(name, bucketPrefix); ours && s.ended(ctx, other) {
			_ = s.forget(ctx, other) // it was killed; if this fails, the next session tries
		}
	}
	consumer, err := s.js.CreateOrUpdateConsumer(ctx, resultStream, jetstream.ConsumerConfig{
		Durable: s.id, FilterSubject: resultSubject(s.id), InactiveThreshold: abandoned, AckWait: ackWait,
	})
	if err != nil {
		return err
	}
	if _, err := s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketPrefix + s.id}); err != nil {
		return err
	}
	s.results, err = consumer.Consume(func(m jetstream.Msg) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if id := m.Headers().Get(idHeader); s.pending[id] != nil {
			s.pending[id] <- m
			delete(s.pending, id)
		}
		s.heard = time.Now()
		_ = m.Ack() // if that is lost, the result comes again and is ignored
	})
	return err
}

// watch ends the session if the server is lost, or has lost it.
func (s *Session) watch(say func(string)) {
	var said time.Time
	for range time.Tick(heartbeat) {
		if s.life.Err() != nil {
			return
		}
		s.mutex.Lock()
		waiting := len(s.pending)
		stalled := waiting > 0 && time.Since(s.heard) > heartbeat
		s.mutex.Unlock()
		if !stalled {
			continue
		}
		note := ""
		if err := s.lost(); err != nil {
			s.end(err)
		} else if !s.conn.IsConnected() {
			note = "the NATS server at " + s.name + " does not answer: waiting for it"
		} else if s.ended(s.life, s.id) {
			s.end(fmt.Errorf("the NATS server at %s has lost this work", s.name))
		} else if _, err := s.conn.Request(rollCall, nil, heartbeat); errors.Is(err, nats.ErrNoResponders) {
			note = fmt.Sprintf("%d jobs are waiting for a worker: start one with spar worker --cluster %s", waiting, s.name)
		}
		if note != "" && time.Since(said) > time.Minute {
			say(note)
			said = time.Now()
		}
	}
}

// Close removes the session's jobs, results and objects from the server.
func (s *Session) Close() error {
	defer s.conn.Close()
	if s.end(errors.New("the session is closed")); s.results != nil {
		s.results.Stop()
	}
	return s.forget(context.Background(), s.id) // each call has the client's own time limit
}

// submit queues a job, and returns a function that waits for its result.
func (s *Session) submit(ctx context.Context, j job) (await func(context.Context) (result, error), err error) {
	s.mutex.Lock()
	s.sent++
	id, reply := fmt.Sprint(s.sent), make(chan jetstream.Msg, 1)
	s.pending[id] = reply
	s.mutex.Unlock()
	err = send(ctx, s.server, s.id, &nats.Msg{Subject: jobSubject(s.id), Header: nats.Header{idHeader: {id}, versionHeader: {version()}}}, j)
	return func(ctx context.Context) (r result, err error) {
		select {
		case <-ctx.Done():
			return r, ctx.Err()
		case <-s.life.Done():
			return r, context.Cause(s.life)
		case m := <-reply:
			if failure := m.Headers().Get(errorHeader); failure != "" {
				err = errors.New(failure)
			} else {
				r, err = open[result](ctx, s.server, s.id, m)
			}
			if r.worker = m.Headers().Get(workerHeader); err != nil {
				err = fmt.Errorf("worker %s: %w", r.worker, err)
			}
			return r, err
		}
	}, err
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
