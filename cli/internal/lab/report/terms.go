package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// term is a word that a student may not know.
type term struct {
	Name      string
	spellings string // a regular expression, without the plurals
	Meaning   string
}

var terms = []term{
	{"Champion", `champion`, "the player that a run ends with."},
	{"Score", `score`, "the share of points in some games. A win counts 1 and a draw a half, so 0.5 is even."},
	{"wpc", `wpc`, "a simple opponent, which adds up fixed worths for the pieces."},
	{"mcts", `mcts`, "an opponent that knows only the rules, and tries out random games before each move."},
	{"Unseen openings", `unseen`, "random first moves that training never uses, so they are a fair test."},
	{"Depth", `depth`, "how many moves a player looks ahead, counting those of both sides."},
	{"Ply", `ply|plies`, "one move by one side."},
	{"Interval", `interval`, "the range in brackets, or the band or bar in a plot. One that is made this way holds the true value 95 times in 100."},
	{"Seed", `seed`, "the number from which all of a run's random choices follow."},
	{"Recipe", `recipe`, "a ready-made set of settings."},
	{"Link", `link`, "a connection in a network, with a weight."},
	{"Hidden node", `hidden node`, "a part of a network between its inputs and its output. Without any, the network is a weighted sum."},
	{"Weight", `weight`, "one of the numbers that learning adjusts."},
	{"Read", `\d+ reads?|^reads`, "one look-up in a table, when a position is valued. Fewer are faster."},
	{"CPU time", `CPU`, "the time for which the processor worked, on all its cores together."},
	{"Second-best", `second-best`, "both sides sometimes play their second choice, so that games differ."},
	{"Rating", `rating`, "a strength as one number, in which higher is stronger."},
	{"Playout", `playout`, "one of the random games that mcts tries out."},
	{"Elo", `Elo`, "a scale of strength on which a lead of 200 scores about 0.76."},
	{"Bradley-Terry", `Bradley-Terry`, "the usual way to fit one strength for each player to all their games."},
	{"Entrant", `entrant`, "one of the methods that are compared, with its settings."},
	{"Control", `control`, "an entrant that does not learn."},
	{"Significant", `significant`, "so large that luck would seldom give it. The p value is how often luck alone would."},
	{"Holm-corrected", `Holm`, "made stricter, since among many tests one may pass by luck."},
	{"Yardstick", `yardstick`, "the fixed opponent that a run's progress is measured against."},
	{"Model", `model`, "a network or some tables, which give each position a value for the side to move."},
	{"Leader", `leader|leading model`, "the best model so far, while a run goes on."},
	{"Play-off", `play-off`, "the fresh games at the end of a run that choose among its best models."},
	{"Population", `population`, "the models that evolve together."},
	{"Genome", `genome`, "one network of a population, as evolution stores it."},
	{"Generation", `generation`, "one round of evolution, in which models are tested and the best have children."},
	{"Founder", `founder`, "one of the models that evolution begins with."},
	{"Mutation", `mutation`, "a random change that a child is given."},
	{"Objective", `objective`, "something that evolution selects for, such as winning or being small."},
	{"Differential", `differential`, "the mean lead at the end of a game, such as in discs."},
	{"Log-margin", `log-margin`, "the result of a game, which counts a little more if the lead is large."},
	{"Fitness", `fitness|fitter`, "how well a model did in training."},
	{"Front", `front`, "the models that no other beats in every objective at once. It is also called the Pareto front."},
	{"Feature", `feature`, "a number that the game computes from a position, such as how many moves a side has."},
	{"Activation", `activation`, "the function that a node applies to its sum. The last one may squeeze the value into a range."},
	{"Bias", `bias|biases`, "a weight that a node adds whatever its inputs are."},
	{"Standard deviation", `standard deviation`, "how far a number usually lies from its mean."},
}

// patterns find each of the terms. They are compiled only by a command that writes a page.
var patterns = sync.OnceValue(func() (all []*regexp.Regexp) {
	for _, t := range terms {
		all = append(all, regexp.MustCompile(`(?im)\b(`+t.spellings+`)s?\b`))
	}
	return all
})

// explain gives each term to the first block that uses it, or to the last of the paragraphs that follow on from that.
func explain(title string, blocks []block) {
	explained := make([]bool, len(terms))
	words := title + "\n"
	for i, b := range blocks {
		words += b.words()
		if b.Heading != "" || b.isParagraph() && i+1 < len(blocks) && blocks[i+1].isParagraph() {
			continue
		}
		for t, pattern := range patterns() {
			if !explained[t] && pattern.MatchString(words) {
				explained[t] = true
				blocks[i].Terms = append(blocks[i].Terms, terms[t])
			}
		}
		words = ""
	}
}

func (b block) isParagraph() bool { return b.Heading == "" && b.Table == nil && b.drawing == nil }

// words returns what a block shows, a line for each part. A folded table shows nothing.
func (b block) words() string {
	lines := []string{b.Heading, b.Text}
	if chart, is := b.drawing.(Chart); is {
		lines = append(lines, chart.X, chart.Y)
		for _, series := range chart.Series {
			lines = append(lines, series.Name)
		}
	}
	if b.Table != nil && !b.Table.Details {
		lines = append(lines, b.Table.Head...)
		for _, cell := range slices.Concat(b.Table.Rows...) {
			lines = append(lines, cell.shown)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
