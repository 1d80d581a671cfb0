package records

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spar/spar/games"
)

func otherBoard(size string) error {
	return fmt.Errorf("it is another variant: its board size is %.10s, not 8", size)
}

func readWTHOR(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	var header [16]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return fmt.Errorf("it has no WTHOR header: %w", err)
	}
	if size := header[12]; size != 0 && size != 8 {
		return otherBoard(fmt.Sprint(size))
	}
	promised, year := binary.LittleEndian.Uint32(header[4:]), fmt.Sprint(binary.LittleEndian.Uint16(header[10:]))
	var game [68]byte
	for count := uint32(0); ; count++ {
		switch _, err := io.ReadFull(r, game[:]); {
		case errors.Is(err, io.EOF) && count >= promised:
			return nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			found(Record{}, fmt.Errorf("the file is cut short: its header promises %d games", promised))
			return nil
		case err != nil:
			return err
		}
		player := func(at int) string { return fmt.Sprint("player ", binary.LittleEndian.Uint16(game[at:])) }
		result := games.ByMargin(2*int(game[6]) - 64)
		if !found(Record{Players: [2]string{player(2), player(4)}, Date: year, Result: &result}, playWTHOR(c, game[8:], result)) {
			return nil
		}
	}
}

func playWTHOR(c games.Cursor, squares []byte, stored games.Result) error {
	c.Reset()
	for _, square := range bytes.TrimRight(squares, "\x00") {
		row, column := square/10-1, square%10-1
		if games.MustPass(c) {
			c.Push(games.Pass)
		}
		if row > 7 || column > 7 {
			return atPly(c, fmt.Errorf("%d is not a square", square))
		}
		if m := games.Move(8*row + column); slices.Contains(c.Moves(), m) {
			c.Push(m)
		} else {
			return play(c, c.Game().Board().Cells[m].Name) // for its error
		}
	}
	if len(c.Moves()) == 0 && c.Result() != stored {
		return fmt.Errorf("its moves give Black %d discs, but its score is %d", c.Result().Margin/2+32, stored.Margin/2+32)
	}
	return nil
}
