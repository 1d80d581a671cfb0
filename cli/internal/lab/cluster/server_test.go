package cluster

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
)

// serve starts a server on this machine, on a free port if the options name none.
func serve(t testing.TB, options natsd.Options) *natsd.Server {
	options.Host, options.JetStream, options.StoreDir, options.NoSigs = "127.0.0.1", true, t.TempDir(), true
	if options.Port == 0 {
		options.Port = natsd.RANDOM_PORT
	}
	server := must.Get(natsd.NewServer(&options))
	server.Start()
	if !server.ReadyForConnections(time.Minute) {
		t.Fatal("the server does not start")
	}
	t.Cleanup(func() { server.Shutdown(); server.WaitForShutdown() })
	return server
}

// serveUser starts a server whose one user has some permissions.
func serveUser(t *testing.T, permissions natsd.Permissions) Address {
	server := serve(t, natsd.Options{Users: []*natsd.User{{Username: "spar", Password: "secret", Permissions: &permissions}}})
	return Address{URL: server.ClientURL(), User: "spar", Password: "secret"}
}

// unlessItHangs returns a context that ends a test which would otherwise wait for ever.
func unlessItHangs(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestADeniedSubjectIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	command := func(ctx context.Context, a Address) error {
		s, err := Dial(ctx, a, func(string) {})
		if err != nil {
			return err
		}
		defer func() { _ = s.Close() }() // which may be denied too
		_, err = s.Delegate(ctx, "task", nil)
		return err
	}
	worker := func(ctx context.Context, a Address) error { return (&Worker{Say: func(string) {}}).Serve(ctx, a) }
	for subject, test := range map[string]struct {
		isSubscribed bool
		use          func(context.Context, Address) error
	}{
		"$JS.API.":                   {use: command},
		"spar.jobs.":                 {use: command},
		"_INBOX.":                    {use: worker, isSubscribed: true},
		"$JS.API.CONSUMER.MSG.NEXT.": {use: worker},
	} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			denied := &natsd.SubjectPermission{Deny: []string{subject + ">"}}
			permissions := natsd.Permissions{Publish: denied}
			if test.isSubscribed {
				permissions = natsd.Permissions{Subscribe: denied}
			}
			err := test.use(unlessItHangs(t), serveUser(t, permissions))
			if !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), `"`+subject) {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestThePermissionsThatTheErrorAsksForAreEnough(t *testing.T) {
	t.Parallel()
	a := serveUser(t, natsd.Permissions{
		Publish:   &natsd.SubjectPermission{Allow: []string{"spar.>", "$JS.>", "_INBOX.>"}},
		Subscribe: &natsd.SubjectPermission{Allow: []string{"spar.>", "_INBOX.>"}},
	})
	work(t, a)
	s := must.Get(Dial(t.Context(), a, func(string) {}))
	must.Get(s.Venue(othello.Game, 1).Play(unlessItHangs(t), largeMatch()))
	must.Do(s.Close())
}

func TestAWorkerWaitsForItsServerButNotForOneThatRefusesIt(t *testing.T) {
	t.Parallel()
	server := serve(t, natsd.Options{Authorization: "secret"})
	a, port := Address{URL: server.ClientURL()}, server.Addr().(*net.TCPAddr).Port
	must.Fail(t, (&Worker{}).Serve(unlessItHangs(t), a), "Authorization")
	server.Shutdown()
	server.WaitForShutdown()

	ctx, stop := context.WithCancel(unlessItHangs(t))
	defer stop()
	var said []string
	w := Worker{Say: func(note string) {
		said = append(said, note)
		if len(said) == 1 {
			serve(t, natsd.Options{Port: port})
		} else {
			stop()
		}
	}}
	err := w.Serve(ctx, a)
	if len(said) != 2 || !strings.HasPrefix(said[0], "Waiting for the server") || !strings.Contains(said[1], "taking jobs") {
		t.Errorf("it said %q, and ended with %v", said, err)
	}
}
