package engines

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/display"
)

// Setting is a value for one of the options that a UCI engine lists.
type Setting struct{ Name, Value string }

// IsHandicapped reports whether the engine's Settings give it a strength to play at.
func (e *Engine) IsHandicapped() bool {
	return isSet(e.Settings, "UCI_Elo") || isSet(e.Settings, "Skill Level")
}

func isSet(settings []Setting, name string) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return strings.EqualFold(s.Name, name) })
}

type uci struct {
	settings []Setting
	variant  games.UCIVariant
}

// uciOption is one that an engine lists, with the words after its type.
type uciOption struct{ name, kind, details string }

var (
	optionLine = regexp.MustCompile(`^option\s+name\s+(.+?)\s+type\s+(\w+)(.*)`)
	spinRange  = regexp.MustCompile(`\bmin\s+(-?\d+)\s+max\s+(-?\d+)`)
)

func (u uci) greet(p *process) error {
	p.send("uci")
	var listed []uciOption
	for {
		line, err := p.await("uciok", "option")
		if err != nil {
			return err
		}
		if strings.HasPrefix(line, "uciok") {
			break
		}
		if parts := optionLine.FindStringSubmatch(line); parts != nil {
			listed = append(listed, uciOption{name: parts[1], kind: parts[2], details: parts[3]})
		}
	}
	commands, err := u.setOptions(listed)
	if err != nil {
		return err
	}
	for _, command := range commands {
		p.send(command)
	}
	return nil
}

func (uci) newGame(p *process, _ games.Cursor) error {
	p.send("ucinewgame", "isready")
	_, err := p.await("readyok")
	return err
}

// setOptions returns the commands for the settings. An engine would ignore a wrong one in silence.
func (u uci) setOptions(listed []uciOption) (commands []string, err error) {
	var names []string
	for _, option := range listed {
		names = append(names, option.name)
	}
	find := func(name string) int {
		return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	// These come first, so that the user's win. UCI_Elo does nothing without the second.
	implied := []Setting{{"OwnBook", "false"}}
	if isSet(u.settings, "UCI_Elo") {
		implied = append(implied, Setting{"UCI_LimitStrength", "true"})
	}
	implied = slices.DeleteFunc(implied, func(s Setting) bool { return find(s.Name) < 0 })
	if name := u.variant.Name; name != "" {
		if find("UCI_Variant") < 0 {
			return nil, fmt.Errorf("it has no option UCI_Variant, so it cannot play %s: Fairy-Stockfish has one", name)
		}
		implied = append(implied, Setting{"UCI_Variant", name})
	}
	for _, s := range append(implied, u.settings...) {
		i := find(s.Name)
		if i < 0 {
			return nil, suggest.Unknown("option", s.Name, append(names, "depth", "time", "timeout"))
		}
		if err := listed[i].check(s.Value); err != nil {
			return nil, err
		}
		commands = append(commands, fmt.Sprintf("setoption name %s value %s", listed[i].name, s.Value))
	}
	return commands, nil
}

func (o uciOption) check(value string) error {
	limits := spinRange.FindStringSubmatch(o.details)
	switch {
	case strings.ContainsAny(value, "\r\n"):
		return fmt.Errorf("%s must be one line", o.name)
	case o.kind == "check" && value != "true" && value != "false":
		return fmt.Errorf("%s must be true or false, not %.40q", o.name, value)
	case o.kind == "combo" && !strings.Contains(strings.ToLower(o.details)+" ", " var "+strings.ToLower(value)+" "):
		return fmt.Errorf("%s cannot be %.40q: the engine lists%s", o.name, value, o.details)
	case o.kind == "spin" && limits != nil:
		least, _ := strconv.Atoi(limits[1])
		most, _ := strconv.Atoi(limits[2])
		if n, err := strconv.Atoi(value); err != nil || n < least || n > most {
			return fmt.Errorf("%s must be a whole number from %d to %d, not %.40q", o.name, least, most, value)
		}
	}
	return nil
}

func (u uci) ask(p *process, c games.Cursor, limits Limits) (string, error) {
	words := []string{"position startpos"}
	if start := c.Transcript().Start; start != "" {
		words[0] = "position fen " + u.variant.FEN(start)
	}
	if len(c.History()) > 0 {
		words = append(words, "moves")
	}
	for _, move := range display.History(c) {
		words = append(words, u.variant.Move(move))
	}
	limit := fmt.Sprint("go depth ", limits.Depth)
	if limits.Time > 0 {
		limit += fmt.Sprint(" movetime ", max(limits.Time.Milliseconds(), 1))
	}
	p.send(strings.Join(words, " "), limit)
	reply, err := p.await("bestmove")
	return firstWord(strings.TrimPrefix(reply, "bestmove")), err
}
