package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/recipes"
)

// method says in a paragraph how the comparison was made, from what its runs record.
func (c *comparison) method() string {
	seeds := len(c.trials[0])
	var versions []string
	for _, run := range c.snapshots() {
		versions = append(versions, run.Info.Version)
	}
	slices.Sort(versions)
	return sentences(
		fmt.Sprintf("We compared %s on %s, with Spar %s.", listed(c.entrants), c.Game, listed(slices.Compact(versions))),
		c.describeOwn(),
		c.describeControls(),
		fmt.Sprintf("Each was run with %d seeds, from %d to %d.", seeds, c.Seed, c.Seed+uint64(seeds)-1),
		fmt.Sprintf("The length of a run, with the choice of its champion, was %s.", c.byEntrant(describeLength)),
		fmt.Sprintf("Training games were played against %s, from the openings %s.",
			c.byEntrant(describeOpponents), c.byEntrant(func(t trial) string { return inShares(t.Shared().Openings) })),
		fmt.Sprintf("Each champion searched to depth %d in %s games against %s.", c.Depth, report.Count(c.Games), c.opponent()),
		c.describeTestOpenings(),
		"A draw counts half. Means and 95% intervals are across seeds, and never narrower than the games allow.",
		"Differences were tested by "+testName+", at the 5% level.",
		describeFailures(c.failures),
		describeExtensions(c.extent.Extensions),
	)
}

// snapshots returns every run.
func (c *comparison) snapshots() (all []*runs.Snapshot) {
	_, trials := c.learners()
	for _, t := range slices.Concat(trials...) {
		all = append(all, t.Snapshot)
	}
	return all
}

func (c *comparison) describeTestOpenings() string {
	origin := "from the quarter of such openings that training never draws"
	if slices.ContainsFunc(c.snapshots(), func(s *runs.Snapshot) bool { return s.SawUnseen }) {
		origin = "which the files of training may have had too"
	}
	return fmt.Sprintf("These began after %d random plies, %s, and each opening was played from both sides.", c.Env.Game.OpeningPlies(), origin)
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// byEntrant gives each description once, with the entrants that it fits. The commonest comes last, and needs no names.
func (c *comparison) byEntrant(describe func(trial) string) string {
	var texts []string
	fitting := map[string][]string{}
	entrants, trials := c.learners()
	for i, name := range entrants {
		text := describe(trials[i][0])
		if fitting[text] == nil {
			texts = append(texts, text)
		}
		fitting[text] = append(fitting[text], name)
	}
	if len(texts) == 1 {
		return texts[0]
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(fitting[a]), len(fitting[b])) })
	var parts []string
	for i, text := range texts {
		whom := listed(fitting[text])
		if i == len(texts)-1 && len(fitting[text]) > 1 {
			whom = "the others"
		}
		parts = append(parts, text+" for "+whom)
	}
	return strings.Join(parts, ", and ")
}

// describeOwn gives the settings that were typed for each entrant, unless its name shows them.
func (c *comparison) describeOwn() string {
	var parts []string
	for _, name := range c.entrants {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(c.Own[name])) {
			pair := key + "=" + c.Own[name][key]
			isName := key == recipes.AlgorithmKey && strings.HasPrefix(name, c.Own[name][key])
			if !isName && !strings.Contains(name, pair) {
				pairs = append(pairs, pair)
			}
		}
		if len(pairs) > 0 {
			parts = append(parts, name+" had "+listed(pairs))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "As settings of their own, " + strings.Join(parts, "; ") + "."
}

func describeLength(t trial) string {
	var limits []string
	for _, s := range t.Comparable() {
		switch {
		case !s.IsLength || s.Value == "0":
		case s.Key == "time":
			limits = append(limits, s.Value+" seconds of CPU time")
		case s.Key == "budget":
			limits = append(limits, "up to "+s.Value+" games")
		default:
			limits = append(limits, s.Value+" "+s.Key)
		}
	}
	return strings.Join(limits, " or ")
}

func describeOpponents(t trial) string {
	turns := t.Shared().Opponents
	if sharesEqually(t.Settings) {
		turns = slices.Compact(slices.Sorted(slices.Values(turns)))
	}
	return inShares(turns)
}

func listed(items []string) string {
	last := len(items) - 1
	if last <= 0 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// inShares names each of some items that take turns, with its share of the games.
func inShares(turns []string) string {
	counts := map[string]int{}
	for _, item := range turns {
		counts[item]++
	}
	var shares []string
	for i, item := range turns {
		if len(counts) == 1 {
			return item
		}
		if slices.Index(turns, item) == i {
			shares = append(shares, fmt.Sprintf("%s (%.3g%%)", item, 100*float64(counts[item])/float64(len(turns))))
		}
	}
	return listed(shares)
}
