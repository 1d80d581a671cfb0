package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// Worker does jobs, one at a time on all the cores that it is given.
type Worker struct {
	Games                []*games.Game
	Agents               agents.Catalog
	Learners             recipes.Learners
	Objectives           map[string]learn.Objective
	PopulationObjectives map[string]learn.PopulationObjective
	DoTask               func(ctx context.Context, cores int, task string, input []byte) (output []byte, err error)
	Cores                int
	Say                  func(string)

	pace func(do func() result) // if set, does each job; a benchmark so times workers, and slows them

	*server
	label    string
	rules    map[*games.Game]uint64
	arenas   map[string]*arena.Arena
	agents   map[string]*agents.Agent // by game and content
	openings map[string]arena.Openings
	networks map[string]network // by their last blob
	cached   int                // bytes
	run      *learn.Run         // whose steps it last did a part of
	runHash  string
}

const (
	mostDeliveries = 5
	mostCached     = 256 << 20 // bytes, which hold a few of the largest agents
)

// Serve works until ctx ends. It waits for a server that is away, for however long.
func (w *Worker) Serve(ctx context.Context, a Address) (err error) {
	if w.server, err = w.awaitServer(ctx, a); err != nil {
		return err
	}
	defer w.conn.Close()
	host, _ := os.Hostname() // it is only for messages
	w.label = cmp.Or(w.label, fmt.Sprint(host, "/", os.Getpid()))
	w.rules, w.arenas = map[*games.Game]uint64{}, map[string]*arena.Arena{}
	if _, err := w.conn.Subscribe(rollCall, func(m *nats.Msg) { _ = m.Respond(nil) }); err != nil {
		return err
	}
	w.Say(fmt.Sprintf("Worker %s is taking jobs from %s.", w.label, w.name))
	w.conn.SetDisconnectErrHandler(func(conn *nats.Conn, _ error) {
		if !conn.IsClosed() {
			w.Say("The NATS server at " + w.name + " does not answer: waiting for it.")
		}
	})
	w.conn.SetReconnectHandler(func(*nats.Conn) { w.Say("The NATS server is back.") })
	for ctx.Err() == nil && w.lost() == nil {
		m, err := w.workers.Next(jetstream.FetchMaxWait(heartbeat))
		if err == nil {
			w.take(ctx, m)
		} else if !errors.Is(err, nats.ErrTimeout) || w.queueIsGone(ctx) {
			time.Sleep(heartbeat)
			_ = w.patiently(ctx, w.setUp) // a server that was restarted without its store needs the streams again
		}
	}
	return errors.Join(ctx.Err(), w.lost())
}

// awaitServer connects to a server that may have yet to start. One that refuses the worker is an error.
func (w *Worker) awaitServer(ctx context.Context, a Address) (*server, error) {
	s, err := connect(ctx, a)
	if isAway(err) {
		w.Say(fmt.Sprintf("Waiting for the server: %v.", err))
	}
	for isAway(err) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(heartbeat):
		}
		s, err = connect(ctx, a)
	}
	return s, err
}

func (w *Worker) queueIsGone(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	_, err := w.workers.Info(ctx)
	return errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrStreamNotFound)
}

// take does a job and answers it. If the answer is not sent, JetStream hands the job out again.
func (w *Worker) take(ctx context.Context, m jetstream.Msg) {
	session := strings.TrimPrefix(m.Subject(), jobSubject(""))
	wanted, drop := context.WithCancel(ctx)
	go func() {
		for tick := time.Tick(heartbeat); ; {
			select {
			case <-wanted.Done():
				return
			case <-tick:
				_ = m.InProgress()
				if w.ended(wanted, session) {
					drop()
				}
			}
		}
	}()
	var r result
	var err error
	do := func() result {
		r, err = w.do(wanted, session, m)
		return r
	}
	if w.pace == nil {
		do()
	} else {
		w.pace(do)
	}
	answer := &nats.Msg{Subject: resultSubject(session), Header: nats.Header{idHeader: {m.Headers().Get(idHeader)}, workerHeader: {w.label}}}
	if errors.Is(err, errMissing) {
		answer.Header.Set(missingHeader, "true")
	} else if err != nil && wanted.Err() == nil {
		w.Say("A job failed: " + err.Error())
		answer.Header.Set(errorHeader, strings.Join(strings.Fields(fmt.Sprintf("%.1000s", err)), " "))
	}
	if ctx.Err() != nil {
		drop()
		w.giveBack(m)
		return
	}
	go func() { // while the next job is fetched
		defer drop()
		if wanted.Err() != nil || w.answer(wanted, session, answer, r) == nil {
			_ = m.Ack()
		}
	}()
}

func (w *Worker) answer(ctx context.Context, session string, m *nats.Msg, r result) error {
	large, err := seal(w.server, m, r)
	for _, b := range large {
		err = w.put(ctx, session, b.Hash, b.Data)
	}
	if err != nil && ctx.Err() == nil {
		m.Header.Set(errorHeader, "its result cannot be sent: "+err.Error())
	}
	return w.publish(ctx, m)
}

// giveBack queues a job anew, so that a worker that leaves does not count as one that died of it.
func (w *Worker) giveBack(m jetstream.Msg) {
	ctx, cancel := context.WithTimeout(context.Background(), heartbeat)
	defer cancel()
	again := &nats.Msg{Subject: m.Subject(), Header: m.Headers(), Data: m.Data()}
	if _, err := w.js.PublishMsg(ctx, again, jetstream.WithMsgID(rand.Text())); err == nil {
		_ = m.DoubleAck(ctx)
	}
}
