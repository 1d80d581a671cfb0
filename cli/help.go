package cli

import (
	"cmp"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// The jobs under which help lists the commands. It sorts them by name, so the main one has none.
const (
	mainJob     = ""
	addingJob   = "Add a game"
	exchangeJob = "Exchange with other programs"
	learningJob = "Learn in other ways"
	judgingJob  = "Measure and report"
	playingJob  = "Play and study"
	systemJob   = "Set up"
)

// listing is a command's place in the help, and the arguments of its example.
type listing struct{ job, example string }

var listings = map[string]listing{
	"evolve":     {mainJob, "othello --recipe lamarck --out first"},
	"compare":    {mainJob, "checkers --time 10s --entrant lamarck --entrant train"},
	"new":        {mainJob, "mygame"},
	"train":      {learningJob, "hex-9 --out second"},
	"resume":     {learningJob, "first --budget 100000"},
	"reproduce":  {learningJob, "garcia --quick"},
	"match":      {judgingJob, "othello first wpc,depth=4 --games 1000"},
	"rate":       {judgingJob, "othello first --time 20s"},
	"tournament": {judgingJob, "othello first wpc random"},
	"report":     {judgingJob, "first"},
	"play":       {playingJob, "checkers wpc,depth=4"},
	"serve":      {playingJob, "first"},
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
