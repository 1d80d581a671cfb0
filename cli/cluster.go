//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/cluster"
	"github.com/spar/spar/cli/internal/papers"
)

// clusterFlags have the names and the variables that the nats program gives them.
func clusterFlags() []urfave.Flag {
	flags := []urfave.Flag{&urfave.StringFlag{Name: "cluster", Category: "Cluster", Usage: "share the work through the NATS server at `URL`"}}
	for _, f := range [][3]string{
		{"user", "NATS_USER", "log in as `NAME`"}, {"password", "NATS_PASSWORD", "log in with `PASSWORD`"}, {"token", "NATS_TOKEN", "log in with `TOKEN`"},
		{"creds", "NATS_CREDS", "log in with a credentials `FILE`"}, {"nkey", "NATS_NKEY", "log in with the NKey seed in a `FILE`"},
		{"tlscert", "NATS_CERT", "show the TLS certificate in a `FILE`"}, {"tlskey", "NATS_KEY", "take its key from a `FILE`"},
		{"tlsca", "NATS_CA", "trust the certificate authority in a `FILE`"},
	} {
		flags = append(flags, &urfave.StringFlag{Name: f[0], EnvVars: []string{f[1]}, Category: "Cluster", Usage: f[2]})
	}
	return flags
}

func (f typedFlag) isForCluster() bool {
	return slices.ContainsFunc(clusterFlags(), func(flag urfave.Flag) bool { return flag.Names()[0] == f.name })
}

// checkLogin refuses a typed login with no server to log in to. One in the environment may be there for other calls.
func (c call) checkLogin() error {
	login := slices.IndexFunc(c.flags, typedFlag.isForCluster)
	hasServer := slices.ContainsFunc(c.flags, func(f typedFlag) bool { return f.name == "cluster" })
	if login < 0 || hasServer || c.command.Name == "worker" { // a worker also reads NATS_URL
		return nil
	}
	return fmt.Errorf("--%s has no effect here: it needs --cluster", c.flags[login].name)
}

func address(c *urfave.Context) cluster.Address {
	return cluster.Address{
		URL: c.String("cluster"), User: c.String("user"), Password: c.String("password"), Token: c.String("token"),
		Credentials: c.String("creds"), NKey: c.String("nkey"), Certificate: c.String("tlscert"), Key: c.String("tlskey"), CA: c.String("tlsca"),
	}
}

func (p *program) say(note string) { fmt.Fprintln(p.stderr, printable(note)) }

func (p *program) warn(text string) { p.say("spar: warning: " + text) }

// join begins the command's session on the cluster, if it has one, unless refusal says why its work cannot go there.
func (p *program) join(c *urfave.Context, refusal error) (err error) {
	if !c.IsSet("cluster") || p.cluster != nil {
		return nil
	}
	if refusal != nil {
		return wrongCall{fmt.Errorf("--cluster: %w", refusal)}
	}
	p.cluster, err = cluster.Dial(c.Context, address(c), p.say)
	return err
}

func (p *program) leave() {
	if p.cluster == nil {
		return
	}
	if err := p.cluster.Close(); err != nil {
		p.warn("the NATS server could not be tidied, which the next command there will do: " + err.Error())
	}
}

func (p *program) workerCommand() *urfave.Command {
	return &urfave.Command{
		Name:  "worker",
		Usage: "do the jobs of commands that are given the same --cluster",
		Flags: append(clusterFlags(), workersFlag()),
		Action: func(c *urfave.Context) error {
			a := address(c)
			if a.URL = cmp.Or(a.URL, os.Getenv("NATS_URL")); a.URL == "" {
				return wrongCall{errors.New("a worker needs --cluster, such as nats://host:4222")}
			}
			w := cluster.Worker{
				Games: p.games, Agents: p.agents, Cores: get[int](c, "workers"), Say: p.say,
				Learners: p.learners, Objectives: p.objectives, PopulationObjectives: p.populationObjectives, DoTask: papers.Do,
			}
			return w.Serve(c.Context, a)
		},
	}
}
