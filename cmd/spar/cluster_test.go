//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/cputime"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// hub is a NATS server on this machine.
type hub struct {
	*nats.Server
	t       testing.TB
	options nats.Options
	flag    string
}

func newHub(t *testing.T, options nats.Options) *hub {
	if testing.Short() {
		t.Skip("it starts a server and workers")
	}
	t.Parallel()
	return startHub(t, options)
}

func startHub(t testing.TB, options nats.Options) *hub {
	options.Host, options.Port, options.StoreDir, options.NoSigs = "127.0.0.1", -1, t.TempDir(), true
	h := &hub{t: t, options: options}
	h.start()
	h.options.Port = h.Addr().(*net.TCPAddr).Port
	h.flag = fmt.Sprint("--cluster=nats://127.0.0.1:", h.options.Port)
	t.Cleanup(h.stop)
	return h
}

func (h *hub) start() {
	h.Server = must.Get(nats.NewServer(h.options.Clone()))
	h.Start()
	if !h.ReadyForConnections(time.Minute) {
		h.t.Fatal("the server does not start")
	}
}

func (h *hub) stop() {
	h.Shutdown()
	h.WaitForShutdown()
}

// begin starts the program, and returns once it has said something.
func (h *hub) begin(args, saying string, more ...string) *exec.Cmd {
	cmd := command(h.t, "spar", args, append(more, h.flag)...)
	said := bufio.NewScanner(must.Get(cmd.StderrPipe()))
	must.Do(cmd.Start())
	h.t.Cleanup(func() { _ = cmd.Wait() })
	for !strings.Contains(said.Text(), saying) {
		last := said.Text()
		if !said.Scan() {
			h.t.Fatalf("%s ended with %q", args, last)
		}
	}
	go func() { // so that it never waits to say more
		for said.Scan() {
			fmt.Fprintln(os.Stderr, said.Text())
		}
	}()
	return cmd
}

func (h *hub) worker() *exec.Cmd { return h.begin("worker --workers 1", "taking jobs") }

// awaitJobs returns when more than some jobs have been sent, one is being done, and another waits.
func (h *hub) awaitJobs(sent uint64) {
	for {
		state := must.Get(h.Jsz(&nats.JSzOptions{Accounts: true, Streams: true, Consumer: true}))
		for _, stream := range state.AccountDetails[0].Streams {
			if stream.Name == "SPAR_JOBS" && stream.State.LastSeq > sent && stream.Consumer[0].NumAckPending > 0 && stream.Consumer[0].NumPending > 0 {
				return
			}
		}
		time.Sleep(time.Millisecond)
	}
}

func (h *hub) isEmpty() {
	h.t.Helper()
	state := must.Get(h.Jsz(nil))
	for tries := 0; state.Messages > 0 && tries < 100; tries++ {
		time.Sleep(50 * time.Millisecond)
		state = must.Get(h.Jsz(nil))
	}
	if state.Messages > 0 || state.Streams != 2 || state.Consumers != 1 {
		h.t.Errorf("the server still has %+v", state)
	}
}

func output(t testing.TB, args string, more ...string) []byte {
	t.Helper()
	cmd, stderr := command(t, "spar", args, more...), new(bytes.Buffer)
	cmd.Stderr = stderr
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v: %s", args, err, stderr)
	}
	return printed
}

func TestAClusterGivesTheLocalResults(t *testing.T) {
	must.BeThorough(t, "it runs several commands three times")
	h, dir := newHub(t, nats.Options{JetStream: true}), t.TempDir()
	large := &models.Model{Game: "othello", Depth: 1, Inputs: models.NewInputs(othello.Game, models.Planes, nil)}
	large.MLP = must.Get(models.NewMLP(128, []int{2048}, models.Tanh, 1))
	must.Do(large.Write(must.Get(os.Create(filepath.Join(dir, "large.json")))))
	must.Do(os.WriteFile(filepath.Join(dir, "openings"), []byte("f5d6\nf5f6\nf5f4"), 0o600))
	output(t, "book othello --agent wpc --plies 4 --out", filepath.Join(dir, "book"))
	results := func(more ...string) []byte {
		run, study := t.TempDir(), t.TempDir()
		output(t, shortRuns[0]+" --set islands=2 --opponent fame --opponent wpc --set fame-every=3 --out "+run, more...)
		output(t, "compare othello --budget 300 --depth 1 --seeds 2 --games 20 --openings "+dir+"/openings --out "+study, more...)
		return slices.Concat(champion(run), champion(study+"/runs/entrant-2-seed-2"), must.Get(os.ReadFile(study+"/report/standings.csv")),
			output(t, fmt.Sprintf("tournament othello random,book=%s/book wpc,solve=6 %[1]s/large.json --openings %[1]s/openings --games 10 --json", dir), more...))
	}
	want := results()
	for _, joining := range []int{1, 2} {
		for range joining {
			h.worker()
		}
		if !bytes.Equal(results(h.flag), want) {
			t.Errorf("with %d more workers, the results differ", joining)
		}
		h.isEmpty()
	}
}

