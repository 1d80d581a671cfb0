//go:build !js

package cli

import (
	"errors"
	"fmt"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/internal/play/book"
)

func (p *program) bookCommand() *urfave.Command {
	return &urfave.Command{
		Name: "book", ArgsUsage: "GAME [FILE...]",
		Usage:       "make an opening book from the games in some files, or from an agent's search",
		Description: "Any agent plays from it with the option book, as in wpc,book=book.json.",
		Flags: []urfave.Flag{
			textFlag("out", "book.json", "write the book to a new `FILE`"), forceFlag("out"),
			numberFlag("plies", 10, 1, 100, "cover the first `N` plies"),
			numberFlag("min-games", 2, 1, 1_000_000_000, "from files, keep the moves that at least `N` games made"),
			textFlag("agent", "", "take the best moves of `AGENT`"), depthFlag(),
			numberFlag("width", 3, 1, games.MaxMoves, "with an agent, answer the opponent's best `N` moves"),
			jsonFlag(),
		},
		Action: p.withGame(p.book),
	}
}

func (p *program) book(c *urfave.Context, game *games.Game) error {
	if err := checkBookFlags(c); err != nil {
		return wrongCall{err}
	}
	build, inputs := p.bookFromRecords, c.Args().Tail()
	if c.IsSet("agent") {
		build, inputs = p.bookFromSearch, p.agentFiles(c.String("agent"))
	}
	path := c.String("out")
	if err := checkNew(c, path, inputs); err != nil {
		return err
	}
	b, err := build(c, game)
	if err != nil {
		return err
	}
	if len(b.Positions) == 0 {
		return errors.New("the book would be empty: no move was made in --min-games games from the start position")
	}
	if err := b.Save(path, c.Bool("force")); err != nil {
		return err
	}
	return p.print(c, bookResult{path, len(b.Positions)})
}

// checkBookFlags refuses the flags that could have no effect on the book.
func checkBookFlags(c *urfave.Context) error {
	fromAgent := c.IsSet("agent")
	switch {
	case fromAgent == (c.NArg() > 1):
		return errors.New("a book is made from files of games or from an --agent: give one or the other")
	case !fromAgent && (c.IsSet("depth") || c.IsSet("width")):
		return errors.New("--depth and --width are for a book from an --agent")
	case fromAgent && c.IsSet("min-games"):
		return errors.New("--min-games is for a book from files of games: name those in place of --agent")
	case c.IsSet("width") && get[int](c, "plies") == 1:
		return errors.New("--width counts the opponent's moves that are answered, and one ply has no answer: raise --plies")
	}
	return nil
}

func (p *program) bookFromRecords(c *urfave.Context, game *games.Game) (*book.Book, error) {
	var failure error
	all := func(yield func(records.Record) bool) {
		failure = p.eachUnforfeited(c, game, func(r records.Record) error {
			if !yield(r) {
				return c.Err()
			}
			return nil
		})
	}
	b, err := book.FromRecords(c.Context, game, all, get[int](c, "plies"), get[int](c, "min-games"))
	return b, errors.Join(err, refused(failure))
}

func (p *program) bookFromSearch(c *urfave.Context, game *games.Game) (*book.Book, error) {
	agent, err := p.searchingAgent(c, game, c.String("agent"))
	if err != nil {
		return nil, err
	}
	analyzer, err := agent.NewAnalyzer()
	if err != nil {
		return nil, err
	}
	progress := p.newMeter()
	defer progress.close()
	return book.FromSearch(c.Context, game, analyzer, get[int](c, "plies"), get[int](c, "width"),
		func(positions int) { progress.count(grouped(positions) + " positions") })
}

type bookResult struct {
	Book      string `json:"book"`
	Positions int    `json:"positions"`
}

func (r bookResult) describe(w io.Writer) {
	fmt.Fprintf(w, "The book has %s positions. To play from it, add this to an agent: ,book=%s\n", grouped(r.Positions), r.Book)
}
