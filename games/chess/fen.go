package chess

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

const castlingLetters = "KQkq"

var (
	emptySquares = regexp.MustCompile(`1+`)
	epdString    = regexp.MustCompile(`"[^"]*"`)
	epdCounter   = regexp.MustCompile(`\b(hmvc|fmvn)\s+([^\s;]+)`)
)

// String writes the position as a FEN. It gives a square for en passant only if the capture is legal.
func (p Position) String() string {
	turn, passing := "wb"[p.turn], "-"
	if p.enPassant != 0 {
		passing = squareName(p.cell(int(p.enPassant)))
	}
	if p.turn == games.Second {
		p.swapSides()
	}
	ranks := make([]string, 8)
	for square := range 64 {
		letter := "1"
		if p.occupied()>>square&1 != 0 {
			letter = letters[p.kindOn(square)+6*int(^p.own>>square&1):][:1]
		}
		ranks[7-square/8] += letter
	}
	board := emptySquares.ReplaceAllStringFunc(strings.Join(ranks, "/"), func(run string) string { return strconv.Itoa(len(run)) })
	var castling []rune
	for i, letter := range castlingLetters {
		if p.castling>>i&1 != 0 {
			castling = append(castling, letter)
		}
	}
	return fmt.Sprintf("%s %c %s %s %d %d", board, turn, max(string(castling), "-"), passing, p.clock, p.number)
}

// parse needs only the pieces and the side to move. Of the operations of an EPD line, it takes the counters.
func parse(text string) (p Position, err error) {
	counters := epdCounter.FindAllStringSubmatch(epdString.ReplaceAllString(text, ""), -1)
	text, _, _ = strings.Cut(text, ";")
	fields := strings.Fields(text)
	if len(fields) < 2 || fields[1] != "w" && fields[1] != "b" {
		return p, errors.New("a FEN has the pieces, a space, and w or b for the side to move")
	}
	fields = append(fields, []string{"-", "-", "0", "1"}[min(len(fields)-2, 4):]...)
	if err := p.place(fields[0]); err != nil {
		return p, err
	}
	if err := p.allowCastling(fields[2]); err != nil {
		return p, err
	}
	if fields[4][0] > '9' { // an operation
		fields[4], fields[5] = "0", "1"
	}
	for _, counter := range counters {
		fields[map[string]int{"hmvc": 4, "fmvn": 5}[counter[1]]] = counter[2]
	}
	clock, clockErr := strconv.ParseUint(fields[4], 10, 15)
	number, numberErr := strconv.ParseUint(fields[5], 10, 15)
	if clockErr != nil || numberErr != nil {
		return p, fmt.Errorf("%.20q and %.20q are not the clock and the number of the move", fields[4], fields[5])
	}
	p.clock, p.number = uint16(clock), max(uint16(number), 1)
	waiting := p
	if fields[1] == "b" {
		p.swapSides()
	} else {
		waiting.swapSides()
	}
	if waiting.checkers() != 0 {
		return p, errors.New("the side that is not to move is in check")
	}
	return p, p.allowEnPassant(fields[3])
}

// place sets up the pieces as White sees them.
func (p *Position) place(board string) error {
	ranks := strings.Split(board, "/")
	if len(ranks) != 8 {
		return fmt.Errorf("it has %d ranks, not 8", len(ranks))
	}
	for i, rank := range ranks {
		file := 0
		for _, letter := range rank {
			piece, square := strings.IndexRune(letters, letter), uint64(1)<<(56-8*i+file)
			switch {
			case letter >= '1' && letter <= '8':
				file += int(letter - '0')
			case piece < 0:
				return fmt.Errorf("rank %d holds %q, which is no piece", 8-i, letter)
			default:
				p.kinds[piece%6] |= square
				p.own |= square * uint64(1-piece/6)
				file++
			}
		}
		if file != 8 {
			return fmt.Errorf("rank %d has %d squares, not 8", 8-i, file)
		}
	}
	if stray := p.kinds[pawn] & (rank1 | rank8); stray != 0 {
		return fmt.Errorf("a pawn cannot stand on %s", squareName(first(stray)))
	}
	if bits.OnesCount64(p.kinds[king]&p.own) != 1 || bits.OnesCount64(p.kinds[king]&^p.own) != 1 {
		return errors.New("each side needs one king")
	}
	return nil
}

func (p *Position) allowCastling(text string) error {
	for _, letter := range strings.TrimPrefix(text, "-") {
		i := strings.IndexRune(castlingLetters, letter)
		if i < 0 {
			return fmt.Errorf("castling is - or some of KQkq, not %.20q", text)
		}
		side, home, corner := p.own^-uint64(i/2), 4+56*(i/2), []int{7, 0, 63, 56}[i]
		if (p.kinds[king]&side>>home)&(p.kinds[rook]&side>>corner)&1 == 0 {
			return fmt.Errorf("castling %c needs the king on %s and a rook on %s", letter, squareName(home), squareName(corner))
		}
		p.castling |= 1 << i
	}
	return nil
}

func (p *Position) allowEnPassant(text string) error {
	for square := 40; square < 48; square++ {
		s := uint64(1) << square
		if squareName(p.cell(square)) == text && p.kinds[pawn]&^p.own&(s>>8) != 0 && p.occupied()&(s|s<<8) == 0 {
			p.offerEnPassant(square)
			return nil
		}
	}
	if text != "-" {
		return fmt.Errorf("no pawn has just passed %.20q", text)
	}
	return nil
}
