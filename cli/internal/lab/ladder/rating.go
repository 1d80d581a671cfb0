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

// Verdict says in a sentence or two what the rating means.
func (r Rating) Verdict() string {
	games := report.Count(r.Games())
	if r.Low == nil && r.High == nil {
		return fmt.Sprintf("%s games against mcts are too few to rate it.", games)
	}
	verdict := fmt.Sprintf("Its rating is %s: the playouts a move that mcts needs to match it, from %s games.", r, games)
	lowest, highest := r.Rungs[0].Playouts, r.Rungs[len(r.Rungs)-1].Playouts
	switch {
	case r.High == nil && highest == Top:
		return verdict + " It is beyond the top of the ladder."
	case r.High == nil:
		return verdict + fmt.Sprintf(" It may be beyond the highest rung that was reached, of %s playouts.", report.Count(highest))
	case r.Low == nil && lowest == Bottom:
		return verdict + " It is at or below the bottom of the ladder."
	case r.Low == nil:
		return verdict + fmt.Sprintf(" It may be below the lowest rung that was reached, of %s playouts.", report.Count(lowest))
	}
	return verdict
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
