package ladder

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/report"
)

// Rating is the playouts at which MCTS would score a half against an agent, with a 95% interval. A number that the
// games do not give is nil, and so are the playouts unless the interval has both ends.
type Rating struct {
	Playouts *float64 `json:"playouts"`
	Low      *float64 `json:"playouts_low"`
	High     *float64 `json:"playouts_high"`
	Rungs    []Rung   `json:"rungs"` // the lowest first
}

// Rung is the agent's games against MCTS with some playouts.
type Rung struct {
	Playouts int `json:"playouts"`
	arena.Tally
	Score float64 `json:"score"`
}

// critical is the standard errors by which one side must lead to give an end of the interval. It is more than
// the usual 1.96 because many runs of rungs are tested, and the rungs were chosen by the results.
const critical = 2.3

// estimate reads the rating off the fitted curve. The ends of the interval owe nothing to the fit: they are the nearest
// rungs that the games have shown to be weaker and stronger than the agent.
func estimate(played results) Rating {
	rating := Rating{Rungs: played.rungs()}
	even := fit(rating.Rungs).crossing(0.5)
	upward := slices.Sorted(maps.Keys(played))
	for i, playouts := range upward {
		if height(playouts) <= even && played.showLead(upward[i:], +1) {
			rating.Low = new(float64(playouts))
		}
	}
	downward := slices.Clone(upward)
	slices.Reverse(downward)
	for i, playouts := range downward {
		if height(playouts) >= even && played.showLead(downward[i:], -1) {
			rating.High = new(float64(playouts))
		}
	}
	if rating.Low != nil && rating.High != nil {
		rating.Playouts = new(math.Round(10*playoutsAt(even)) / 10)
	}
	return rating
}

// showLead reports whether a side, +1 for the agent and -1 for MCTS, leads beyond doubt in the games of the first few of
// some rungs. Each rung must be harder for that side than the one before, so that the lead holds on the first.
//
// The two games of an opening are one sample. Between equals its lead has a mean of 0, so its variance is its mean square.
func (r results) showLead(rungs []int, side int) bool {
	lead, squares := 0, 0
	for _, playouts := range rungs {
		for pair := range slices.Chunk(r[playouts], 2) {
			ofPair := side * int(pair[0].Sign+pair[1].Sign)
			lead += ofPair
			squares += ofPair * ofPair
		}
		if float64(lead) > critical*math.Sqrt(float64(squares)) {
			return true
		}
	}
	return false
}

// Games returns those of all rungs.
func (r Rating) Games() (games int) {
	for _, rung := range r.Rungs {
		games += rung.Games
	}
	return games
}

// Rounded writes playouts with the two digits that a rating can have.
func Rounded(playouts float64) string {
	unit := math.Pow10(max(int(math.Log10(playouts))-1, 0))
	return report.Count(int(math.Round(playouts/unit) * unit)).String()
}

// String gives the playouts in a few words.
func (r Rating) String() string {
	switch {
	case r.Playouts != nil && r.Low != nil && r.High != nil:
		return fmt.Sprintf("%s (%s to %s)", Rounded(*r.Playouts), Rounded(*r.Low), Rounded(*r.High))
	case r.Low != nil && r.High != nil: // which release 2 may have stored
		return fmt.Sprintf("%s to %s", Rounded(*r.Low), Rounded(*r.High))
	case r.Low != nil:
		return "at least " + Rounded(*r.Low)
	case r.High != nil:
		return "at most " + Rounded(*r.High)
	}
	return "not known"
}

// Verdict says what the rating means, to someone who has never met one.
func (r Rating) Verdict() string {
	games := report.Count(r.Games())
	meaning := func(verb string, playouts float64) string {
		return fmt.Sprintf("Its rating is %s, from %s games. So it %s mcts, a player that knows only the rules, "+
			"when that tries out %s random games before each move.", r, games, verb, Rounded(playouts))
	}
	switch {
	case r.Low == nil && r.High == nil:
		return fmt.Sprintf("%s games against mcts are too few to rate it.", games)
	case r.High == nil && r.Rungs[len(r.Rungs)-1].Playouts == Top:
		return meaning("beats", *r.Low) + " It is beyond the top of the scale."
	case r.High == nil:
		return meaning("beats", *r.Low) + " It may be far stronger than that."
	case r.Low == nil && r.Rungs[0].Playouts == Bottom:
		return meaning("loses to", *r.High) + " It is at or below the bottom of the scale."
	case r.Low == nil:
		return meaning("loses to", *r.High) + " It may be far weaker than that."
	case r.Playouts == nil:
		return meaning("beats", *r.Low)
	}
	return meaning("is a match for", *r.Playouts) + " A higher rating is stronger."
}

// Table returns the rungs.
func (r Rating) Table() *report.Table {
	t := report.NewTable("playouts", "wins", "draws", "losses", "score")
	for _, rung := range r.Rungs {
		t.Add(report.Count(rung.Playouts), report.Count(rung.Wins), report.Count(rung.Draws), report.Count(rung.Losses),
			report.Number("%.3f", rung.Score))
	}
	return t
}
