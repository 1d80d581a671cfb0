//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/dataset"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/formats/records"
)

func (p *program) datasetCommand() *urfave.Command {
	return &urfave.Command{
		Name: "dataset", ArgsUsage: "GAME [FILE...]",
		Usage:       "write positions as NumPy arrays, from self-play or from game records",
		Description: "Without a FILE, the agent plays itself. With one, it only values the positions.",
		Flags: []urfave.Flag{
			textFlag("agent", "", "play and value with `AGENT`; for self-play the default is wpc"),
			numberFlag("games", 1000, 1, math.MaxInt32/2, "play `N` games"),
			textFlag("out", "", "write a new `FILE`, instead of GAME.npz"), forceFlag("out"),
			textFlag("openings", "random", "begin games at start, after random:N plies or from a `FILE`"),
			depthFlag(),
			numberFlag("second-best", 0.0, 0, 1, "play the second-best move with chance `P`"),
			numberFlag("epsilon", 0.0, 0, 1, "play a random move with chance `P`"),
			switchFlag("distinct", "keep each position once"),
			switchFlag("unseen", "also keep the games of unseen openings, on which match measures"),
			seedFlag(), workersFlag(), jsonFlag(),
		},
		Action: p.withGame(p.dataset),
	}
}

func (p *program) dataset(c *urfave.Context, game *games.Game) error {
	set := &dataset.Set{Game: game, Workers: get[int](c, "workers"), Distinct: c.Bool("distinct"), Unseen: c.Bool("unseen")}
	prepare := p.prepareSelfPlay
	if c.Args().Len() > 1 {
		prepare = p.prepareRecords
	}
	gather, err := prepare(c, set)
	if err != nil {
		return err
	}
	path := cmp.Or(c.String("out"), game.Name()+".npz")
	openings, _ := names.SplitOpenings(c.String("openings"))
	if err := checkNew(c, path, slices.Concat(c.Args().Tail(), p.agentFiles(c.String("agent")), []string{openings})); err != nil {
		return err
	}
	file, err := files.Create(path, c.Bool("force"))
	if err != nil {
		return err
	}
	defer file.Discard()
	progress := p.newMeter()
	err = gather(progress)
	progress.close()
	if err != nil {
		return err
	}
	if err := set.Write(file); err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}
	return p.print(c, datasetResult{File: path, Positions: set.Positions, Games: set.Games, LeftOut: set.LeftOut})
}

func (p *program) prepareSelfPlay(c *urfave.Context, set *dataset.Set) (gather func(*meter) error, err error) {
	count := get[int](c, "games")
	if err := set.CheckSize(count); err != nil {
		return nil, wrongCall{err}
	}
	if set.Agent, err = p.soleAgent(c, set.Game, cmp.Or(c.String("agent"), "wpc")); err != nil {
		return nil, err
	}
	openings, err := arena.LoadOpenings(c.Context, set.Game, c.String("openings"))
	if err != nil {
		return nil, refused(err)
	}
	p.warnOfFinished(openings)
	if set.Unseen = set.Unseen || openings.AreUnseen(); !set.Unseen {
		openings = openings.ForTraining()
	}
	return func(progress *meter) error {
		return set.Play(c.Context, openings, uint64(get[int](c, "seed")), count, func() { progress.show(set.Games, count, grouped(set.Games)+" games") })
	}, nil
}

func (p *program) prepareRecords(c *urfave.Context, set *dataset.Set) (gather func(*meter) error, err error) {
	for _, flag := range []string{"games", "openings", "second-best", "epsilon", "seed"} {
		if c.IsSet(flag) {
			return nil, wrongCall{fmt.Errorf("--%s has no effect on records: it is for self-play, with no FILE", flag)}
		}
	}
	if c.IsSet("agent") {
		if set.Agent, err = p.searchingAgent(c, set.Game, c.String("agent")); err != nil {
			return nil, err
		}
	} else if c.IsSet("depth") {
		return nil, wrongCall{errors.New("--depth has no effect without --agent, whose search gives the values")}
	}
	return func(progress *meter) error {
		var failure error
		undecided := 0
		err := set.Read(c.Context, func(yield func(records.Record) bool) {
			failure = p.eachUnforfeited(c, set.Game, func(r records.Record) error {
				if r.Result == nil {
					undecided++
				} else if !yield(r) {
					return io.EOF
				}
				return nil
			})
		}, func() { progress.count(grouped(set.Games) + " games") })
		if err := cmp.Or(err, refused(failure)); err != nil {
			return err
		}
		if undecided > 0 {
			p.warn(fmt.Sprintf("left out %s games that have no result", grouped(undecided)))
		}
		if set.Games == 0 {
			return fmt.Errorf("no game is left to write; %d begin with an unseen opening, which --unseen keeps", set.LeftOut)
		}
		return nil
	}, nil
}

type datasetResult struct {
	File      string `json:"file"`
	Positions int    `json:"positions"`
	Games     int    `json:"games"`
	LeftOut   int    `json:"left_out"` // for their unseen openings
}

func (r datasetResult) describe(w io.Writer) {
	fmt.Fprintf(w, "%s has %s positions from %s games.\n", r.File, grouped(r.Positions), grouped(r.Games))
	if r.LeftOut > 0 {
		fmt.Fprintf(w, "It leaves out %s games of unseen openings, so that match stays a fair test. --unseen keeps them.\n", grouped(r.LeftOut))
	}
}
