//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
)

// The jobs under which help lists the commands. It sorts them by name, so the main one has none, and the
// others are named in the order in which a newcomer needs them.
const (
	mainJob     = ""
	addingJob   = "Add a game"
	exchangeJob = "Work with other programs"
	learningJob = "Learn in other ways"
	judgingJob  = "Judge agents"
	playingJob  = "Play and study"
	systemJob   = "Set up"
)

// listing is a command's place in the help, and the arguments of its example.
type listing struct{ job, example string }

var listings = map[string]listing{
	"evolve":     {mainJob, "othello --out first"},
	"compare":    {mainJob, "checkers --time 10s --entrant lamarck --entrant train"},
	"new":        {mainJob, "mygame"},
	"train":      {mainJob, "hex-9 --out second"},
	"resume":     {learningJob, "first --budget 100000"},
	"reproduce":  {learningJob, "garcia --quick"},
	"match":      {judgingJob, "othello first wpc,depth=4 --games 1000"},
	"rate":       {judgingJob, "othello first --time 20s"},
	"tournament": {judgingJob, "othello first wpc random"},
	"report":     {judgingJob, "first"},
	"play":       {playingJob, "checkers wpc,depth=4"},
	"serve":      {mainJob, "first"},
	"analyze":    {playingJob, "othello first --moves f5d6"},
	"solve":      {playingJob, "checkers --position W:WK5,K18:BK9"},
	"book":       {playingJob, "othello games.ggf --out book.json"},
	"export":     {exchangeJob, "first --format svg"},
	"records":    {exchangeJob, "othello WTH_1985.wtb --out 1985.ggf"},
	"engine":     {exchangeJob, "othello first --protocol nboard"},
	"dataset":    {exchangeJob, "othello --games 20000 --epsilon 0.1 --out othello.npz"},
	"games":      {addingJob, "--json"},
	"perft":      {addingJob, "checkers 7"},
	"check":      {addingJob, "kalah"},
	"bench":      {systemJob, "othello"},
	"worker":     {systemJob, "--cluster nats://localhost:4222"},
	"completion": {systemJob, "bash"},
}

// arrangeHelp gives each command its job and an example. One that is not listed is a learner's.
func (p *program) arrangeHelp(commands []*urfave.Command) {
	for _, command := range commands {
		l := cmp.Or(listings[command.Name], listing{learningJob, "GAME --budget 30000"})
		example := strings.Join([]string{"For example:", p.name, command.Name, l.example}, " ")
		command.Category = l.job
		command.Description = strings.TrimSpace(command.Description + "\n\n" + example)
	}
}

// describeLearner lists a learner's algorithms, or the settings of its only one.
func (p *program) describeLearner(learner recipes.Learner) string {
	if len(learner.Algorithms) == 1 {
		return describeSettings(learner.Algorithms[0])
	}
	lines := []string{"The recipe names one of these algorithms, whose settings " + p.name + " help ALGORITHM lists:"}
	for _, a := range learner.Algorithms {
		lines = append(lines, fmt.Sprintf("  %-8s %s", a.Name, a.Summary))
	}
	return strings.Join(lines, "\n")
}

// askedAbout returns the algorithm that a call wants help with, if it does.
func (p *program) askedAbout(app *urfave.App, args []string) (_ recipes.Algorithm, asks bool) {
	if len(args) != 2 || args[0] != "help" || app.Command(args[1]) != nil {
		return recipes.Algorithm{}, false
	}
	for _, learner := range p.learners {
		if algorithm, err := learner.Algorithm(args[1]); err == nil {
			return algorithm, true
		}
	}
	return recipes.Algorithm{}, false
}

// describeSettings gives each of an algorithm's own settings a line, with the first sentence of its meaning.
// The minor ones are only named, so that all fit a screen.
func describeSettings(algorithm recipes.Algorithm) string {
	common := settings.Of(new(learn.Settings))
	lines := []string{"Its settings, for --set KEY=VALUE:"}
	var shared, minor []string
	for _, s := range settings.Of(algorithm.Defaults).List() {
		meaning, _, _ := strings.Cut(s.Comment, ". ")
		switch {
		case common.Has(s.Key):
			shared = append(shared, s.Key)
		case s.IsMinor:
			minor = append(minor, s.Key)
		default:
			lines = append(lines, fmt.Sprintf("  %-19s %s", s.Key, strings.TrimSuffix(meaning, ".")))
		}
	}
	lines = append(lines, nameSettings("And these, which a run's config.toml explains:", minor)...)
	lines = append(lines, nameSettings("Every algorithm also has:", shared)...)
	return strings.Join(lines, "\n")
}

// nameSettings returns a heading with some keys below it, or nothing if there are none.
func nameSettings(heading string, keys []string) (lines []string) {
	const perLine = 8 // which take about 120 columns
	if len(keys) == 0 {
		return nil
	}
	for row := range slices.Chunk(keys, perLine) {
		lines = append(lines, "  "+strings.Join(row, " "))
	}
	return slices.Insert(lines, 0, heading)
}
