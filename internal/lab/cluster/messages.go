package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/lab/runs"
)

// A message has these headers in every version, so that any worker can at least say no to any job.
const (
	idHeader      = "Spar-Job"
	versionHeader = "Spar-Version"
	workerHeader  = "Spar-Worker"
	errorHeader   = "Spar-Error"
	storedHeader  = "Spar-Stored" // the object that holds a large body
)

// version is what a session and its workers must agree on.
func version() string { return runs.Version() + " (protocol 1)" }

// job is some matches, or a whole run.
type job struct {
	Game     string
	Rules    uint64
	MaxPlies int

	Blobs   []blob
	Matches []match
	Run     runs.Bundle
}

// match is an [arena.Match] whose agents and openings are places among the job's Blobs.
type match struct {
	A, B, Openings int
	Seed           uint64
	Games, From    int
	Record         bool
}

// blob is an agent or some openings. A large one is in the session's store, under its hash.
type blob struct {
	Hash string
	Data []byte
}

type result struct {
	Outcomes   []arena.Outcomes
	Took       time.Duration
	Checkpoint []byte
	Diverged   string // what the run said, if it did

	worker string
}

const (
	largeBlob = 16 << 10
	largeBody = 256 << 10
)

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// rules is a hash of some random games, which tells two games of one name apart.
func rules(game *games.Game) (sum uint64) {
	c, rng := game.WithMaxPlies(60).NewCursor(), random.New(0)
	for range 4 {
		for c.Reset(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			sum = random.Derive(sum, games.Digest(c), uint64(len(c.Moves())))
			for f := range game.Features() {
				sum = random.Mix(sum, uint64(math.Float32bits(c.Here().At(0).Feature(f))))
			}
		}
	}
	return sum
}

// store calls use with a session's object store.
func (s *server) store(ctx context.Context, session string, use func(jetstream.ObjectStore) error) error {
	return s.throughRestarts(ctx, func() error {
		bucket, err := s.js.ObjectStore(ctx, bucketPrefix+session)
		if err != nil {
			return err
		}
		return use(bucket)
	})
}

// put stores data under their hash, which it returns.
func (s *server) put(ctx context.Context, session string, data []byte) (string, error) {
	name := hash(data)
	return name, s.store(ctx, session, func(bucket jetstream.ObjectStore) error {
		_, err := bucket.GetInfo(ctx, name)
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			_, err = bucket.PutBytes(ctx, name, data)
		}
		return err
	})
}

func (s *server) get(ctx context.Context, session, name string) (data []byte, err error) {
	err = s.store(ctx, session, func(bucket jetstream.ObjectStore) (err error) {
		data, err = bucket.GetBytes(ctx, name)
		return err
	})
	return data, err
}

// send publishes a message with a body. JetStream drops a repeat of it.
func send[T job | result](ctx context.Context, s *server, session string, m *nats.Msg, body T) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(body); err != nil {
		return err
	}
	if m.Data = data.Bytes(); len(m.Data) > min(largeBody, int(s.conn.MaxPayload()/2)) {
		name, err := s.put(ctx, session, m.Data)
		if err != nil {
			return err
		}
		m.Header.Set(storedHeader, name)
		m.Data = nil
	}
	return s.throughRestarts(ctx, func() error {
		_, err := s.js.PublishMsg(ctx, m, jetstream.WithMsgID(m.Subject+m.Header.Get(idHeader)))
		return err
	})
}

func open[T job | result](ctx context.Context, s *server, session string, m jetstream.Msg) (body T, err error) {
	data := m.Data()
	if name := m.Headers().Get(storedHeader); name != "" {
		if data, err = s.get(ctx, session, name); err != nil {
			return body, err
		}
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&body)
	return body, err
}
