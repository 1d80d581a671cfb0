package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"github.com/spar/spar/games"
)

// tagged is a game as PGN and PDN both write it: tags, and then the words of its main line.
type tagged struct {
	tags  map[string]string // by their names in lower case
	words []string
	fault error
}

// splitter cuts a text into games, line by line.
type splitter struct {
	tagged
	results    map[string]*games.Result
	variations int // that are open
	inComment  bool
	emit       func(tagged)
}

var (
	tag        = regexp.MustCompile(`^\[\s*(\w+)\s*"(.*?)"\s*\]`)
	escapedTag = regexp.MustCompile(`^\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	unescape   = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	escape     = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	moveNumber = regexp.MustCompile(`^\d*[.…]+`)
)

// readTagged calls parse with each game. Tidy may mend a line first.
func readTagged(r io.Reader, ends map[string]*games.Result, tidy func(string) string, parse func(tagged) bool) error {
	more := true
	s := splitter{results: ends, emit: func(t tagged) { more = more && parse(t) }}
	err := scan(r, "\r\n", func(line string) bool {
		if line = strings.TrimSpace(line); s.inComment && strings.HasPrefix(line, "[Event ") {
			s.finish()
		}
		if !strings.HasPrefix(line, "[") {
			line = tidy(line)
		}
		for more && line != "" && (s.inComment || line[0] != '%' && line[0] != ';') {
			line = strings.TrimSpace(s.take(line))
		}
		return more
	})
	if err == nil {
		s.finish()
	}
	return err
}

// take reads one thing from the start of a line, and returns the rest.
func (s *splitter) take(line string) string {
	switch {
	case s.inComment || line[0] == '{':
		_, rest, closed := strings.Cut(line, "}")
		s.inComment = !closed
		return rest
	case line[0] == '(':
		s.variations++
	case line[0] == ')' && s.variations > 0:
		s.variations--
	case line[0] == '[':
		return s.takeTag(line)
	default:
		end := len(line)
		if i := strings.IndexFunc(line[1:], endsWord); i >= 0 {
			end = 1 + i
		}
		if s.variations == 0 {
			s.takeWord(line[:end])
		}
		return line[end:]
	}
	return line[1:]
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("{()[;$", r) }

func (s *splitter) takeTag(line string) string {
	parts := escapedTag.FindStringSubmatch(line)
	if parts == nil { // many programs do not escape quotes
		parts = tag.FindStringSubmatch(line)
	}
	if len(s.words) > 0 || parts != nil && s.has(parts[1]) {
		s.finish()
	}
	if parts == nil {
		s.fault = fmt.Errorf("%.40q is not a tag such as [Event \"name\"]", line)
		return ""
	}
	s.set(strings.ToLower(parts[1]), unescape.Replace(parts[2]))
	return line[len(parts[0]):]
}

func (t *tagged) has(name string) bool {
	_, ok := t.tags[strings.ToLower(name)]
	return ok
}

func (t *tagged) set(name, value string) {
	const most = 1000
	if t.tags == nil {
		t.tags = map[string]string{}
	}
	if len(t.tags) < most {
		t.tags[name] = strings.TrimSpace(value)
	}
}

func (s *splitter) takeWord(word string) {
	word = word[len(moveNumber.FindString(word)):]
	if result, ends := s.results[word]; ends {
		if result != nil || !s.has("result") {
			s.set("result", word)
		}
		s.finish()
	} else if strings.Trim(word, "!?+-=/") != "" && word[0] != '$' && word != "e.p." && len(s.words) <= games.PlyLimit {
		s.words = append(s.words, word)
	}
}

func (s *splitter) finish() {
	if s.inComment || s.variations > 0 {
		s.fault = errors.New("a comment or a variation is never closed")
	}
	if s.tags != nil || s.words != nil || s.fault != nil {
		s.emit(s.tagged)
	}
	s.tagged, s.variations, s.inComment = tagged{}, 0, false
}

// begin puts the game's first position on a cursor, and returns what its tags say.
func (t tagged) begin(c games.Cursor) (Record, error) {
	r := Record{Event: t.tags["event"], Date: t.tags["date"], Result: results[t.tags["result"]]}
	for side := range r.Players {
		r.Players[side] = t.tags[strings.ToLower(c.Game().SideName(games.Side(side)))]
	}
	return r, cmp.Or(t.fault, c.Replay(games.Transcript{Start: t.tags["fen"]}))
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// writeTagged numbers moves from some number on, and wraps their lines.
func writeTagged(w *bytes.Buffer, c games.Cursor, r Record, own [][2]string, number int, moveText func(games.Move) string) {
	const width = 79
	result := resultText(r.Result)
	tags := append([][2]string{
		{"Event", r.Event}, {"Site", ""}, {"Date", cmp.Or(r.Date, "????.??.??")}, {"Round", ""},
		{c.Game().SideName(games.First), r.Players[0]}, {c.Game().SideName(games.Second), r.Players[1]}, {"Result", result},
	}, own...)
	if r.Start != "" {
		tags = append(tags, [2]string{"SetUp", "1"}, [2]string{"FEN", r.Start})
	}
	for _, t := range tags {
		fmt.Fprintf(w, "[%s \"%s\"]\n", t[0], escape.Replace(oneLine(cmp.Or(t[1], "?"))))
	}
	column := width
	put := func(words string) {
		if column += 1 + len(words); column > width {
			w.WriteString("\n" + words)
			column = len(words)
		} else {
			w.WriteString(" " + words)
		}
	}
	for i, m := range r.Moves {
		switch text := moveText(m); {
		case c.Turn() == games.First:
			put(fmt.Sprint(number, ". ", text))
		case i == 0:
			put(fmt.Sprint(number, "... ", text))
		default:
			put(text)
		}
		number += int(c.Turn())
		c.Push(m)
	}
	put(result)
	w.WriteString("\n\n")
}
