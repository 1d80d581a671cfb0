package records

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
)

// pointResults give two points for a win and one for a draw.
var pointResults = resultWords{"2-0", "0-2", "1-1"}

// pointsResult also takes those.
func pointsResult(word string) (*games.Result, bool) {
	if i := slices.Index(pointResults[:], word); i >= 0 {
		return &games.Result{Winner: games.Side(i)}, true
	}
	if word == "0-0" { // both sides forfeited
		return nil, true
	}
	return usualResult(word)
}

var (
	// unevenDraw gives more to the side that was ahead, in the standard's formats Plus draw, Delfts and Goes.
	unevenDraw = regexp.MustCompile(`\b1[+-] *- *1[+-]|\b1 1/2 *- *1/2|\b1/2 *- *1 1/2|-?\b[01]\.\d\d *- *[01]\.\d\d`)
	wholeScore = regexp.MustCompile(`^(\d\d?)-(\d\d?)$`)
)

// settleScore rewrites a tournament's own score, such as 7-3, as points. It looks like a move, so after the moves
// it counts only if the Result tag is the same, or if it shares out ten points and no piece could move so.
func settleScore(t *tagged) {
	tag := strings.ReplaceAll(unevenDraw.ReplaceAllString(t.tag("Result"), "1-1"), " ", "")
	if last := len(t.words) - 1; last >= 0 && t.ending == "" {
		word := t.words[last]
		points, total := asPoints(word)
		isMove := word == "8-2" || word == "2-8"
		if points != "" && (word == tag || total == 10 && !isMove) {
			t.words, t.ending = t.words[:last], points
		}
	}
	if points, _ := asPoints(tag); tag != "" {
		t.set("Result", cmp.Or(points, tag))
	}
	t.tags = slices.DeleteFunc(t.tags, func(tag Tag) bool { return strings.EqualFold(tag.Name, "ResultFormat") })
}

// asPoints returns the one of the pointResults that a score stands for, or "". Its total is that of both sides.
func asPoints(score string) (points string, total int) {
	parts := wholeScore.FindStringSubmatch(score)
	if parts == nil || score == "0-0" {
		return "", 0
	}
	first, _ := strconv.Atoi(parts[1])
	second, _ := strconv.Atoi(parts[2])
	return pointResults[games.ByMargin(first-second).Winner], first + second
}
