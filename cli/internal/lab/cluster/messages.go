package cluster

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"math"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/gobs"
	"github.com/spar/spar/internal/base/random"
)

// A message has these headers in every version, so that any worker can at least say no to any job.
const (
	idHeader      = "Spar-Job"
	versionHeader = "Spar-Version"
	workerHeader  = "Spar-Worker"
	errorHeader   = "Spar-Error"
	storedHeader  = "Spar-Stored"  // the name of a large body in the store
	missingHeader = "Spar-Missing" // the job failed only because the server lost a part of it
)

// version is what a session and its workers must agree on.
func version() string { return runs.Version() + " (protocol 3)" }

// job is some matches, a whole run, a part of a step, or a task of an experiment.
type job struct {
	Game     string
	Rules    uint64
	MaxPlies int

	Blobs   []blob
	Lineage int // how many of the first Blobs are a [lineage]
	Matches []match
	Run     runs.Bundle
	Part    []byte // whose Blobs are its run's bundle, and then its checkpoint

	Task  string
	Input []byte
}

// match is an [arena.Match] whose agents and openings are places among the job's Blobs.
type match struct {
	A, B, Openings int
	Seed           uint64
	Games, From    int
	Record         bool
	Lesson         *arena.Lesson
	IsSelfPlay     bool // B is A itself, and not merely like it
}

// blob is an agent or some openings. A large one is in the session's store, under its hash.
type blob struct {
	Hash        string
	Data        []byte
	IsOfLineage bool // it is an agent without its model, which ends the job's lineage
}

func newBlob(data []byte) blob { return blob{Hash: hash(data), Data: data} }

type result struct {
	Outcomes   []arena.Outcomes
	Took       time.Duration
	Checkpoint []byte
	Diverged   string // what the run said, if it did
	Output     []byte // of a part or a task

	worker string
}

// largeBlob is the size from which an agent is stored once, instead of going with each job.
const largeBlob = 16 << 10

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

// seal puts a body into a message. It returns one that is too large for that, to be stored.
func seal[T job | result](s *server, m *nats.Msg, body T) (large []blob, err error) {
	data, err := gobs.Encode(body)
	if err != nil {
		return nil, err
	}
	if len(data) <= s.largest {
		m.Data = data
		return nil, nil
	}
	b := newBlob(data)
	m.Header.Set(storedHeader, b.Hash)
	return []blob{b}, nil
}

// publish waits for room in a full queue. JetStream drops the repeats that a lost answer leads to.
func (s *server) publish(ctx context.Context, m *nats.Msg) error {
	id := jetstream.WithMsgID(rand.Text())
	return s.patiently(ctx, func(ctx context.Context) error {
		_, err := s.js.PublishMsg(ctx, m, id)
		if codeOf(err) == codeFull {
			return nats.ErrTimeout
		}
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
	return gobs.Decode[T](data)
}