// quickFigures has the experiments that a cluster can share, and lines that the quick version of each must print.
var quickFigures = map[string][]string{
	"seliger":          {`% best moves on the test positions +[3-9]\d\.`},
	"wyman":            {`White converts, %, first generation +[1-5]\d\.`, `White converts, %, after three rounds +[6-9]\d\.`},
	"gleich":           {`Grand, % of the majority label +18.0 `, `Petite, mean % balanced accuracy +[6-9]\d\.`, `Petite 16 .*[bw][kr]_[fr]`},
	"neurochess":       nil, // reproduce.txtar reads it, with records
	"johnson-variants": nil,
	"garcia-variants":  nil,
}

func TestAnExperimentLearnsAndAClusterGivesTheSameFigures(t *testing.T) {
	must.BeThorough(t, "each experiment runs twice")
	h := newHub(t, nats.Options{JetStream: true})
	h.worker()
	h.worker()
	for name, shown := range quickFigures {
		run := func(more ...string) (printed []byte, figures []string) {
			study := t.TempDir()
			printed = output(t, "reproduce "+name+" --quick --workers 2 --out "+study, more...)
			for _, table := range must.Get(filepath.Glob(study + "/report/*.csv")) {
				figures = append(figures, strings.Split(string(must.Get(os.ReadFile(table))), "\n")...)
			}
			return printed, slices.DeleteFunc(figures, func(line string) bool { return strings.Contains(line, "GNU Chess") })
		}
		printed, want := run()
		for _, line := range shown {
			if !regexp.MustCompile("(?m)^" + line).Match(printed) {
				t.Errorf("%s prints no line like %q: %s", name, line, printed)
			}
		}
		sent := must.Get(h.Varz(nil)).InMsgs
		if _, got := run(h.flag); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s gives %q on a cluster, and %q here", name, got, want)
		}
		if must.Get(h.Varz(nil)).InMsgs == sent {
			t.Errorf("%s did not use the cluster", name)
		}
		h.isEmpty()
	}
}

func TestAClusterOutlivesEachOfItsParts(t *testing.T) {
	must.BeThorough(t, "its run lasts through several outages")
	const args = "evolve othello --population 4 --trials 40 --depth 3 --generations 30 --set play-off=0"
	h, dir, local := newHub(t, nats.Options{JetStream: true}), t.TempDir(), t.TempDir()
	run := h.begin(args, "waiting for a worker", "--out", dir)
	first := h.worker()
	h.awaitJobs(0)
	must.Do(first.Process.Kill())
	h.worker()
	for _, err := os.Stat(dir + "/metrics.csv"); err != nil; _, err = os.Stat(dir + "/metrics.csv") {
		time.Sleep(time.Millisecond)
	}
	h.awaitJobs(0)
	h.stop()
	h.start()
	must.Do(run.Wait())
	output(t, args, "--out", local)
	if !bytes.Equal(champion(dir), champion(local)) {
		t.Error("after a worker's death and a restart, the champions differ")
	}

	run = command(t, "spar", "resume --generations 40", dir, h.flag)
	must.Do(run.Start())
	h.awaitJobs(0)
	must.Do(run.Process.Kill())
	_ = run.Wait()
	output(t, "resume --generations 40", dir, h.flag)
	output(t, "resume --generations 40", local)
	if !bytes.Equal(champion(dir), champion(local)) {
		t.Error("after the command's death, the champions differ")
	}
}

func TestTheStrongRecipesOutliveAWorker(t *testing.T) {
	must.BeThorough(t, "a dead worker's job is handed out again only after some seconds")
	for _, args := range []string{
		"train othello --recipe strong --depth 1 --rounds 12 --set round-games=200 --set tuple-cells=5",
		"evolve othello --recipe strong --depth 1 --budget 6000 --set tuple-cells=4 --set mutants=5",
	} {
		t.Run(args, func(t *testing.T) {
			h, dir, local := newHub(t, nats.Options{JetStream: true}), t.TempDir(), t.TempDir()
			first := h.worker()
			run := command(t, "spar", args, "--out", dir, h.flag)
			must.Do(run.Start())
			h.awaitJobs(40)
			must.Do(first.Process.Kill())
			h.worker()
			must.Do(run.Wait())
			output(t, args, "--out", local)
			if !bytes.Equal(champion(dir), champion(local)) {
				t.Error("the champions differ")
			}
		})
	}
}

func TestAnInterruptedCommandLeavesNoJobs(t *testing.T) {
	h := newHub(t, nats.Options{JetStream: true})
	match := h.begin("match othello wpc wpc", "waiting for a worker")
	must.Do(match.Process.Signal(os.Interrupt))
	must.Fail(t, match.Wait(), "exit status 130")
	h.isEmpty()
}

