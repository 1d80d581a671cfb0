// Package cluster has other machines do work, through NATS JetStream, which queues the jobs, hands out
// again those of a worker that falls silent, and stores whatever is too large for a message.
//
// Jobs wait in one work queue. Results are kept only while their session's consumer exists, so a
// session that is killed leaves none, and that is also how a worker learns that its job is not wanted.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Address says how to reach a server. Apart from its URL, all of it is optional.
type Address struct {
	URL                   string
	User, Password, Token string
	Credentials, NKey     string // files
	Certificate, Key, CA  string // files
}

const (
	jobStream    = "SPAR_JOBS"
	resultStream = "SPAR_RESULTS"
	bucketPrefix = "SPAR_SESSION_"
	rollCall     = "spar.workers" // a subject on which every worker answers

	ackWait   = 6 * time.Second // the silence after which a job goes to another worker
	heartbeat = ackWait / 4
	abandoned = 2 * time.Minute // the silence after which a session is forgotten
)

func jobSubject(session string) string    { return "spar.jobs." + session }
func resultSubject(session string) string { return "spar.results." + session }

// server is a connection, with the streams that everyone shares.
type server struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	jobs    jetstream.Stream
	workers jetstream.Consumer
	name    string // for people: it has no secret
}

// hosts returns the URLs without their users and passwords.
func (a Address) hosts() (string, error) {
	var hosts []string
	for one := range strings.SplitSeq(a.URL, ",") {
		if one = strings.TrimSpace(one); !strings.Contains(one, "://") {
			one = "nats://" + one
		}
		u, err := url.Parse(one)
		if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return "", errors.New("the cluster's address must be a URL such as nats://host:4222, with any password percent-encoded")
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ", "), nil
}

func (a Address) options() ([]nats.Option, error) {
	options := []nats.Option{nats.Name("spar"), nats.UserInfo(a.User, a.Password), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})}
	if a.Token != "" {
		options = append(options, nats.Token(a.Token))
	}
	if a.Credentials != "" {
		options = append(options, nats.UserCredentials(a.Credentials))
	}
	if a.Certificate != "" || a.Key != "" {
		options = append(options, nats.ClientCert(a.Certificate, a.Key))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.NKey == "" {
		return options, nil
	}
	key, err := nats.NkeyOptionFromSeed(a.NKey)
	return append(options, key), err
}

func connect(ctx context.Context, a Address) (s *server, err error) {
	s = new(server)
	if s.name, err = a.hosts(); err != nil {
		return nil, err
	}
	options, err := a.options()
	if err == nil {
		s.conn, err = nats.Connect(a.URL, options...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the NATS server at %s: %w", s.name, err)
	}
	s.js, _ = jetstream.New(s.conn) // it fails only for bad options
	if err := s.setUp(ctx); err != nil {
		s.conn.Close()
		if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return nil, fmt.Errorf("the NATS server at %s has no JetStream: start it with -js", s.name)
		}
		return nil, fmt.Errorf("cannot use JetStream at %s: %w", s.name, err)
	}
	return s, nil
}

func (s *server) setUp(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	if _, err := s.js.AccountInfo(ctx); err != nil {
		return err
	}
	if _, err := s.js.CreateStream(ctx, jetstream.StreamConfig{Name: resultStream, Subjects: []string{resultSubject("*")}, Retention: jetstream.InterestPolicy}); err != nil {
		return err
	}
	if s.jobs, err = s.js.CreateStream(ctx, jetstream.StreamConfig{Name: jobStream, Subjects: []string{jobSubject("*")}, Retention: jetstream.WorkQueuePolicy}); err != nil {
		return err
	}
	s.workers, err = s.jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{Durable: "workers", AckWait: ackWait, MaxAckPending: -1, MaxWaiting: 100_000})
	return err
}

// lost returns an error once the client has given up reconnecting.
func (s *server) lost() error {
	if !s.conn.IsClosed() {
		return nil
	}
	return fmt.Errorf("the connection to the NATS server at %s is lost: %w", s.name, cmp.Or(s.conn.LastError(), nats.ErrConnectionClosed))
}

// ended reports whether the server has forgotten a session.
func (s *server) ended(ctx context.Context, session string) bool {
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	_, err := s.js.Consumer(ctx, resultStream, session)
	return errors.Is(err, jetstream.ErrConsumerNotFound) || errors.Is(err, jetstream.ErrStreamNotFound)
}

// throughRestarts makes a call again if the connection broke during it.
func (s *server) throughRestarts(ctx context.Context, call func() error) error {
	for {
		reconnects := s.conn.Stats().Reconnects
		err := call()
		if err == nil || ctx.Err() != nil || s.conn.IsConnected() && s.conn.Stats().Reconnects == reconnects {
			return err
		}
		if err := s.lost(); err != nil {
			return err
		}
		time.Sleep(heartbeat)
	}
}

// forget removes what a session has on the server. Its bucket goes last, as the sign that something is left.
func (s *server) forget(ctx context.Context, session string) error {
	if err := s.js.DeleteConsumer(ctx, resultStream, session); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	// One by one, because a purge by subject makes nats-server 2.9 skip the jobs of other sessions too.
	for tried := uint64(0); ; {
		m, err := s.jobs.GetLastMsgForSubject(ctx, jobSubject(session))
		switch {
		case errors.Is(err, jetstream.ErrMsgNotFound):
			return s.js.DeleteObjectStore(ctx, bucketPrefix+session)
		case err != nil:
			return err
		case m.Sequence == tried:
			return jetstream.ErrMsgDeleteUnsuccessful
		}
		tried = m.Sequence
		_ = s.jobs.DeleteMsg(ctx, tried) // a worker may just have finished it
	}
}
