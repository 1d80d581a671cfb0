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
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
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
	storePrefix  = "SPAR_SESSION_"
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
	largest int    // bytes in the body of a message

	denial atomic.Pointer[error] // the first thing that the server did not permit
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
	options := []nats.Option{
		nats.Name("spar"), nats.UserInfo(a.User, a.Password),
		nats.MaxReconnects(-1), nats.Timeout(longestCall / 2),
	}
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
		s.conn, err = nats.Connect(a.URL, append(options, nats.ErrorHandler(s.leaveIfDenied))...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the NATS server at %s: %w", s.name, err)
	}
	s.js, _ = jetstream.New(s.conn) // it fails only for bad options
	ctx, cancel := context.WithTimeoutCause(ctx, longestCall, errors.New("it does not answer"))
	defer cancel()
	if err := s.patiently(ctx, s.setUp); err != nil {
		s.conn.Close()
		if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return nil, fmt.Errorf("the NATS server at %s has no JetStream: start it with -js", s.name)
		}
		return nil, fmt.Errorf("cannot use JetStream at %s: %w", s.name, err)
	}
	return s, nil
}

// isAway reports whether connect reached no server, as opposed to one that refused the client.
func isAway(err error) bool {
	failure, isOfNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, nats.ErrNoServers) || isOfNetwork && failure.Op == "dial"
}

// leaveIfDenied closes the connection when the server refuses a subject. The server says so only in passing,
// and the call that used the subject would wait for its answer for ever.
func (s *server) leaveIfDenied(conn *nats.Conn, _ *nats.Subscription, err error) {
	if errors.Is(err, nats.ErrPermissionViolation) {
		s.denial.CompareAndSwap(nil, &err)
		conn.Close()
	}
}

// lost returns an error once the server has sent the client away for good, or has denied it something.
func (s *server) lost() error {
	if denial := s.denial.Load(); denial != nil {
		return fmt.Errorf("the NATS server at %s must let this user publish to spar.>, $JS.> and _INBOX.>, "+
			"and subscribe to spar.> and _INBOX.>: %w", s.name, *denial)
	}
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

// A call has a time limit, since its answer may have been lost. That doubles, since the link may only be slow.
const (
	shortestCall = 5 * time.Second
	longestCall  = 80 * time.Second
)

// patiently makes a call again until the server answers it. So the call must be safe to repeat.
func (s *server) patiently(ctx context.Context, call func(context.Context) error) error {
	for limit := shortestCall; ; limit = min(2*limit, longestCall) {
		limited, cancel := context.WithTimeout(ctx, limit)
		err := call(limited)
		cancel()
		if err == nil || s.conn.IsConnected() && !isPassing(err) {
			return err
		}
		if err := s.lost(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(heartbeat / 3):
		}
	}
}

// JetStream's codes for the errors that nats.go has no name for.
const (
	codeNoPeers          = 10005
	codeNoLeader         = 10008
	codeNoStorage        = 10047
	codeFull             = 10077
	codeMaxBytesRequired = 10113
	codeStreamOffline    = 10118
)

func codeOf(err error) jetstream.ErrorCode {
	if api, is := errors.AsType[*jetstream.APIError](err); is {
		return api.ErrorCode
	}
	return 0
}

// isPassing reports whether an error comes from a slow link, a restart or an election.
func isPassing(err error) bool {
	silences := []error{context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, nats.ErrDisconnected, jetstream.ErrNoStreamResponse}
	return slices.ContainsFunc(silences, func(silence error) bool { return errors.Is(err, silence) }) ||
		codeOf(err) == codeNoLeader || codeOf(err) == codeStreamOffline
}

// forget removes what a session has on the server. Its store goes last, as the sign that something is left.
func (s *server) forget(ctx context.Context, session string) error {
	if err := s.js.DeleteConsumer(ctx, resultStream, session); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	results, err := s.js.Stream(ctx, resultStream)
	if err == nil && results.CachedInfo().Config.Retention == jetstream.LimitsPolicy { // as someone else has set it
		err = results.Purge(ctx, jetstream.WithPurgeSubject(resultSubject(session)))
	}
	if err != nil {
		return err
	}
	// One by one, because a purge by subject makes nats-server 2.9 skip the jobs of other sessions too.
	for tried := uint64(0); ; {
		m, err := s.jobs.GetLastMsgForSubject(ctx, jobSubject(session))
		switch {
		case errors.Is(err, jetstream.ErrMsgNotFound):
			if err := s.js.DeleteStream(ctx, storePrefix+session); !errors.Is(err, jetstream.ErrStreamNotFound) {
				return err
			}
			return nil
		case err != nil:
			return err
		case m.Sequence == tried:
			return jetstream.ErrMsgDeleteUnsuccessful
		}
		tried = m.Sequence
		_ = s.jobs.DeleteMsg(ctx, tried) // a worker may just have finished it
	}
}
