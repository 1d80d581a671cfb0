//go:build !js

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/records"
)

func (p *program) recordsCommand() *urfave.Command {
	return &urfave.Command{
		Name: "records", ArgsUsage: "GAME FILE...",
		Usage:       "replay the games in some files, sum them up, and convert them",
		Description: "It reads GGF, SGF and WTHOR for Othello, SGF for Hex, PDN for checkers and draughts, and PGN, CSV and lists of moves for any other game too.",
		Flags: []urfave.Flag{
			textFlag("out", "", "write the legal games to a new `FILE`, in the format of its extension"), forceFlag("out"), jsonFlag(),
		},
		Action: p.withGame(p.records),
	}
}

func (p *program) records(c *urfave.Context, game *games.Game) error {
	for _, path := range c.Args().Tail() {
		if _, err := os.Stat(path); err != nil {
			return refused(err)
		}
	}
	out, err := createRecords(c, "out", game, c.Args().Tail())
	if err != nil {
		return err
	} else if out != nil {
		defer out.Discard()
	}
	r := recordsResult{Rejected: []*records.Rejection{}, game: game}
	err = r.each(c.Context, game, c.Args().Tail(), func(record records.Record) error {
		r.add(record)
		if out == nil {
			return nil
		}
		return out.Write(record)
	})
	if err == nil && out != nil {
		err = out.Commit()
	}
	if err != nil {
		return err
	}
	if err := p.print(c, r); err != nil || r.Games > 0 {
		return err
	}
	if len(r.Rejected) > 0 {
		return fmt.Errorf("no game could be read: %w", r.Rejected[0])
	}
	return errors.New("there are no games to read")
}

// createRecords begins the file of games that a flag names. Without the flag it returns nil.
func createRecords(c *urfave.Context, flag string, game *games.Game, inputs []string) (*records.Writer, error) {
	if !c.IsSet(flag) {
		if c.Bool("force") {
			return nil, wrongCall{fmt.Errorf("--force has no effect without --%s FILE, whose file it replaces", flag)}
		}
		return nil, nil
	}
	path := c.String(flag)
	format, err := records.FormatFor(game, path)
	if err != nil {
		return nil, wrongCall{err}
	}
	if err := checkNew(c, path, inputs); err != nil {
		return nil, err
	}
	return format.NewWriter(game, path, c.Bool("force"))
}

// warnOfRejections names the games that are left out of some files, which have been found usable.
func (p *program) warnOfRejections(ctx context.Context, game *games.Game, paths ...string) {
	var r recordsResult
	_ = r.each(ctx, game, paths, func(records.Record) error { return nil })
	r.listRejections(p.stderr, leftOut)
}

const leftOut = "spar: warning: left out "

type recordsResult struct {
	Games      int                  `json:"games"`
	Finished   int                  `json:"finished"` // played to a position with no moves
	Wins       [2]int               `json:"wins"`
	Draws      int                  `json:"draws"`
	Plies      int                  `json:"plies"`
	Rejections int                  `json:"rejections"`
	Rejected   []*records.Rejection `json:"rejected"` // the first mostRejected
	game       *games.Game
}

const mostRejected = 10_000

// each calls use with the legal games of some files, and notes the others.
func (r *recordsResult) each(ctx context.Context, game *games.Game, paths []string, use func(records.Record) error) error {
	for _, path := range paths {
		for record, err := range records.ReadFile(ctx, game, path) {
			if rejection, ok := errors.AsType[*records.Rejection](err); ok {
				r.Rejections++
				if r.Rejections <= mostRejected {
					r.Rejected = append(r.Rejected, rejection)
				}
				continue
			}
			if err == nil {
				err = use(record)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// eachUnforfeited is each for what learns from results. It warns of the games that it leaves out.
func (p *program) eachUnforfeited(c *urfave.Context, game *games.Game, use func(records.Record) error) error {
	var read recordsResult
	forfeits := 0
	err := read.each(c.Context, game, c.Args().Tail(), func(r records.Record) error {
		if r.Forfeited() {
			forfeits++
			return nil
		}
		return use(r)
	})
	read.listRejections(p.stderr, leftOut)
	if forfeits > 0 {
		p.warn(fmt.Sprintf("left out %s games that were forfeited", grouped(forfeits)))
	}
	return err
}

func (r *recordsResult) add(record records.Record) {
	r.Games, r.Plies = r.Games+1, r.Plies+len(record.Moves)
	if record.Finished {
		r.Finished++
	}
	switch {
	case record.Result == nil:
	case record.Result.Winner == games.Nobody:
		r.Draws++
	default:
		r.Wins[record.Result.Winner]++
	}
}

func (r recordsResult) listRejections(w io.Writer, prefix string) {
	const shown = 20
	for _, rejection := range r.Rejected[:min(len(r.Rejected), shown)] {
		fmt.Fprintln(w, printable(prefix+rejection.Error()))
	}
	if r.Rejections > shown {
		fmt.Fprintf(w, "%s%s more\n", prefix, grouped(r.Rejections-shown))
	}
}

func (r recordsResult) describe(w io.Writer) {
	fmt.Fprintf(w, "games\t%s\nplayed to the end\t%s\n", grouped(r.Games), grouped(r.Finished))
	for side, wins := range r.Wins {
		fmt.Fprintf(w, "won by %s\t%s\n", r.game.SideName(games.Side(side)), grouped(wins))
	}
	fmt.Fprintf(w, "drawn\t%s\nno result\t%s\n", grouped(r.Draws), grouped(r.Games-r.Wins[0]-r.Wins[1]-r.Draws))
	fmt.Fprintf(w, "mean plies\t%.1f\nrejected\t%s\n", float64(r.Plies)/float64(max(r.Games, 1)), grouped(r.Rejections))
	r.listRejections(w, "  ")
}
