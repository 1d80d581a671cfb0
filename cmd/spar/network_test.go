//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	nats "github.com/nats-io/nats-server/v2/server"
	client "github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// link is a proxy on loopback that carries some bytes a second each way, and nothing while it is locked.
type link struct {
	sync.RWMutex
	rate int
}

// before puts the link between a hub and the programs that are started from now on.
func (l *link) before(h *hub) {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	h.t.Cleanup(func() { _ = listener.Close() })
	server := h.Addr().String()
	h.flag = "--cluster=nats://" + listener.Addr().String()
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", server); err == nil {
				go l.carry(far, near)
				go l.carry(near, far)
			}
		}
	}()
}

func (l *link) carry(to io.WriteCloser, from io.Reader) {
	defer func() { _ = to.Close() }() // the other direction may have closed it
	buffer := make([]byte, 8<<10)
	for {
		n, err := from.Read(buffer)
		time.Sleep(time.Duration(n) * time.Second / time.Duration(l.rate))
		l.RLock()
		_, writeErr := to.Write(buffer[:n])
		l.RUnlock()
		if err != nil || writeErr != nil {
			return
		}
	}
}

// againstLarge returns a short run against an agent with some hidden nodes, each of which packs into about 750 bytes.
func againstLarge(t *testing.T, hidden int) string {
	large, path := &models.Model{Game: "othello", Depth: 1, Inputs: models.NewInputs(othello.Game, models.Planes, nil)}, filepath.Join(t.TempDir(), "large.json")
	large.MLP = must.Get(models.NewMLP(128, []int{hidden}, models.Tanh, 1))
	must.Do(large.Write(must.Get(os.Create(path))))
	return "evolve othello --population 4 --trials 2 --depth 1 --generations 3 --set play-off=0 --opponent " + path
}

// givesTheLocalChampion calls meanwhile once the run has jobs that are waiting, and then starts a worker.
func (h *hub) givesTheLocalChampion(args string, meanwhile func(), login ...string) {
	dir, local := h.t.TempDir(), h.t.TempDir()
	run := h.begin(args, "waiting for a worker", append(login, "--out", dir)...)
	h.begin("worker --workers 1", "taking jobs", login...)
	meanwhile()
	must.Do(run.Wait())
	output(h.t, args, "--out", local)
	if !bytes.Equal(champion(dir), champion(local)) {
		h.t.Error("the champions differ")
	}
}

func TestASlowLinkAndAStallOnlySlowACluster(t *testing.T) {
	must.BeThorough(t, "it sends 2 MB at 250 kB/s, and stalls for 20 s")
	h, slow := newHub(t, nats.Options{JetStream: true}), &link{rate: 250_000}
	slow.before(h)
	h.givesTheLocalChampion(againstLarge(t, 2800), func() {
		time.Sleep(2 * time.Second) // the worker is fetching the agent
		slow.Lock()
		time.Sleep(20 * time.Second)
		slow.Unlock()
	})
}

func TestAClusterOutlivesTheLeaderOfThreeServers(t *testing.T) {
	must.BeThorough(t, "it waits for elections")
	t.Parallel()
	var routes []*url.URL
	var ports []int
	for range 3 {
		free := must.Get(net.Listen("tcp", "127.0.0.1:0"))
		routes, ports = append(routes, &url.URL{Scheme: "nats", Host: free.Addr().String()}), append(ports, free.Addr().(*net.TCPAddr).Port)
		must.Do(free.Close())
	}
	var hubs []*hub
	for i, port := range ports {
		cluster := nats.ClusterOpts{Name: "three", Host: "127.0.0.1", Port: port}
		hubs = append(hubs, startHub(t, nats.Options{JetStream: true, ServerName: fmt.Sprint("s", i), Cluster: cluster, Routes: routes}))
	}
	hubs[0].givesTheLocalChampion(againstLarge(t, 100)+" --generations 40", func() {
		for {
			for _, h := range hubs {
				if h.JetStreamIsStreamLeader(nats.DEFAULT_GLOBAL_ACCOUNT, "SPAR_JOBS") {
					h.stop()
					return
				}
			}
			time.Sleep(10 * time.Millisecond)
		}
	})
}

func TestAClusterWorksOnSomeoneElsesServer(t *testing.T) {
	operator, account, system, user := must.Get(nkeys.CreateOperator()), must.Get(nkeys.CreateAccount()), must.Get(nkeys.CreateAccount()), must.Get(nkeys.CreateUser())
	claims, accounts := jwt.NewAccountClaims(must.Get(account.PublicKey())), new(nats.MemAccResolver)
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: 64 << 20, Streams: -1, Consumer: -1, MaxBytesRequired: true}
	for _, c := range []*jwt.AccountClaims{claims, jwt.NewAccountClaims(must.Get(system.PublicKey()))} {
		must.Do(accounts.Store(c.Subject, must.Get(c.Encode(operator))))
	}
	token, creds := must.Get(jwt.NewUserClaims(must.Get(user.PublicKey())).Encode(account)), filepath.Join(t.TempDir(), "creds")
	must.Do(os.WriteFile(creds, must.Get(jwt.FormatUserConfig(token, must.Get(user.Seed()))), 0o600))
	h := newHub(t, nats.Options{
		JetStream: true, MaxPayload: 8 << 10, TrustedKeys: []string{must.Get(operator.PublicKey())},
		AccountResolver: accounts, SystemAccount: must.Get(system.PublicKey()),
	})

	conn := must.Get(client.Connect(h.ClientURL(), client.UserCredentials(creds)))
	defer conn.Close()
	theirs := jetstream.StreamConfig{Name: "SPAR_JOBS", Subjects: []string{"spar.jobs.>"}, Retention: jetstream.WorkQueuePolicy, MaxBytes: 1 << 20, MaxAge: time.Hour}
	must.Get(must.Get(jetstream.New(conn)).CreateStream(t.Context(), theirs))
	h.givesTheLocalChampion(againstLarge(t, 100), func() {}, "--creds", creds)
}

func TestWorkGoesOnWhenTheServerComesBackEmpty(t *testing.T) {
	must.BeThorough(t, "it waits for a restart")
	h := newHub(t, nats.Options{JetStream: true})
	h.givesTheLocalChampion(againstLarge(t, 100)+" --generations 40", func() {
		h.stop()
		h.options.StoreDir = t.TempDir()
		h.start()
	})
}
