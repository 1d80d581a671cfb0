package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// request is a job that has been sent, and waits for its result.
type request struct {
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
	q := &request{Session: s, message: &nats.Msg{Subject: jobSubject(s.id), Header: header}, release: func() {}}
	for i, b := range j.Blobs {
		if i < j.Lineage || len(b.Data) > largeBlob {
			q.stored, j.Blobs[i].Data = append(q.stored, b), nil
		}
	}
	body, err := seal(s.server, q.message, j)
	if err != nil {
		return nil, err
	}
	q.stored = append(q.stored, body...)
	return q.await, q.send(ctx)
}

func (q *request) send(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(q.life, func() { cancel(context.Cause(q.life)) })()
	release, err := q.hold(ctx, q.stored)
	q.release()
	q.release, q.reply = release, make(chan jetstream.Msg, 1)
	if err != nil {
		return err
	}
	q.mutex.Lock()
	q.pending[q.message.Header.Get(idHeader)], q.heard = q.reply, time.Now()
	q.mutex.Unlock()
	return q.publish(ctx, q.message)
}

// await sends the job again as often as the server loses it or a part of it.
func (q *request) await(ctx context.Context) (result, error) {
	defer func() { q.release() }()
	for losses := 0; ; losses++ {
		r, err := q.hear(ctx)
		if !errors.Is(err, errMissing) || losses == mostDeliveries {
			return r, err
		}
		if losses > 0 { // most often it is only the job that was lost
			q.doubt(q.stored)
		}
		if err := q.send(ctx); err != nil {
			return r, err
		}
	}
}

func (q *request) hear(ctx context.Context) (r result, err error) {
	var m jetstream.Msg
	select {
	case <-ctx.Done():
		return r, ctx.Err()
	case <-q.life.Done():
		return r, context.Cause(q.life)
	case m = <-q.reply:
	}
	switch {
	case m == nil || m.Headers().Get(missingHeader) != "":
		return r, fmt.Errorf("a job was sent %d times: %w", mostDeliveries+1, errMissing)
	case m.Headers().Get(errorHeader) != "":
		err = errors.New(m.Headers().Get(errorHeader))
	default:
		r, err = open[result](ctx, q.server, q.id, m)
	}
	if name := m.Headers().Get(storedHeader); name != "" {
		q.remove(ctx, q.id, name)
	}
	r.worker = m.Headers().Get(workerHeader)
	if err != nil {
		err = fmt.Errorf("worker %s: %w", r.worker, err)
	}
	return r, err
}
