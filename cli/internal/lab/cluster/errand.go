package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// errand is a job on its way.
type errand struct {
	*Session
	message *nats.Msg
	stored  []blob
	reply   chan jetstream.Msg
	release func()
}

// submit queues a job, and returns a function that waits for its result.
func (s *Session) submit(ctx context.Context, j job) (await func(context.Context) (result, error), err error) {
	s.mutex.Lock()
	s.sent++
	header := nats.Header{idHeader: {fmt.Sprint(s.sent)}, versionHeader: {version()}}
	s.mutex.Unlock()
	e := &errand{Session: s, message: &nats.Msg{Subject: jobSubject(s.id), Header: header}, release: func() {}}
	for i, b := range j.Blobs {
		if len(b.Data) > largeBlob {
			e.stored, j.Blobs[i].Data = append(e.stored, b), nil
		}
	}
	body, err := seal(s.server, e.message, j)
	if err != nil {
		return nil, err
	}
	e.stored = append(e.stored, body...)
	return e.await, e.send(ctx)
}

func (e *errand) send(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(e.life, func() { cancel(context.Cause(e.life)) })()
	release, err := e.hold(ctx, e.stored)
	e.release()
	e.release, e.reply = release, make(chan jetstream.Msg, 1)
	if err != nil {
		return err
	}
	e.mutex.Lock()
	e.pending[e.message.Header.Get(idHeader)], e.heard = e.reply, time.Now()
	e.mutex.Unlock()
	return e.publish(ctx, e.message)
}

// await sends the job again as often as the server loses it or a part of it.
func (e *errand) await(ctx context.Context) (result, error) {
	defer func() { e.release() }()
	for losses := 0; ; losses++ {
		r, err := e.hear(ctx)
		if !errors.Is(err, errMissing) || losses == mostDeliveries {
			return r, err
		}
		if losses > 0 { // most often it is only the job that was lost
			e.doubt(e.stored)
		}
		if err := e.send(ctx); err != nil {
			return r, err
		}
	}
}

func (e *errand) hear(ctx context.Context) (r result, err error) {
	var m jetstream.Msg
	select {
	case <-ctx.Done():
		return r, ctx.Err()
	case <-e.life.Done():
		return r, context.Cause(e.life)
	case m = <-e.reply:
	}
	switch {
	case m == nil || m.Headers().Get(missingHeader) != "":
		return r, fmt.Errorf("a job was sent %d times: %w", mostDeliveries+1, errMissing)
	case m.Headers().Get(errorHeader) != "":
		err = errors.New(m.Headers().Get(errorHeader))
	default:
		r, err = open[result](ctx, e.server, e.id, m)
	}
	if name := m.Headers().Get(storedHeader); name != "" {
		e.remove(ctx, e.id, name)
	}
	if r.worker = m.Headers().Get(workerHeader); err != nil {
		err = fmt.Errorf("worker %s: %w", r.worker, err)
	}
	return r, err
}
