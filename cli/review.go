//go:build !js

package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/review"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/formats/records"
)

// review is analyze with a record.
func (p *program) review(c *urfave.Context, game *games.Game, agent *agents.Agent) error {
	if c.IsSet("position") || c.IsSet("moves") {
		return wrongCall{errors.New("--position and --moves have no effect beside a FILE, which gives the game")}
	}
	record, err := p.chosenRecord(c, game, c.Args().Get(2))
	if err != nil {
		return err
	}
	cursor := game.WithoutDraws().NewCursor()
	if err := cursor.Replay(record.Transcript); err != nil {
		return err
	}
	if !c.IsSet("depth") && names.Option(agent.Spec, "depth") == "" {
		agent = review.Deeper(game, *agent)
	}
	progress := p.newMeter()
	verdicts, err := review.Game(c.Context, agent, cursor, func(done int) { progress.show(done, len(record.Moves), fmt.Sprint(done, " moves")) })
	progress.close()
	if err != nil {
		return err
	}
	return p.print(c, reviewResult{Limit: agent.Limit(), Moves: verdicts})
}

// chosenRecord returns the game of a file that --game names.
func (p *program) chosenRecord(c *urfave.Context, game *games.Game, path string) (chosen records.Record, err error) {
	wanted, number := get[int](c, "game"), 0
	for record, err := range records.ReadFile(c.Context, game, path) {
		_, isRejected := errors.AsType[*records.Rejection](err)
		number++
		switch {
		case number > wanted && !c.IsSet("game"):
			p.warn(path + " has more games than this first one: choose another with --game")
			return chosen, nil
		case number > wanted:
			return chosen, nil
		case err != nil && (number == wanted || !isRejected):
			return chosen, refused(err)
		}
		chosen = record
	}
	if number < wanted {
		return chosen, wrongCall{fmt.Errorf("%s has no game %d: it has %d", path, wanted, number)}
	}
	return chosen, nil
}

type reviewResult struct {
	Limit  string           `json:"limit"` // of the search
	Moves  []review.Verdict `json:"moves"`
	Static *float64         `json:"static"` // these two are of one position, and null here
	Best   *string          `json:"best"`
}

func (r reviewResult) describe(w io.Writer) {
	fmt.Fprintf(w, "Each move is held against a search of %s, or a deeper one. The worst are marked ??.\n\n", r.Limit)
	fmt.Fprint(w, "ply\tside\tmove\tit\tbetter\n")
	for _, v := range r.Moves {
		row := fmt.Sprintf("%d\t%s\t%s", v.Ply, v.Side, v.Move)
		if v.Worst {
			row += " ??"
		}
		if v.Cost == "" {
			v.Line = nil
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", row, v.Cost, strings.Join(v.Line, " "))
	}
}
