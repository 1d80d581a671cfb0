package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// What is too large for a message lies in a stream of its session's, in numbered chunks under a name. Each
// chunk is a call of its own, so a slow link or a stall costs only that call, and never a whole transfer.

func storeSubject(session, name string) string { return "spar.store." + session + "." + name }

const lastHeader = "Spar-Last" // marks the last chunk

// errMissing says that the server has lost something that was stored.
var errMissing = errors.New("the server has lost a part of it")

func (s *server) put(ctx context.Context, session, name string, data []byte) error {
	for number := 0; len(data) > 0; number++ {
		chunk := nats.NewMsg(fmt.Sprint(storeSubject(session, name), ".", number))
		chunk.Data = data[:min(len(data), s.largest)]
		if data = data[len(chunk.Data):]; len(data) == 0 {
			chunk.Header.Set(lastHeader, "true")
		}
		err := s.patiently(ctx, func(ctx context.Context) error {
			_, err := s.js.PublishMsg(ctx, chunk)
			return err
		})
		if codeOf(err) == codeFull {
			return fmt.Errorf("the NATS server at %s has no room for an agent: raise the account's limits (%w)", s.name, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *server) get(ctx context.Context, session, name string) (_ []byte, err error) {
	var store jetstream.Stream
	var chunks [][]byte
	err = s.patiently(ctx, func(ctx context.Context) (err error) {
		store, err = s.js.Stream(ctx, storePrefix+session)
		return err
	})
	for number, isLast := 0, false; err == nil && !isLast; number++ {
		err = s.patiently(ctx, func(ctx context.Context) error {
			chunk, err := store.GetLastMsgForSubject(ctx, fmt.Sprint(storeSubject(session, name), ".", number))
			if err == nil {
				chunks = append(chunks, chunk.Data)
				isLast = chunk.Header.Get(lastHeader) != ""
			}
			return err
		})
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) || errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, errMissing
	}
	return bytes.Join(chunks, nil), err
}

// remove is not tried again: what stays goes with the session's store.
func (s *server) remove(ctx context.Context, session, name string) {
	if store, err := s.js.Stream(ctx, storePrefix+session); err == nil {
		_ = store.Purge(ctx, jetstream.WithPurgeSubject(storeSubject(session, name)+".*"))
	}
}

// holdings count the jobs that need each thing that a session has stored.
type holdings struct {
	sync.Mutex
	byHash map[string]*holding
}

type holding struct {
	jobs     int
	isStored bool
	freed    time.Time
}

// hold stores some blobs, unless they are there, and keeps them until release is called.
func (s *Session) hold(ctx context.Context, blobs []blob) (release func(), err error) {
	s.held.Lock()
	defer s.held.Unlock()
	var mine []*holding
	for _, b := range blobs {
		h := s.held.byHash[b.Hash]
		if h == nil {
			h = new(holding)
			s.held.byHash[b.Hash] = h
		}
		h.jobs++
		mine = append(mine, h)
		if !h.isStored && err == nil {
			err = s.put(ctx, s.id, b.Hash, b.Data)
			h.isStored = err == nil
		}
	}
	return func() {
		s.held.Lock()
		defer s.held.Unlock()
		for _, h := range mine {
			h.jobs--
			h.freed = time.Now()
		}
	}, err
}

// doubt has some blobs stored again when they are next held.
func (s *Session) doubt(blobs []blob) {
	s.held.Lock()
	defer s.held.Unlock()
	for _, b := range blobs {
		if h := s.held.byHash[b.Hash]; h != nil {
			h.isStored = false
		}
	}
}

// tidy removes what no job has needed for a while. The next generation, or the next round of a match, often needs it at once.
func (s *Session) tidy() {
	s.held.Lock()
	defer s.held.Unlock()
	for hash, h := range s.held.byHash {
		if h.jobs == 0 && time.Since(h.freed) > heartbeat && s.conn.IsConnected() {
			s.remove(s.life, s.id, hash)
			delete(s.held.byHash, hash)
		}
	}
}
