package records

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// sgfReplay is a game of Othello or Hex whose properties are being played through.
type sgfReplay struct {
	Record
	c    games.Cursor
	size int

	labels          string     // of First's moves and of Second's
	setUp           Stones     // unless nil, the first position, which is not yet on the cursor
	turnIsOpen      bool       // the setUp has no PL, so its first move says whose turn it is
	loser           games.Side // who has resigned or forfeited, or Nobody
	hasSwappedSides bool
}

// sgfKind returns the GM of a game, and its name.
func sgfKind(game *games.Game) (number, name string) {
	if game.HasFormat(games.HexSGF) {
		return "11", "Hex"
	}
	return "2", "Othello"
}

func isSGFMove(p Tag) bool { return p.Name == "B" || p.Name == "W" }

// nextLabel returns B or W for the first move among some properties, or "".
func nextLabel(properties []Tag) string {
	if i := slices.IndexFunc(properties, isSGFMove); i >= 0 {
		return properties[i].Name
	}
	return ""
}

// replaySGF puts the main line of a game on a cursor.
func replaySGF(c games.Cursor, properties []Tag) (Record, error) {
	c.Reset()
	const othelloSize = 8
	r := sgfReplay{c: c, size: othelloSize, labels: "BW", loser: games.Nobody}
	if c.Game().HasFormat(games.HexSGF) {
		r.size = c.Game().Size()
		// Little Golem gives no GM. It labels Black's moves W, although PB and RE call that player B.
		isGMOrSetUp := func(p Tag) bool { return slices.Contains([]string{"GM", "AB", "AW", "PL"}, p.Name) }
		if !slices.ContainsFunc(properties, isGMOrSetUp) && nextLabel(properties) == "W" {
			r.labels = "WB"
		}
	}
	for i, p := range properties {
		if err := r.take(p, properties[i+1:]); err != nil {
			return Record{}, err
		}
	}
	if r.loser != games.Nobody {
		r.Result = &games.Result{Winner: r.loser.Other()}
	}
	if r.hasSwappedSides {
		slices.Reverse(r.Players[:])
	}
	return r.Record, r.finishSetUp()
}

func (r *sgfReplay) take(p Tag, later []Tag) error {
	switch p.Name {
	case "GM":
		if number, name := sgfKind(r.c.Game()); p.Value != number {
			return fmt.Errorf("it is not %s: its GM is %.10s, not %s", name, p.Value, number)
		}
	case "SZ":
		if size := strconv.Itoa(r.size); p.Value != size && p.Value != size+":"+size {
			return fmt.Errorf("it is another variant: its board size is %.10s, not %s", p.Value, size)
		}
	case "PB", "PW":
		r.Players[strings.IndexByte("BW", p.Name[1])] = p.Value
	case "EV":
		r.Event = p.Value
	case "DT":
		r.Date = p.Value
	case "RE":
		r.Result = sgfOutcome(p.Value)
		r.Tags = append(r.Tags, sgfForfeit(p.Value)...)
	case "AB", "AW", "AE", "PL":
		return r.edit(p)
	case "B", "W":
		return r.move(p, later)
	}
	return nil
}

func (r *sgfReplay) move(p Tag, later []Tag) error {
	side := games.Side(strings.Index(r.labels, p.Name))
	if r.setUp != nil && r.turnIsOpen {
		r.setUp.SetTurn(side)
	}
	if err := r.finishSetUp(); err != nil {
		return err
	}
	swap := SwapIn(r.c.Game(), p.Value)
	switch {
	case r.loser != games.Nobody:
		return afterResignation(r.c, p.Value)
	case IsResignation(p.Value):
		r.loser = side
	case strings.EqualFold(p.Value, "forfeit"):
		r.loser = side
		r.Tags = append(r.Tags, otherForfeit)
	case swap != "":
		if nextLabel(later) == p.Name { // benzene and its HexGui write swap-pieces, but leave the board as it is
			swap = SwapSides
		}
		r.hasSwappedSides = swap == SwapSides
		return playSwap(r.c, swap)
	default:
		return playGGF(r.c, side, r.cellName(p.Value))
	}
	return nil
}

var sgfLetters = regexp.MustCompile(`^[a-z][a-z]$`)

// cellName rewrites a point that is two letters, its column and its row. A pass is empty, or off the board.
func (r *sgfReplay) cellName(point string) string {
	point = strings.ToLower(point)
	if point == "" || point == "tt" {
		return "pass"
	}
	if sgfLetters.MatchString(point) && point != "pa" {
		return fmt.Sprintf("%c%d", point[0], point[1]-'a'+1)
	}
	return point
}

// edit changes the first position: the side to move, one cell, or a rectangle between two.
func (r *sgfReplay) edit(p Tag) error {
	side, isSide := map[string]games.Side{"B": games.First, "W": games.Second}[strings.ToUpper(p.Value)]
	if len(r.c.History()) > 0 {
		if p.Name == "PL" && side == r.c.Turn() {
			return nil
		}
		return atPly(r.c, errors.New("it sets up a new position, so it is not one game"))
	}
	if r.setUp == nil {
		r.setUp, r.turnIsOpen = StonesOf(r.c), true
	}
	if p.Name == "PL" {
		if !isSide {
			return fmt.Errorf("PL[%.20s] is neither B nor W", p.Value)
		}
		r.setUp.SetTurn(side)
		r.turnIsOpen = false
		return nil
	}
	first, last, _ := strings.Cut(p.Value, ":")
	from, to := CellNamed(r.c.Game(), r.cellName(first)), CellNamed(r.c.Game(), r.cellName(cmp.Or(last, first)))
	if from < 0 || to < 0 {
		return fmt.Errorf("%s[%.20s] is not on the board", p.Name, p.Value)
	}
	for row := from / r.size; row <= to/r.size; row++ {
		for column := from % r.size; column <= to%r.size; column++ {
			r.setUp.Put(row*r.size+column, games.Side(strings.IndexByte("BWE", p.Name[1])))
		}
	}
	return nil
}

// finishSetUp loads the first position, which need not be legal until it is whole.
func (r *sgfReplay) finishSetUp() error {
	if r.setUp == nil {
		return nil
	}
	position := string(r.setUp)
	r.setUp = nil
	return r.c.Load(position)
}

var sgfResult = regexp.MustCompile(`^([BW])(?:$|\+(\d*))`)

func sgfOutcome(text string) *games.Result {
	if text == "0" || strings.EqualFold(text, "draw") {
		return &games.Result{Winner: games.Nobody}
	}
	parts := sgfResult.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	margin, _ := strconv.Atoi(parts[2]) // a resignation has none
	if parts[1] == "B" {
		return &games.Result{Winner: games.First, Margin: margin}
	}
	return &games.Result{Winner: games.Second, Margin: -margin}
}
