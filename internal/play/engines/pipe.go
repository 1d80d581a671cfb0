package engines

import (
	"encoding/json"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
)

// Pipe is the protocol of an agent that needs no rules. It reads a request on each line, and answers each with
// a move. A request is whole in itself, so one process serves any number of games.
const Pipe = "pipe"

type request struct {
	Game         string     `json:"game"`
	Turn         games.Side `json:"turn"`
	History      []string   `json:"history"`
	Position     string     `json:"position"`
	FeatureNames []string   `json:"feature_names"`
	Moves        []choice   `json:"moves"`
}

// choice is a legal move, with the position that it leads to as that position's side to move sees it.
type choice struct {
	Move     string     `json:"move"`
	Planes   [][]int8   `json:"planes"`
	Features []float32  `json:"features"`
	Turn     games.Side `json:"turn"`
	Result   *string    `json:"result"` // for the side that is asked, if the move ends the game
}

func newRequest(c games.Cursor) request {
	game := c.Game()
	r := request{Game: game.Name(), Turn: c.Turn(), History: append([]string{}, display.History(c)...), Position: c.Text(), FeatureNames: []string{}}
	for _, feature := range game.Features() {
		r.FeatureNames = append(r.FeatureNames, feature.Name)
	}
	for _, m := range c.Moves() {
		r.Moves = append(r.Moves, newChoice(c, m))
	}
	return r
}

func newChoice(c games.Cursor, m games.Move) choice {
	game, mover := c.Game(), c.Turn()
	next := choice{Move: c.MoveText(m), Planes: make([][]int8, game.Planes()), Features: make([]float32, len(game.Features()))}
	c.Push(m)
	defer c.Pop()
	view := c.Here().At(0)
	for plane := range next.Planes {
		next.Planes[plane] = make([]int8, len(game.Board().Cells))
		for cell := range next.Planes[plane] {
			if view.Has(plane, cell) {
				next.Planes[plane][cell] = 1
			}
		}
	}
	for f := range next.Features {
		next.Features[f] = view.Feature(f)
	}
	next.Turn = c.Turn()
	if len(c.Moves()) == 0 {
		outcome, _ := c.Result().For(mover)
		next.Result = new([...]string{"loss", "draw", "win"}[outcome+1])
	}
	return next
}

type pipe struct{}

func (pipe) greet(*process) error { return nil }

func (pipe) newGame(*process, games.Cursor) error { return nil }

func (pipe) ask(p *process, c games.Cursor, _ Limits) (string, error) {
	text, err := json.Marshal(newRequest(c))
	if err != nil {
		return "", err
	}
	p.send(string(text))
	p.asked = fmt.Sprint("ply ", len(c.History())+1)
	line := ""
	for line == "" && err == nil {
		line, err = p.await("")
	}
	var answer struct{ Move string }
	if err == nil && (json.Unmarshal([]byte(line), &answer) != nil || answer.Move == "") {
		err = fmt.Errorf(`it wrote %.60q, which is no answer such as {"move": %q}, with the move in quotes: all else belongs on standard error`, line, c.MoveText(c.Moves()[0]))
	}
	return answer.Move, err
}
