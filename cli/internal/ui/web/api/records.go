package api

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
)

// namedLine is a game with its players.
type namedLine struct {
	line
	Players [2]string `json:"players"`
}

type file struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (s *Service) record(_ context.Context, asked namedLine) (file, error) {
	c, err := s.replay(asked.line)
	if err != nil {
		return file{}, err
	}
	record := records.Record{Transcript: c.Transcript(), Players: asked.Players, Event: "Spar"}
	format := records.Usual(c.Game())
	if len(c.Moves()) == 0 {
		record.Result = new(c.Result())
	}
	text, err := format.Text(c.Game(), record)
	return file{c.Game().Name() + format.Extension(), string(text)}, err
}

type upload struct {
	Game string `json:"game"`
	file
}

type opened struct {
	namedLine
	HasMore bool `json:"has_more"` // games
}

// open reads the first game of a file. A list has a game on each line, but people also break one game into lines.
func (s *Service) open(_ context.Context, asked upload) (opened, error) {
	game, err := s.game(asked.Game)
	if err != nil {
		return opened{}, err
	}
	first, hasOtherGame, err := readFirst(game, asked.file)
	if err != nil || !first.HasMore {
		return first, err
	}
	whole, _, err := readFirst(game, file{asked.Name, strings.Join(strings.Fields(asked.Text), " ")})
	switch {
	case err != nil && !hasOtherGame: // it is neither one game nor several
		return opened{}, err
	case err == nil && len(whole.Moves) > len(first.Moves):
		return whole, nil
	}
	return first, nil
}

// readFirst also reports whether any of the games that follow is legal.
func readFirst(game *games.Game, f file) (first opened, hasOtherGame bool, err error) {
	reader, err := records.NewReader(game, cmp.Or(f.Name, "the text"), strings.NewReader(f.Text))
	if err != nil {
		return opened{}, false, err
	}
	isFound := false
	for record, err := range reader.All() {
		if isFound {
			first.HasMore = true
			if err == nil {
				return first, true, nil
			}
			continue
		}
		c := game.WithoutDraws().NewCursor()
		if err := cmp.Or(err, c.Replay(record.Transcript)); err != nil {
			return opened{}, false, err
		}
		first.line = line{Game: game.Name(), Start: record.Start, Moves: append([]string{}, display.History(c)...)}
		first.Players = record.Players
		isFound = true
	}
	if !isFound {
		return opened{}, false, errors.New("there is no game in it")
	}
	return first, false, nil
}
