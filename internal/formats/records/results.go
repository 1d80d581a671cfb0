package records

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// usualResult reads a result from First's side. A star is one that is not known.
func usualResult(word string) (r *games.Result, isResult bool) {
	switch word {
	case "1-0":
		return &games.Result{Winner: games.First}, true
	case "0-1":
		return &games.Result{Winner: games.Second}, true
	case "1/2-1/2", "1/2", "½-½":
		return &games.Result{Winner: games.Nobody}, true
	}
	return nil, word == "*"
}

// score is First's lead, or both sides' points.
var score = regexp.MustCompile(`^([-+]?\d+)(?:\.0+)?(?:[-:](\d+))?$`)

// scoredResult also reads a score.
func scoredResult(word string) (*games.Result, bool) {
	if r, isResult := usualResult(word); isResult {
		return r, true
	}
	parts := score.FindStringSubmatch(word)
	if parts == nil || isNullMove(word) {
		return nil, false
	}
	first, _ := strconv.Atoi(parts[1])
	second, _ := strconv.Atoi(parts[2])
	return new(games.ByMargin(first - second)), true
}

// hasNumbersAsMoves reports whether a score could be taken for a move of an unfinished game.
func hasNumbersAsMoves(c games.Cursor) bool {
	return len(c.Moves()) > 0 && score.MatchString(strings.ReplaceAll(c.MoveText(c.Moves()[0]), "x", "-"))
}

// resultWords are how a win by First, a win by Second and a draw are written.
type resultWords [3]string

var usualResults = resultWords{"1-0", "0-1", "1/2-1/2"}

func (words resultWords) text(r *games.Result) string {
	if r == nil {
		return "*"
	}
	return words[r.Winner]
}
