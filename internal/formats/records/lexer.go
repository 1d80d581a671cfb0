package records

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/spar/spar/games"
)

// tagged is a game as PGN and PDN both write it: tags, and then the words of its main line.
type tagged struct {
	tags   []Tag
	words  []string
	ending string // the result after its moves
	fault  error
}

// tag returns the value of a tag, whose name may be in either case, or "".
func (t *tagged) tag(name string) string {
	if i := t.find(name); i >= 0 {
		return t.tags[i].Value
	}
	return ""
}

func (t *tagged) find(name string) int {
	return slices.IndexFunc(t.tags, func(tag Tag) bool { return strings.EqualFold(tag.Name, name) })
}

func (t *tagged) set(name, value string) {
	const most = 200 // more than any program writes
	if i := t.find(name); i >= 0 {
		t.tags[i].Value = value
	} else if len(t.tags) < most {
		t.tags = append(t.tags, Tag{name, strings.TrimSpace(value)})
	}
}

// lexer cuts a text into games, line by line.
type lexer struct {
	dialect
	tagged
	variations int // that are open
	inComment  bool
	openTag    string // the lines so far of a tag that is not closed
	emit       func(tagged)
}

var (
	looseTag   = regexp.MustCompile(`^\[\s*(\w+)\s*"(.*?)"\s*\]`) // many programs do not escape quotes
	escapedTag = regexp.MustCompile(`^\[\s*(\w+)\s*"((?:[^"\\]|\\.)*)"\s*\]`)
	setUp      = regexp.MustCompile(`^/\s*(?:FEN\s*)?"?([WB]:[^/"]*)"?\s*/`)
	unescape   = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
	moveNumber = regexp.MustCompile(`^\d*[.…]+`)
)

// lex calls parse with each game, until that returns false.
func (d dialect) lex(r io.Reader, parse func(tagged) bool) error {
	more := true
	l := lexer{dialect: d, emit: func(t tagged) { more = more && parse(t) }}
	err := scan(r, "\r\n", func(line string) bool {
		line = l.rejoin(strings.TrimSpace(line))
		if l.inComment && strings.HasPrefix(line, "[Event ") {
			l.finish()
		}
		isTidy := d.tidy == nil
		for more && line != "" && (l.inComment || line[0] != '%' && line[0] != ';') {
			if !isTidy && line[0] != '[' { // its tags are left as they are
				line, isTidy = strings.TrimSpace(d.tidy(line)), true
			}
			line = strings.TrimSpace(l.take(line))
		}
		return more
	})
	if err == nil {
		l.rejoin("")
		l.finish()
	}
	return err
}

// rejoin puts the start of a tag before the line that goes on with it.
func (l *lexer) rejoin(line string) string {
	const longest = 1000 // four times what the standard allows a value
	start := l.openTag
	l.openTag = ""
	switch {
	case start == "":
		return line
	case line == "" || line[0] == '[' || len(start) > longest:
		l.fault = notATag(start)
		return line
	}
	return start + " " + line
}

func notATag(text string) error {
	return fmt.Errorf("%.40q is not a tag such as [Event \"name\"]", text)
}

// take reads one thing from the start of a line, and returns the rest.
func (l *lexer) take(line string) string {
	switch {
	case l.inComment || line[0] == '{':
		_, rest, closed := strings.Cut(line, "}")
		l.inComment = !closed
		return rest
	case line[0] == '(':
		l.variations++
	case line[0] == ')' && l.variations > 0:
		l.variations--
	case line[0] == '[':
		return l.takeTag(line)
	case line[0] == '/' && setUp.MatchString(line):
		return l.takeSetUp(line)
	default:
		end := len(line)
		if i := strings.IndexFunc(line[1:], endsWord); i >= 0 {
			end = 1 + i
		}
		if l.variations == 0 {
			l.takeWord(line[:end], line[end:])
		}
		return line[end:]
	}
	return line[1:]
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("{()[;$", r) }

func (l *lexer) takeTag(line string) string {
	parts := escapedTag.FindStringSubmatch(line)
	if parts == nil {
		parts = looseTag.FindStringSubmatch(line)
	}
	if len(l.words) > 0 || parts != nil && l.find(parts[1]) >= 0 {
		l.finish()
	}
	switch {
	case parts != nil:
		l.set(parts[1], unescape.Replace(parts[2]))
		return line[len(parts[0]):]
	case strings.HasSuffix(line, "]"):
		l.fault = notATag(line)
	default:
		l.openTag = line
	}
	return ""
}

// takeSetUp reads PDN's way to give a position among the moves.
func (l *lexer) takeSetUp(line string) string {
	parts := setUp.FindStringSubmatch(line)
	switch {
	case l.variations > 0:
	case len(l.words) > 0:
		l.fault = fmt.Errorf("ply %d: it sets up a new position, so it is not one game", len(l.words)+1)
	default:
		l.set("FEN", parts[1])
	}
	return line[len(parts[0]):]
}

func (l *lexer) takeWord(word, rest string) {
	number := moveNumber.FindString(word)
	if l.hasBareNumbers && !isNullMove(word) && strings.Trim(word, "0123456789") == "" {
		number = word
	}
	word = word[len(number):]
	isSecondHalf := word == "" && moveNumber.MatchString(strings.TrimSpace(rest)) && !strings.ContainsAny(strings.TrimSpace(rest)[:1], "0123456789")
	if (number == "1." || number == "1") && len(l.words) > 0 && !isSecondHalf {
		l.finish() // the game before had no result
	}
	if _, isResult := l.result(word); isResult {
		l.ending = word
		l.finish()
		return
	}
	word, isStarred := strings.CutSuffix(word, "*")
	isRemark := strings.Trim(word, "!?+-=/") == "" && !isNullMove(word) || word[0] == '$' || word == "e.p."
	if !isRemark && len(l.words) <= games.PlyLimit {
		l.words = append(l.words, word)
	}
	if isStarred && !l.starsMoves {
		l.finish()
	}
}

func isNullMove(word string) bool {
	return word == "--" || word == "Z0" || word == "0000" || word == "@@@@"
}

func (l *lexer) finish() {
	if l.inComment || l.variations > 0 {
		l.fault = errors.New("a comment or a variation is never closed")
	}
	if l.tags != nil || l.words != nil || l.fault != nil {
		l.emit(l.tagged)
	}
	l.tagged, l.variations, l.inComment = tagged{}, 0, false
}