func TestAClusterThatCannotBeUsedSaysWhyAndKeepsItsSecrets(t *testing.T) {
	h := newHub(t, nats.Options{Username: "spar", Password: "hunter2"})
	fails := func(saying string, more ...string) {
		t.Helper()
		printed, err := command(t, "spar", "match othello wpc", more...).CombinedOutput()
		if err == nil || !bytes.Contains(printed, []byte(saying)) || bytes.Contains(printed, []byte("hunter")) {
			t.Errorf("%v: %s", err, printed)
		}
	}
	withSecret := strings.Replace(h.flag, "://", "://spar:hunter2@", 1)
	fails("Authorization", "wpc", h.flag, "--user=spar", "--password=hunter3")
	fails("start it with -js", "wpc", withSecret)
	fails("must be a URL", "wpc", strings.Replace(withSecret, "hunter2", "hunter/2", 1))
	fails("outside engine", "gtp:spar engine othello wpc", withSecret)
	h.stop()
	fails("cannot connect", "wpc", withSecret)

	h.options.JetStream, h.flag = true, withSecret
	h.start()
	h.worker()
	dir := t.TempDir()
	output(t, "tournament othello wpc random --games 2 --out "+dir, withSecret, "--password", "hunter2")
	if bytes.Contains(must.Get(os.ReadFile(dir+"/report.html")), []byte("hunter")) {
		t.Error("the report has the password")
	}
}

func TestAClusterWorksOverTLSWithAClientCertificateAndAnNKey(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	lender.Close()
	dir, user, pair := t.TempDir(), must.Get(nkeys.CreateUser()), lender.TLS.Certificates[0]
	for name, data := range map[string][]byte{
		"cert": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		"key":  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must.Get(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}),
		"seed": must.Get(user.Seed()),
	} {
		must.Do(os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	h := newHub(t, nats.Options{
		JetStream: true, Nkeys: []*nats.NkeyUser{{Nkey: must.Get(user.PublicKey())}},
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}, TLSTimeout: 30, AuthTimeout: 30,
	})
	const match = "match othello wpc random --games 20 --json"
	login := []string{"--tlsca=" + dir + "/cert", "--tlscert=" + dir + "/cert", "--tlskey=" + dir + "/key", "--nkey=" + dir + "/seed"}
	h.begin("worker", "taking jobs", login...)
	if !bytes.Equal(output(t, match, append(login, h.flag)...), output(t, match)) {
		t.Error("the results differ")
	}
	for i, lacking := range login {
		printed, err := command(t, "spar", match, slices.Concat(login[:i], login[i+1:], []string{h.flag})...).CombinedOutput()
		if err == nil || !bytes.Contains(printed, []byte("cannot connect")) {
			t.Errorf("without %s it ended with %v: %s", lacking, err, printed)
		}
	}
}

// BenchmarkCluster gives the rate of two one-core workers as a share of the local rate on two cores. It also gives
// the share of the CPU time that the command and the server take; the server is this process.
func BenchmarkCluster(b *testing.B) {
	for _, run := range []struct{ name, args string }{
		{"evolve", "evolve othello"},
		{"islands", "evolve othello --set islands=4 --budget 800000"},
		// These two are shortened, with about the mix of work that their recipes have.
		{"strong", "train othello --recipe strong --budget 200000 --set deep-after=150000"},
		{"shapes", "evolve othello --recipe strong --budget 240000 --set budget-share=0.1"},
		{"strong-deep", "train othello --recipe strong --budget 60000 --set deep-after=1"},
	} {
		b.Run(run.name, func(b *testing.B) {
			h := startHub(b, nats.Options{JetStream: true})
			b.Setenv("GOMAXPROCS", "1")
			workers := []*exec.Cmd{h.worker(), h.worker()}
			b.Setenv("GOMAXPROCS", "2")
			seconds := func(more ...string) (wall, cpu float64, made []byte) {
				began, dir := time.Now(), b.TempDir()
				cmd := command(b, "spar", run.args+" --out "+dir, more...)
				must.Do(cmd.Run())
				return time.Since(began).Seconds(), cpuSeconds(cmd), champion(dir)
			}
			var local, shared, own, server float64
			for b.Loop() { // in turns, since a machine's speed drifts
				wall, _, want := seconds()
				local += wall
				server -= cputime.Seconds()
				wall, cpu, got := seconds(h.flag)
				server += cputime.Seconds()
				shared += wall
				own += cpu
				if !bytes.Equal(got, want) {
					b.Error("the champions differ")
				}
			}
			all := own + server
			for _, worker := range workers {
				must.Do(worker.Process.Kill())
				_ = worker.Wait()
				all += cpuSeconds(worker)
			}
			b.ReportMetric(100*local/shared, "%local")
			b.ReportMetric(100*own/all, "%command")
			b.ReportMetric(100*server/all, "%server")
		})
	}
}

func cpuSeconds(ended *exec.Cmd) float64 {
	return (ended.ProcessState.UserTime() + ended.ProcessState.SystemTime()).Seconds()
}
