//go:build !js

package cli

import (
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/bench"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/base/simd"
)

func (p *program) benchCommand() *urfave.Command {
	return &urfave.Command{
		Name: "bench", ArgsUsage: "[GAME]",
		Usage: "measure speed, and print a fingerprint of behaviour",
		Description: "The fingerprint hashes chosen moves and root values. It is the same on every machine and build. " +
			"Without a GAME, it is of the first three.",
		Flags:  []urfave.Flag{numberFlag("workers", 1, 0, 4096, "play `N` games at once; 0 is one on each core"), jsonFlag()},
		Action: p.bench,
	}
}

func (p *program) bench(c *urfave.Context) error {
	const usualGames = 3 // Othello, checkers and chess, whose fingerprint is the same in every release
	var names []string
	for _, game := range p.games {
		if game.Name() == game.Family() && len(names) < usualGames {
			names = append(names, game.Name())
		}
	}
	if c.Args().Present() {
		names = c.Args().Slice()
	}
	r, hash := benchResult{Vector: simd.Enabled}, uint64(0)
	for _, name := range names {
		game, err := p.game(name)
		if err != nil {
			return err
		}
		rates, fingerprint, err := bench.Run(c.Context, game, get[int](c, "workers"))
		if err != nil {
			return err
		}
		r.Rates, hash = append(r.Rates, rates...), random.Derive(hash, fingerprint)
	}
	r.Fingerprint = fmt.Sprintf("%016x", hash)
	return p.print(c, r)
}

type benchResult struct {
	Rates       []bench.Rate `json:"rates"`
	Vector      bool         `json:"vector"`
	Fingerprint string       `json:"fingerprint"`
}

func (r benchResult) describe(w io.Writer) {
	for _, rate := range r.Rates {
		fmt.Fprintf(w, "%s\t%s\t%s %s/s\n", rate.Game, rate.Name, grouped(int(rate.PerSecond)), rate.Unit)
	}
	fmt.Fprintf(w, "\nvector code\t%t\nfingerprint\t%s\n", r.Vector, r.Fingerprint)
}
