package records

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spar/spar/games"
)

// resignation is the last words of a game that a side gave up.
type resignation struct {
	isGiven bool
	by      games.Side // Nobody if they do not say
}

var resignWord = regexp.MustCompile(`(?i)resign(s|ed)?\.?$`)

// IsResignation reports whether a word stands in the place of a move to give the game up.
func IsResignation(word string) bool { return word != "" && resignWord.FindString(word) == word }

// cutResignation takes words such as "resign" or "White resigns" from the end of some moves.
func cutResignation(game *games.Game, moves string) (before string, r resignation) {
	const longest = len("resigned.")
	trimmed := strings.TrimRight(moves, " ,;")
	word := resignWord.FindString(trimmed[max(len(trimmed)-longest, 0):])
	if word == "" {
		return moves, r
	}
	before = strings.TrimRight(strings.TrimSuffix(trimmed, word), " ")
	cut := strings.LastIndexAny(before, " ,;") + 1
	for _, side := range []games.Side{games.First, games.Second} {
		if strings.EqualFold(before[cut:], game.SideName(side)) {
			return before[:cut], resignation{isGiven: true, by: side}
		}
	}
	return before, resignation{isGiven: true, by: games.Nobody}
}

// result returns the written result, if there is one, since a side may resign after its own move. Otherwise
// a resignation that names nobody is that of the side that would have played next.
func (r resignation) result(c games.Cursor, written *games.Result) *games.Result {
	switch {
	case written != nil || !r.isGiven:
		return written
	case r.by != games.Nobody:
		return &games.Result{Winner: r.by.Other()}
	case games.MustPass(c):
		return &games.Result{Winner: c.Turn()}
	}
	return &games.Result{Winner: c.Turn().Other()}
}

// afterResignation is the fault of a game that goes on.
func afterResignation(c games.Cursor, move string) error {
	return atPly(c, fmt.Errorf("%.20q comes after a resignation", move))
}
