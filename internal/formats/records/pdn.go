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

// variant is a game of the draughts family.
type variant struct {
	name, game string // in words, and as a command knows it
	gameType   string
	rows       int
}

var (
	american      = variant{name: "American checkers", game: "checkers", gameType: "21", rows: 8}
	international = variant{name: "international draughts", game: "draughts", gameType: "20", rows: 10}
)

func (v variant) squares() int { return v.rows * v.rows / 2 }

var (
	spacedMove = regexp.MustCompile(`(\d) *([-xX]) +([a-j]?\d)|(\d) +([-xX])(\d)`)
	pdnMove    = regexp.MustCompile(`^[a-j]?\d+([-xX:][a-j]?\d+)+`) // some files run a remark into the move
	lettered   = regexp.MustCompile(`(?i)^[a-j]\d+[-x:]?[a-j]\d|[:,][WB]?K?[ac-eg-j]\d`)
	joined     = regexp.MustCompile(`^([a-j]\d+)([a-j]\d+)$`)
	letterName = regexp.MustCompile(`[a-j]\d+`)
	digits     = regexp.MustCompile(`\d+`)
)

func (v variant) dialect(*games.Game) dialect {
	file := &pdnFile{variant: v}
	d := dialect{
		result: pointsResult, hasBareNumbers: true, starsMoves: true,
		tidy: func(line string) string {
			return spacedMove.ReplaceAllString(unevenDraw.ReplaceAllString(line, " 1-1 "), "$1$2$3$4$5$6")
		},
		check: file.check,
		play:  file.play,
		own:   []Tag{{"GameType", v.gameType}},
	}
	if v == international {
		d.results, d.settle = pointResults, settleScore
	}
	return d
}

// pdnFile remembers what a file's games have been. Many give no GameType, and a problem with few pieces fits any board.
type pdnFile struct {
	variant
	hasOwn, hasOther bool
}

func (f *pdnFile) play(c games.Cursor, words []string) error {
	err := playPDN(c, words)
	f.hasOwn = f.hasOwn || err == nil
	return err
}

func (f *pdnFile) other(sign string, isInternational bool) error {
	err := fmt.Errorf("it is another variant than %s: %s", f.name, sign)
	if isInternational {
		return fmt.Errorf("%w; read it as the game %s", err, international.game)
	}
	return err
}

func (f *pdnFile) check(t *tagged) error {
	kind, details, _ := strings.Cut(strings.ReplaceAll(t.tag("GameType"), " ", ""), ",")
	if kind != "" && kind != f.gameType {
		return f.other(fmt.Sprintf("its GameType is %.10s, not %s", kind, f.gameType), kind == international.gameType)
	}
	if kind == "" {
		if err := f.checkSigns(t); err != nil {
			f.hasOther = true
			return err
		}
	}
	mend := func(text string) string { return joined.ReplaceAllString(text, "$1-$2") }
	if strings.HasPrefix(details, "B,") && strings.Contains(details, ",A0") { // a1 is at Black's left hand
		mend = func(text string) string {
			return letterName.ReplaceAllStringFunc(joined.ReplaceAllString(text, "$1-$2"), f.opposite)
		}
	}
	for i, word := range t.words {
		t.words[i] = mend(word)
	}
	if t.tag("FEN") != "" {
		t.set("FEN", f.crowned(mend(t.tag("FEN"))))
	}
	return nil
}

// opposite returns the name of a square as the other side sees it.
func (v variant) opposite(name string) string {
	rank, _ := strconv.Atoi(name[1:])
	return fmt.Sprintf("%c%d", 'a'+v.rows-1-int(name[0]-'a'), v.rows+1-rank)
}

// checkSigns looks at a game with no GameType.
func (f *pdnFile) checkSigns(t *tagged) error {
	fen, first := t.tag("FEN"), append(slices.Clip(t.words), "")[0]
	highest := slices.Max(append(squares(fen), 0))
	for _, word := range t.words {
		highest = max(highest, slices.Max(append(squares(pdnMove.FindString(word)), 0)))
	}
	isSmall, opensWith := f.variant == american, append(squares(first), 0)[0]
	// Russian and Brazilian draughts have letters, and there White begins, from the third rank.
	isLettered := lettered.MatchString(fen) || lettered.MatchString(first)
	switch {
	case isLettered && (fen != "" || isSmall && opensWith <= 3):
		return f.other(fmt.Sprintf("its squares have letters, as in %.20q, and it has no GameType", cmp.Or(fen, first)), false)
	case highest > f.squares():
		return f.other(fmt.Sprintf("it has square %d, so its board is larger", highest), highest <= international.squares())
	case isSmall && fen == "" && opensWith > 20:
		return f.other("White moves first, with "+first, false)
	case fen == "" || f.hasOwn:
		return nil
	case isSmall && f.hasOther:
		return f.other("so are the games before it", false)
	case !isSmall && highest <= american.squares():
		return errors.New(`its pieces would also fit the board of checkers, so it needs the tag [GameType "20"]`)
	}
	return nil
}

// crowned makes kings of men on their last row, as some books of problems leave to the reader.
func (v variant) crowned(fen string) string {
	lists := strings.Split(fen, ":")
	for i, list := range lists {
		if list == "" || list[0] != 'W' && list[0] != 'B' {
			continue
		}
		items := strings.Split(list[1:], ",")
		for n, item := range items {
			square, err := strconv.Atoi(strings.TrimRight(item, ". "))
			if err == nil && (list[0] == 'W' && square <= v.rows/2 || list[0] == 'B' && square > v.squares()-v.rows/2) {
				items[n] = "K" + item
			}
		}
		lists[i] = list[:1] + strings.Join(items, ",")
	}
	return strings.Join(lists, ":")
}

func squares(text string) (numbers []int) {
	for _, number := range digits.FindAllString(text, -1) {
		square, _ := strconv.Atoi(number)
		numbers = append(numbers, square)
	}
	return numbers
}
