package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// fairKeys are the settings that say what the task is, and not how it is learned.
var fairKeys = []string{"budget", "inputs", "opponents", "openings", "depth", "second-best", "epsilon", "max-plies", "yardstick"}

// unequal returns the fairKeys in which some lists of settings differ. Any length counts as a budget.
func unequal(lists [][]settings.Setting) []string {
	value := func(list []settings.Setting, key string) (text string) {
		for _, s := range list {
			if s.Key == key || key == "budget" && s.IsLength && s.Value != "0" {
				text += s.Key + s.Value
			}
		}
		if key == "opponents" && sharesEqually(list) {
			text += " in equal shares"
		}
		return text
	}
	return slices.DeleteFunc(slices.Clone(fairKeys), func(key string) bool {
		return !slices.ContainsFunc(lists, func(list []settings.Setting) bool { return value(list, key) != value(lists[0], key) })
	})
}

// sharesEqually reports whether settings give each opponent the same share, however often it is named.
func sharesEqually(list []settings.Setting) bool {
	return slices.ContainsFunc(list, func(s settings.Setting) bool { return s.Key == "per-opponent" && s.Value == "true" })
}

// gamesTolerance is how far an entrant's games may pass another's, and still count as equal.
const gamesTolerance = 0.03

// unequalGames returns a warning if entrants of one length did not play equally many games.
func unequalGames(entrants []Score) string {
	byGames := func(a, b Score) int { return cmp.Compare(a.GamesPlayed, b.GamesPlayed) }
	fewest, most := slices.MinFunc(entrants, byGames), slices.MaxFunc(entrants, byGames)
	if most.GamesPlayed <= (1+gamesTolerance)*fewest.GamesPlayed {
		return ""
	}
	return fmt.Sprintf("The entrants could not be given equal games: %s played %s, and %s played %s. "+
		"It takes a --budget with no other length, so large that a generation or round is a small part of it.",
		fewest.Name, report.Count(int(fewest.GamesPlayed)), most.Name, report.Count(int(most.GamesPlayed)))
}

// timeTolerance is the same for their CPU time, which a run can only come near.
const timeTolerance = 0.1

// unequalTimes returns a warning if entrants with one limit of time did not take equally long.
func unequalTimes(entrants []Score) string {
	byTime := func(a, b Score) int { return cmp.Compare(a.CPUSeconds, b.CPUSeconds) }
	least, most := slices.MinFunc(entrants, byTime), slices.MaxFunc(entrants, byTime)
	if most.CPUSeconds <= (1+timeTolerance)*least.CPUSeconds {
		return ""
	}
	return fmt.Sprintf("The entrants could not be given equal time: %s took %.1f s, and %s took %.1f s. "+
		"It takes a --time with no other length, so long that a generation or round is a small part of it.",
		least.Name, least.CPUSeconds, most.Name, most.CPUSeconds)
}

// level gives all entrants one value for each of the fairKeys in which their recipes differ.
func level(all []entrant, tools study.Tools) error {
	var usual *learn.Settings
	for _, learner := range recipes.Rivals() {
		plain, err := learner.Load(tools.Env.Game, recipes.Default)
		if err != nil {
			return err
		}
		if usual == nil || plain.Shared().Budget < usual.Budget {
			usual = plain.Shared()
		}
	}
	values, fair := settings.Layer{
		"budget": usual.Budget / 2, "inputs": usual.Inputs, "opponents": []string{usual.Yardstick, usual.Yardstick, usual.Yardstick, "random"}, "openings": usual.Openings,
		"depth": usual.Depth, "second-best": usual.SecondBest, "epsilon": usual.Epsilon, "max-plies": usual.MaxPlies, "yardstick": usual.Yardstick,
	}, settings.Layer{}
	var lists [][]settings.Setting
	for _, e := range all {
		if e.agent != "" {
			continue
		}
		plain, err := e.kind.Load(tools.Env.Game, e.recipe)
		if err != nil {
			return err
		}
		lists = append(lists, settings.Of(plain.Algorithm).List())
	}
	for _, key := range unequal(lists) {
		fair[key] = values[key]
	}
	for i, e := range all {
		all[i].sources = append([]config.Source{{Layer: fair}}, e.sources...)
	}
	return nil
}
