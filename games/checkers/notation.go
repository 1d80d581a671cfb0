package checkers

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// cell turns a square as the mover sees it into a cell of the board, and back.
func (p Position) cell(square int) int { return square ^ 31*int(p.turn) }

func moveCells(p Position, m games.Move) []int {
	at := origin(m)
	cells := []int{p.cell(at)}
	for jump := range bits.OnesCount32(captured(m)) - 1 {
		direction := m >> (pathShift + 2*jump) & 3
		at = bits.TrailingZeros32(landings[at][direction])
		cells = append(cells, p.cell(at))
	}
	return append(cells, p.cell(target(m)))
}

// moveText writes a step as 11-15, and a capture with every square that it lands on, as 15x24x31.
func moveText(p Position, m games.Move) string {
	var numbers []string
	for _, cell := range moveCells(p, m) {
		numbers = append(numbers, strconv.Itoa(cell+1))
	}
	if captured(m) == 0 {
		return strings.Join(numbers, "-")
	}
	return strings.Join(numbers, "x")
}

func parseCell(text string) (int, error) {
	number, err := strconv.ParseUint(text, 10, 8)
	if err != nil || number < 1 || number > 32 {
		return 0, fmt.Errorf("%.20q is not a square from 1 to 32", text)
	}
	return int(number - 1), nil
}

var separator = regexp.MustCompile(`[-–xX×:]`)

// parseMove does not mind which separator is used, and takes a capture by its ends alone if only one
// has them.
func parseMove(p Position, text string) (games.Move, error) {
	var cells []int
	for _, part := range separator.Split(strings.TrimRight(text, "!?*"), -1) {
		cell, err := parseCell(part)
		if err != nil {
			return 0, err
		}
		cells = append(cells, cell)
	}
	if len(cells) < 2 {
		return 0, errors.New("a move has at least two squares, as in 11-15")
	}
	var matching []games.Move
	moves, unfinished := p.Moves(nil), false
	for _, m := range moves {
		switch path := moveCells(p, m); {
		case slices.Equal(path, cells):
			return m, nil
		case slices.Equal([]int{path[0], path[len(path)-1]}, cells):
			matching = append(matching, m)
		case slices.Equal(path[:min(len(path), len(cells))], cells):
			unfinished = true
		}
	}
	own, _, _ := p.sides()
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1:
		return 0, errors.New("several captures have these ends, so give every square")
	case own>>p.cell(cells[0])&1 == 0:
		return 0, fmt.Errorf("the mover has no piece on %d", cells[0]+1)
	case unfinished:
		return 0, errors.New("a capture must be finished")
	case len(moves) > 0 && captured(moves[0]) != 0:
		return 0, errors.New("a capture is compulsory")
	}
	return 0, fmt.Errorf("the piece on %d cannot go to %d", cells[0]+1, cells[len(cells)-1]+1)
}

// String writes the position as a PDN FEN, such as B:W21,K30:B1,2. It leaves out the clock.
func (p Position) String() string {
	turn := "BW"[p.turn]
	if p.turn == games.Second {
		p = p.turned()
	}
	var lists [2][]string
	for bit := range 64 {
		if number := strconv.Itoa(bit%32 + 1); p.men>>bit&1 != 0 {
			lists[bit/32] = append(lists[bit/32], number)
		} else if p.kings>>bit&1 != 0 {
			lists[bit/32] = append(lists[bit/32], "K"+number)
		}
	}
	return fmt.Sprintf("%c:W%s:B%s", turn, strings.Join(lists[1], ","), strings.Join(lists[0], ","))
}

var (
	fenWrapping = regexp.MustCompile(`^\[?(FEN)?"?|\.?"?\]?$`)
	colours     = map[string]games.Side{"B": games.First, "W": games.Second}
)

// parse also takes a whole FEN tag, ranges such as 1-12, and a final dot.
func parse(text string) (p Position, err error) {
	text = fenWrapping.ReplaceAllString(strings.ToUpper(strings.Join(strings.Fields(text), "")), "")
	parts := strings.Split(text, ":")
	turn, ok := colours[parts[0]]
	if !ok || len(parts) != 3 {
		return p, errors.New("a FEN has the side to move and each side's squares, as in B:W21,K30:B1-4")
	}
	var seen [2]bool
	for _, list := range parts[1:] {
		side, ok := colours[list[:min(len(list), 1)]]
		if !ok || seen[side] {
			return p, fmt.Errorf("one list must begin with W and one with B, unlike %.20q", list)
		}
		seen[side] = true
		for item := range strings.FieldsFuncSeq(list[1:], func(r rune) bool { return r == ',' }) {
			if err := p.place(side, item); err != nil {
				return p, err
			}
		}
	}
	if black, _, white := p.sides(); black|white == 0 || max(bits.OnesCount32(black), bits.OnesCount32(white)) > 12 {
		return p, errors.New("there must be some pieces, and at most 12 for each side")
	}
	if turn == games.Second {
		p = p.turned()
	}
	return p, nil
}

// place adds an item of a FEN, such as 5, K5 or 1-12, to a position that Black sees.
func (p *Position) place(side games.Side, item string) error {
	item, king := strings.CutPrefix(item, "K")
	from, to, isRange := strings.Cut(item, "-")
	first, err := parseCell(from)
	last := first
	if isRange && err == nil {
		if last, err = parseCell(to); err == nil && last < first {
			err = fmt.Errorf("the range %s runs backwards", item)
		}
	}
	for cell := first; cell <= last && err == nil; cell++ {
		black, _, white := p.sides()
		switch piece := uint64(1) << (cell + 32*int(side)); {
		case (black|white)>>cell&1 != 0:
			err = fmt.Errorf("square %d is given twice", cell+1)
		case king:
			p.kings |= piece
		case piece&(lastRow|firstRow<<32) != 0:
			err = fmt.Errorf("a man on square %d would be a king: write K%[1]d", cell+1)
		default:
			p.men |= piece
		}
	}
	return err
}
