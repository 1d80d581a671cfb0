package cli

import (
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/lab/runs"
	"github.com/spar/spar/learn"
)

// settingFlags are the flags that are short for --set NAME=VALUE.
var settingFlags = map[string]string{
	"seed":        "the `N` from which every random choice derives",
	"budget":      "play at most `N` games, the play-off included",
	"depth":       "search `N` plies, in training and as the champion",
	"inputs":      "the `KIND` of inputs that the model sees: board, features or both",
	"init":        "start from an earlier `AGENT`",
	"generations": "evolve for `N` generations",
	"population":  "keep `N` genomes",
	"model":       "the `KIND` of model to learn: mlp, ntuple or linear",
	"rounds":      "train for `N` rounds",
	"trials":      "play `N` games with each genome in each generation",
}

// listSettings are the flags that repeat to make a list, with the key of each.
var listSettings = map[string]string{"openings": "openings", "opponent": "opponents", "pretrain": "pretrain"}

func flagsForSettings(names ...string) []urfave.Flag {
	flags := []urfave.Flag{listFlag("set", "change any setting that a run's config.toml lists: `KEY=VALUE`")}
	for _, name := range names {
		flags = append(flags, textFlag(name, "", settingFlags[name]))
	}
	return flags
}

// flagLayer returns the settings that some flags give. Of two that give the same one, the last counts.
func (p *program) flagLayer(flags []typedFlag) (settings.Layer, error) {
	layer := settings.Layer{}
	givenBy := map[string]string{}
	for _, flag := range flags {
		key, isItem := listSettings[flag.name]
		value := flag.value
		switch {
		case flag.name == "set":
			var isPair bool
			if key, value, isPair = strings.Cut(flag.value, "="); !isPair {
				return nil, fmt.Errorf("--set takes KEY=VALUE, not %.60q", flag.value)
			}
			key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		case settingFlags[flag.name] != "":
			key = flag.name
		case !isItem:
			continue
		}
		// A flag that is simply repeated has had its warning.
		if earlier := givenBy[key]; earlier != "" && (earlier != flag.name || earlier == "set") {
			p.warn(key + " is given more than once, and the last counts")
		}
		givenBy[key] = flag.name
		if isItem {
			items, _ := layer[key].([]string)
			layer[key] = append(items, value)
		} else {
			layer[key] = settings.Typed(value)
		}
	}
	return layer, nil
}

// sources returns the settings of each --config, and then those of the other flags.
func (p *program) sources(c *urfave.Context) (sources []runs.Source, err error) {
	for _, file := range c.StringSlice("config") {
		config, err := runs.ReadConfig(file)
		if err != nil {
			return nil, refused(err)
		}
		sources = append(sources, config)
	}
	flags, err := p.flagLayer(p.call.flags)
	return append(sources, runs.Source{Layer: flags}), refused(err)
}

// checkEffects refuses a typed setting that has no effect on a run, and warns of one in a file.
func (p *program) checkEffects(recipe, resolved learn.Method, game *games.Game, sources []runs.Source) error {
	for _, source := range sources {
		if source.File != "" {
			for _, warning := range source.IdleChanges(recipe, resolved, game) {
				p.warn(warning)
			}
			continue
		}
		for _, key := range source.Keys() {
			if err := runs.Idle(resolved, game, key); err != nil {
				return err
			}
		}
	}
	for _, name := range settings.Of(resolved).Names() {
		p.warnOfRepeatedOptions(*name.Text)
	}
	return nil
}
