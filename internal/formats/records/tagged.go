package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spar/spar/games"
)

// dialect is how one game's files of tags and numbered moves differ from another's. It serves one file.
type dialect struct {
	result         func(word string) (r *games.Result, isResult bool)
	settle         func(*tagged)       // may first rewrite a result that result does not read
	hasBareNumbers bool                // no move is a number, so one needs no period to count the moves
	starsMoves     bool                // a star after a move marks it as forced, and does not end the game
	tidy           func(string) string // may mend a line first
	// check finds signs of another game. It may also mend this one.
	check func(*tagged) error
	play  func(c games.Cursor, words []string) error

	own     []Tag       // that say which game it is
	results resultWords // by default the usualResults
	// spell returns the number of the first move, and a way to write each in turn. By default that is the game's own.
	spell func(c games.Cursor) (number int, text func(games.Move) (string, error), err error)
}

// plainDialect is that of Othello, and of any game with no format of its own.
func plainDialect(game *games.Game) dialect {
	d := dialect{result: usualResult, play: playWords, own: []Tag{{"Variant", game.FullName()}}}
	d.check = func(t *tagged) error {
		isOthello := game.HasFormat(games.GGF) && strings.EqualFold(t.tag("Variant"), "reversi")
		if name := strings.ToLower(t.tag("Variant")); name != "" && name != "standard" && !isOthello && !game.IsNamed(name) {
			return fmt.Errorf("it is a game of %s, not of %s", game.Sibling(name), game.FullName())
		}
		return nil
	}
	if !hasNumbersAsMoves(game.NewCursor()) {
		d.hasBareNumbers, d.result = true, scoredResult
	}
	return d
}

func playWords(c games.Cursor, words []string) error {
	for _, word := range words {
		if isNullMove(word) && (len(c.Moves()) == 0 || games.MustPass(c)) {
			continue // a forced pass is played with the next move
		}
		if err := play(c, word); err != nil {
			return err
		}
	}
	return nil
}

func (d dialect) read(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
	return d.lex(r, func(t tagged) bool {
		if d.settle != nil {
			d.settle(&t)
		}
		moves, resigned := cutResignation(c.Game(), strings.Join(t.words, " "))
		t.words = strings.Fields(moves)
		if err := cmp.Or(d.check(&t), t.fault); err != nil {
			return found(Record{}, err)
		}
		record := t.record(c.Game())
		err := c.Replay(games.Transcript{Start: t.tag("FEN")})
		if err == nil {
			err = d.play(c, t.words)
		}
		if err == nil {
			record.Result, err = d.agreedResult(t)
		}
		record.Result = resigned.result(c, record.Result)
		return found(record, err)
	})
}

// agreedResult returns the result that a game's tag or its last word gives, unless they contradict each other.
func (d dialect) agreedResult(t tagged) (*games.Result, error) {
	tagged, _ := d.result(t.tag("Result"))
	ending, _ := d.result(t.ending)
	if tagged != nil && ending != nil && tagged.Winner != ending.Winner {
		return nil, fmt.Errorf("its Result tag is %s, but its moves end with %s", t.tag("Result"), t.ending)
	}
	return cmp.Or(ending, tagged), nil
}

// record returns what a game's tags say, but for its result and its first position.
func (t *tagged) record(game *games.Game) Record {
	sides := sideTags(game)
	r := Record{Event: t.tag("Event"), Date: t.tag("Date"), Players: [2]string{t.tag(sides[0]), t.tag(sides[1])}}
	taken := []string{"Event", "Date", sides[0], sides[1], "Result", "FEN", "SetUp"}
	for _, tag := range t.tags {
		if !slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, tag.Name) }) {
			r.Tags = append(r.Tags, tag)
		}
	}
	return r
}

var tagName = regexp.MustCompile(`^\w+$`)

// sideTags returns the names of the tags that give the players.
func sideTags(game *games.Game) [2]string {
	first, second := game.SideName(games.First), game.SideName(games.Second)
	if !tagName.MatchString(first) || !tagName.MatchString(second) {
		return [2]string{"First", "Second"}
	}
	return [2]string{first, second}
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (t Tag) String() string {
	return fmt.Sprintf(`[%s "%s"]`, t.Name, escape.Replace(oneLine(t.Value)))
}

func (d dialect) resultText(r *games.Result) string { return cmp.Or(d.results, usualResults).text(r) }

// tagsOf returns the seven that every game has, and then the others.
func (d dialect) tagsOf(game *games.Game, r Record) []Tag {
	const unknown = "?"
	sides := sideTags(game)
	t := tagged{tags: []Tag{
		{"Event", cmp.Or(r.Event, unknown)}, {"Site", unknown}, {"Date", cmp.Or(r.Date, "????.??.??")}, {"Round", unknown},
		{sides[0], cmp.Or(r.Players[0], unknown)}, {sides[1], cmp.Or(r.Players[1], unknown)},
	}}
	last := append([]Tag{{"Result", d.resultText(r.Result)}}, d.own...)
	if r.Start != "" {
		last = append(last, Tag{"SetUp", "1"}, Tag{"FEN", r.Start})
	}
	for _, tag := range slices.Concat(last[:1], r.Tags, last) {
		t.set(tag.Name, tag.Value)
	}
	return t.tags
}

func spellPlainly(c games.Cursor) (int, func(games.Move) (string, error), error) {
	return 1, func(m games.Move) (string, error) {
		text := c.MoveText(m)
		if strings.ContainsFunc(text, endsWord) || moveNumber.MatchString(text) {
			return "", errors.New("PGN cannot hold a move such as " + text + ": end the name with .txt")
		}
		return text, nil
	}, nil
}

// write numbers the moves, and wraps their lines.
func (d dialect) write(w *bytes.Buffer, c games.Cursor, r Record) error {
	const width = 79
	for _, tag := range d.tagsOf(c.Game(), r) {
		fmt.Fprintln(w, tag)
	}
	column := width
	put := func(words string) {
		column += 1 + len(words)
		if column > width {
			w.WriteString("\n" + words)
			column = len(words)
		} else {
			w.WriteString(" " + words)
		}
	}
	if d.spell == nil {
		d.spell = spellPlainly
	}
	number, spell, err := d.spell(c)
	if err != nil {
		return err
	}
	var before games.Side // the side that made the move before
	for i, m := range r.Moves {
		text, err := spell(m)
		if err != nil {
			return err
		}
		switch {
		case i == 0 && c.Turn() == games.Second:
			text = fmt.Sprint(number, "... ", text)
		case i == 0:
			text = fmt.Sprint(number, ". ", text)
		case c.Turn() == games.First && before == games.Second:
			number++
			text = fmt.Sprint(number, ". ", text)
		}
		put(text)
		before = c.Turn()
		c.Push(m)
	}
	put(d.resultText(r.Result))
	w.WriteString("\n\n")
	return nil
}
