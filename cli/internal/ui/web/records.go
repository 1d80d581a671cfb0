package web

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/spar/spar/cli/internal/lab/review"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
)

type download struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (*server) record(_ *http.Request, asked request, c games.Cursor) (download, error) {
	record := records.Record{Transcript: c.Transcript(), Players: asked.Players, Event: "Spar"}
	format := records.Usual(c.Game())
	if len(c.Moves()) == 0 {
		record.Result = new(c.Result())
	}
	text, err := format.Text(c.Game(), record)
	return download{c.Game().Name() + format.Extension(), string(text)}, err
}

type opened struct {
	Start   string    `json:"start"`
	Moves   []string  `json:"moves"`
	Players [2]string `json:"players"`
	HasMore bool      `json:"has_more"` // games
}

// open reads the first game of a file.
func (*server) open(_ *http.Request, asked request, c games.Cursor) (first *opened, err error) {
	reader, err := records.NewReader(c.Game(), asked.Name, strings.NewReader(asked.Text))
	if err != nil {
		return nil, err
	}
	for record, err := range reader.All() {
		if first != nil {
			first.HasMore = true
			break
		}
		c = c.Game().WithoutDraws().NewCursor()
		if err := cmp.Or(err, c.Replay(record.Transcript)); err != nil {
			return nil, err
		}
		first = &opened{Start: record.Start, Moves: append([]string{}, display.History(c)...), Players: record.Players}
	}
	if first == nil {
		return nil, errors.New("there is no game in it")
	}
	return first, nil
}

// review judges the last of a request's moves.
func (s *server) review(r *http.Request, asked request, c games.Cursor) (review.Verdict, error) {
	agent, err := s.agent(asked)
	if err != nil {
		return review.Verdict{}, err
	}
	if len(c.History()) == 0 {
		return review.Verdict{}, errors.New("there is no move to judge")
	}
	ctx, done, err := s.turnToSearch(r)
	if err != nil {
		return review.Verdict{}, err
	}
	defer done()
	played := c.History()[len(c.History())-1]
	c.Pop()
	return review.Move(ctx, review.Deeper(c.Game(), agent), c, played)
}
