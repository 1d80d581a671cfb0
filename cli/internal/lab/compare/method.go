package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
)

// method says in a paragraph how the comparison was made, from what its runs record.
func (c *comparison) method() string {
	seeds := len(c.trials[0])
	var versions []string
	for _, t := range slices.Concat(c.trials...) {
		versions = append(versions, t.Info.Version)
	}
	slices.Sort(versions)
	return sentences(
		fmt.Sprintf("We compared %s on %s, with Spar %s.", listed(c.entrants), c.Game, listed(slices.Compact(versions))),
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
	for _, t := range slices.Concat(c.trials...) {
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

// byEntrant gives one description if it fits all entrants, and otherwise each one's.
func (c *comparison) byEntrant(describe func(trial) string) string {
	var each []string
	isSame := true
	for i, trials := range c.trials {
		each = append(each, describe(trials[0])+" for "+c.entrants[i])
		isSame = isSame && describe(trials[0]) == describe(c.trials[0][0])
	}
	if isSame {
		return describe(c.trials[0][0])
	}
	return listed(each)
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
