package breakthrough

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// uciVariant is the game as Fairy-Stockfish has it: a move is a2a3, and a position is a FEN with pawns alone.
var uciVariant = games.UCIVariant{Name: "breakthrough", Move: strings.NewReplacer("-", "", "x", "").Replace, FEN: toFEN}

var (
	emptyRun = regexp.MustCompile(`-+`)
	runCount = regexp.MustCompile(`[1-8]`)
	fenForm  = regexp.MustCompile(`^([Pp1-8/]+)\s+([wb])\b`)
)

func toFEN(position string) string {
	squares, turn, _ := strings.Cut(position, " ")
	var rows []string
	for ; squares != ""; squares = squares[usual:] {
		rows = append(rows, emptyRun.ReplaceAllStringFunc(squares[:usual], func(run string) string { return strconv.Itoa(len(run)) }))
	}
	pawns := strings.NewReplacer("X", "P", "O", "p").Replace(strings.Join(rows, "/"))
	return pawns + map[string]string{"X": " w", "O": " b"}[turn] + " - - 0 1"
}

// fromFEN undoes toFEN, and leaves any other text as it is.
func fromFEN(text string) string {
	parts := fenForm.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	squares := runCount.ReplaceAllStringFunc(parts[1], func(count string) string { return strings.Repeat("-", int(count[0]-'0')) })
	return strings.NewReplacer("P", "X", "w", "X", "p", "O", "b", "O").Replace(squares + " " + parts[2])
}
