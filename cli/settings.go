//go:build !js

package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/recipes"
)

// settingsCategory is that of the flags that are short for --set KEY=VALUE.
const settingsCategory = "Settings"

// The one setting whose flag has another name, since each use of it gives one item.
const opponentsKey, opponentFlag = "opponents", "opponent"

// valueWord stands for a flag's value in its help.
var valueWord = regexp.MustCompile(`\b[A-Z]+\b`)

// withSettingFlags adds --set to a command's flags, and a flag for each setting of some learners that
// asks for one and is wanted. Learners with the same key share its flag. Any other clash is for checkClashes.
func withSettingFlags(flags []urfave.Flag, learners recipes.Learners, wanted func(settings.Setting) bool) []urfave.Flag {
	flags = append(flags, listFlag("set", "give a setting by its key in config.toml: `KEY=VALUE`"))
	var keys []string // that have a flag
	for _, learner := range learners {
		for _, s := range learner.Settings() {
			if s.Flag != "" && wanted(s) && !slices.Contains(keys, s.Key) {
				flags = append(flags, settingFlag(s))
				keys = append(keys, s.Key)
			}
		}
	}
	return flags
}

func settingFlag(s settings.Setting) urfave.Flag {
	name, usage := s.Key, s.Flag
	if name == opponentsKey {
		name = opponentFlag
	}
	if s.IsBool {
		return &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true, Category: settingsCategory}
	}
	if words := valueWord.FindAllStringIndex(usage, -1); words != nil {
		last := words[len(words)-1]
		usage = usage[:last[0]] + "`" + usage[last[0]:last[1]] + "`" + usage[last[1]:]
	}
	if s.IsList {
		return &urfave.StringSliceFlag{Name: name, Usage: usage + " (repeats)", KeepSpace: true, Category: settingsCategory}
	}
	return &urfave.StringFlag{Name: name, Usage: usage, Category: settingsCategory}
}

// flagLayer returns the settings that the command line gives. Of two flags that give the same one, the last counts.
func (p *program) flagLayer() (settings.Layer, error) {
	layer := settings.Layer{}
	givenBy := map[string]string{}
	for _, flag := range p.call.flags {
		key, value := flag.name, flag.value
		declared, _ := findFlag(p.call.command, flag.name)
		_, isItem := declared.(*urfave.StringSliceFlag)
		switch {
		case flag.name == "set":
			var isPair bool
			if key, value, isPair = strings.Cut(flag.value, "="); !isPair {
				return nil, fmt.Errorf("--set takes KEY=VALUE, not %.60q", flag.value)
			}
			key, value, isItem = strings.TrimSpace(key), strings.TrimSpace(value), false
		case categoryOf(declared) != settingsCategory:
			continue
		case flag.name == opponentFlag:
			key = opponentsKey
		case !takesValue(declared) && value == "":
			value = "true"
		}
		// A flag that is simply repeated has had its warning.
		if earlier := givenBy[key]; earlier != "" && (earlier != flag.name || earlier == "set") {
			p.warn(key + " is given more than once, and the last counts")
		}
		givenBy[key] = flag.name
		if isItem {
			items, _ := layer[key].([]settings.Typed)
			layer[key] = append(items, settings.Typed(value))
		} else {
			layer[key] = settings.Typed(value)
		}
	}
	return layer, nil
}

func categoryOf(flag urfave.Flag) string {
	if f, has := flag.(urfave.CategorizableFlag); has {
		return f.GetCategory()
	}
	return ""
}

// sources returns the settings of each --config, and then those of the other flags.
func (p *program) sources(c *urfave.Context) (sources []config.Source, err error) {
	for _, file := range c.StringSlice("config") {
		resolved, err := config.ReadSource(file)
		if err != nil {
			return nil, refused(err)
		}
		sources = append(sources, resolved)
	}
	flags, err := p.flagLayer()
	return append(sources, config.Source{Layer: flags}), refused(err)
}
