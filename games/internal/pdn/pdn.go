// Package pdn is the notation that the games of the draughts family share: numbered squares, moves and FEN.
package pdn

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// Variant is a board whose dark squares are numbered from 1, row by row from Black's side. Cell i is square i+1.
type Variant struct {
	Rows   int
	Pieces int // that each side starts with
}

func (v Variant) cells() int { return v.Rows * v.Rows / 2 }

// Board returns the dark squares, which Second sees from the other end.
func (v Variant) Board() (board games.Board) {
	for cell := range v.cells() {
		row, place := cell/(v.Rows/2), cell%(v.Rows/2)
		board.Cells = append(board.Cells, games.Cell{Name: strconv.Itoa(cell + 1), X: float64(2*place + 1 - row%2), Y: float64(row)})
		board.Turned = append(board.Turned, v.cells()-1-cell)
	}
	return board
}

var algebraic = regexp.MustCompile(`^([A-Ja-j])(\d\d?)$`)

// readCell reads a square's number, or its name as on a chessboard with White at the bottom.
func (v Variant) readCell(text string) (int, error) {
	if number, err := strconv.ParseUint(text, 10, 8); err == nil && number >= 1 && int(number) <= v.cells() {
		return int(number - 1), nil
	}
	if parts := algebraic.FindStringSubmatch(text); parts != nil {
		rank, _ := strconv.Atoi(parts[2]) // it has one digit or two
		column, row := int(strings.ToLower(parts[1])[0]-'a'), v.Rows-rank
		if column < v.Rows && row >= 0 && row < v.Rows && (column+row)%2 == 1 {
			return (row*v.Rows + column) / 2, nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a square from 1 to %d", text, v.cells())
}

// Route is a way to make a legal move.
type Route struct {
	Move     games.Move
	Cells    []int // where the piece stands, and each that it lands on
	Captures bool
}

// String writes a step as 11-15, and a capture as 15x24x31.
func (r Route) String() string {
	var numbers []string
	for _, cell := range r.Cells {
		numbers = append(numbers, strconv.Itoa(cell+1))
	}
	if r.Captures {
		return strings.Join(numbers, "x")
	}
	return strings.Join(numbers, "-")
}

// Ends returns the route without the cells on its way.
func (r Route) Ends() Route {
	r.Cells = []int{r.Cells[0], r.Cells[len(r.Cells)-1]}
	return r
}

var separator = regexp.MustCompile(`[-–xX×:]`)

// ErrCompulsory says that a move is not among the captures, of which there are some.
var ErrCompulsory = errors.New("a capture is compulsory")

// ReadMove finds a move among the legal routes. It does not mind which separator is used, and takes a
// capture by its ends alone if only one has them. IsOwn reports whether the mover has a piece on a cell.
func (v Variant) ReadMove(text string, legal []Route, isOwn func(cell int) bool) (games.Move, error) {
	var cells []int
	for _, part := range separator.Split(strings.TrimRight(text, "!?*"), -1) {
		cell, err := v.readCell(part)
		if err != nil {
			return 0, err
		}
		cells = append(cells, cell)
	}
	if len(cells) < 2 {
		return 0, errors.New("a move has at least two squares, as in 11-15")
	}
	var matching []games.Move
	unfinished := false
	for _, route := range legal {
		switch {
		case slices.Equal(route.Cells, cells):
			return route.Move, nil
		case slices.Equal(route.Ends().Cells, cells) && !slices.Contains(matching, route.Move):
			matching = append(matching, route.Move)
		case slices.Equal(route.Cells[:min(len(route.Cells), len(cells))], cells):
			unfinished = true
		}
	}
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1:
		return 0, errors.New("several captures have these ends, so give every square")
	case !isOwn(cells[0]):
		return 0, fmt.Errorf("the mover has no piece on %d", cells[0]+1)
	case unfinished:
		return 0, errors.New("a capture must be finished")
	case len(legal) > 0 && legal[0].Captures:
		return 0, ErrCompulsory
	}
	return 0, fmt.Errorf("the piece on %d cannot go to %d", cells[0]+1, cells[len(cells)-1]+1)
}

// Colour is White or Black, whichever of them moves first.
type Colour uint8

// The colours.
const (
	White Colour = iota
	Black
)

const colourLetters = "WB"

// Setup is a position as a FEN has it. Bit i of a set is cell i.
type Setup struct {
	Turn       Colour
	Men, Kings [2]uint64
}

// String writes the FEN, such as B:W21,K30:B1,2.
func (s Setup) String() string {
	var lists [2][]string
	for colour := range lists {
		for pieces := s.Men[colour] | s.Kings[colour]; pieces != 0; pieces &= pieces - 1 {
			cell := bits.TrailingZeros64(pieces)
			item := strconv.Itoa(cell + 1)
			if s.Kings[colour]>>cell&1 != 0 {
				item = "K" + item
			}
			lists[colour] = append(lists[colour], item)
		}
	}
	return fmt.Sprintf("%c:W%s:B%s", colourLetters[s.Turn], strings.Join(lists[White], ","), strings.Join(lists[Black], ","))
}

var (
	fenWrapping = regexp.MustCompile(`^\[?(FEN)?"?|\.?"?\]?$`)
	fenCounters = regexp.MustCompile(`(:H(\d+))?(:F\d+)?$`)
	fenForm     = regexp.MustCompile(`^([WB]):([^:]*):([^:]*)$`)
)

// ReadFEN also takes a whole tag, ranges such as 1-12, a final dot, and the counters :H0:F1. The first
// of those is the clock that it returns.
func (v Variant) ReadFEN(text string) (s Setup, clock uint8, err error) {
	text = fenWrapping.ReplaceAllString(strings.ToUpper(strings.Join(strings.Fields(text), "")), "")
	counters := fenCounters.FindStringSubmatch(text)
	plies, _ := strconv.ParseUint(counters[2], 10, 7) // 0 if there is none, and at most 127, which is past any limit
	parts := fenForm.FindStringSubmatch(strings.TrimSuffix(text, counters[0]))
	if parts == nil {
		return s, 0, errors.New("a FEN has the side to move and each side's squares, as in B:W21,K30:B1-4")
	}
	s.Turn = Colour(strings.Index(colourLetters, parts[1]))
	var seen [2]bool
	for _, list := range parts[2:] {
		colour := strings.IndexByte(colourLetters, (list + " ")[0])
		if colour < 0 || seen[colour] {
			return s, 0, fmt.Errorf("one list must begin with W and one with B, unlike %.20q", list)
		}
		seen[colour] = true
		for item := range strings.FieldsFuncSeq(list[1:], func(r rune) bool { return r == ',' }) {
			if err := v.place(&s, Colour(colour), item); err != nil {
				return s, 0, err
			}
		}
	}
	most := max(bits.OnesCount64(s.Men[White]|s.Kings[White]), bits.OnesCount64(s.Men[Black]|s.Kings[Black]))
	if most == 0 || most > v.Pieces {
		return s, 0, fmt.Errorf("there must be some pieces, and at most %d for each side", v.Pieces)
	}
	return s, uint8(plies), nil
}

// place adds an item of a FEN, such as 5, K5 or 1-12.
func (v Variant) place(s *Setup, colour Colour, item string) error {
	item, isKing := strings.CutPrefix(item, "K")
	from, to, isRange := strings.Cut(item, "-")
	if !isRange {
		to = from
	}
	first, firstErr := v.readCell(from)
	last, lastErr := v.readCell(to)
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return err
	}
	if last < first {
		return fmt.Errorf("the range %s runs backwards", item)
	}
	crowningRow := [...]int{White: 0, Black: v.Rows - 1}[colour]
	for cell := first; cell <= last; cell++ {
		switch piece := uint64(1) << cell; {
		case (s.Men[White]|s.Men[Black]|s.Kings[White]|s.Kings[Black])&piece != 0:
			return fmt.Errorf("square %d is given twice", cell+1)
		case isKing:
			s.Kings[colour] |= piece
		case cell/(v.Rows/2) == crowningRow:
			return fmt.Errorf("a man on square %d would be a king: write K%[1]d", cell+1)
		default:
			s.Men[colour] |= piece
		}
	}
	return nil
}
