package runs

import (
	"cmp"
	"context"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/ladder"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Summary is the end of a run.
type Summary struct {
	GamesPlayed int            `json:"games_played"` // in training and the play-off
	HeldOut     []Figure       `json:"held_out"`
	Profile     []Figure       `json:"profile"`                   // at other depths
	KeptInit    bool           `json:"kept_init,omitempty"`       // the champion is the agent that the run started from
	Decline     *Decline       `json:"decline" strict:"optional"` // if the leader got worse
	Front       *Front         `json:"front" strict:"optional"`   // if the learner keeps one
	Rating      *ladder.Rating `json:"rating" strict:"optional"`  // unless its few games gave the interval no end
}

// Unseen returns the champion's result against the yardstick on unseen openings.
func (s *Summary) Unseen() Figure { return s.HeldOut[1] }

// TestOpenings is the word for the openings that a run is measured on.
func (c *checkpoint) TestOpenings() string {
	if c.SawUnseen {
		return "random"
	}
	return "unseen"
}

// HasNotLearned reports that the champion is clearly no match for the yardstick, or not clearly better than chance.
func (s *Summary) HasNotLearned() bool {
	isChance := func(f Figure) bool { return f.Opponent == "random" && f.Games >= fewestExamGames && f.ScoreLow <= 0.5 }
	return s.Unseen().ScoreHigh < 0.5 || slices.ContainsFunc(s.HeldOut, isChance)
}

// Figure is the champion's result in games that played no part in making or choosing it.
type Figure struct {
	Opponent   string  `json:"opponent"`
	Openings   string  `json:"openings"` // "start", or as [checkpoint.TestOpenings]
	Depth      int     `json:"depth"`
	SecondBest float64 `json:"second_best"`
	Record
}

// Record is the result of a match, with 95% intervals.
type Record struct {
	arena.Tally
	Score       float64 `json:"score"`
	ScoreLow    float64 `json:"score_low"`
	ScoreHigh   float64 `json:"score_high"`
	WinRate     float64 `json:"win_rate"`
	WinRateLow  float64 `json:"win_rate_low"`
	WinRateHigh float64 `json:"win_rate_high"`
	Distinct    int     `json:"distinct_games"`
}

// RecordOf sums up some games.
func RecordOf(games arena.Outcomes) Record {
	score, wins := games.Score(), games.WinRate()
	return Record{games.Tally(), score.Value, score.Low, score.High, wins.Value, wins.Low, wins.High, games.Distinct()}
}

// ScoreEstimate returns the score with its interval.
func (r Record) ScoreEstimate() arena.Estimate {
	return arena.Estimate{Value: r.Score, Low: r.ScoreLow, High: r.ScoreHigh}
}

// WinEstimate returns the win rate with its interval.
func (r Record) WinEstimate() arena.Estimate {
	return arena.Estimate{Value: r.WinRate, Low: r.WinRateLow, High: r.WinRateHigh}
}

// fewestToPlot is the games below which a score says next to nothing: its interval spans most of the scale.
const fewestToPlot = 10

func (r Record) plot(series *report.Series, x int) {
	if r.Games >= fewestToPlot {
		series.Points = append(series.Points, report.Point{X: float64(x), Estimate: r.ScoreEstimate()})
	}
}

// Repetitive reports whether most of the games repeat another.
func (r Record) Repetitive() bool { return 2*r.Distinct < r.Games }

const (
	curvePoints     = 20
	fewestExamGames = 100 // which give a score within about a tenth
	// startNoise is the chance of a second-best move, without which all games from the start
	// position would be the same few.
	startNoise = 0.05
)

// examGames returns an even number of games that is in proportion to the run, within limits.
func examGames(share, least, most int) int { return min(max(share, least), most) &^ 1 }

// examGamesAgainst is examGames for a share of the run's games that allows for the opponent, and for the width
// of the game. In a very wide game it goes below the least.
func (r *runner) examGamesAgainst(opponent *agents.Agent, share, least, most int) int {
	const simulationsPerSearch = 5 // that cost as much as a search of two plies
	dearness := widthCost(r.game)
	least = max(least/(1+dearness/16), 2)
	if opponent.Search == search.MCTS {
		dearness += cmp.Or(opponent.Nodes, search.DefaultSimulations) / simulationsPerSearch
	}
	return examGames(share/dearness, least, most)
}

// widthCost returns about how many of a run's games cost as much as one at the champion's depth. A learner
// often looks only one ply ahead, and a second ply costs the more, the more moves there are.
func widthCost(game *games.Game) int {
	const usual, movesPerGame = 12, 8
	return 1 + max(int(branching(game))-usual, 0)/movesPerGame
}

// rate gives the champion a short rating. Its cost is counted and not timed, so that it is the same on every machine.
func (r *runner) rate(ctx context.Context, result learn.Result) (*ladder.Rating, error) {
	// A run's game costs from 20 playouts, with a few weights, to 300. These keep a rating within a tenth of that.
	const (
		weightsPerPlayout = 50
		fewest, most      = 1.5, 12 // playouts for each of the run's games
		gamesShare        = 200     // of the run's, for each of the champion's
	)
	champion, err := r.exam(result.Champion, nil, 0, 4)
	if err != nil {
		return nil, err
	}
	perGame := min(max(float64(result.Champion.Size())/weightsPerPlayout, fewest), most)
	climb := ladder.Climb{
		Game: r.game, Agent: champion.A, Openings: champion.Openings, Seed: champion.Seed,
		Games: max(result.Games/(gamesShare*widthCost(r.game)), 1), Playouts: 1 + int(perGame*float64(result.Games)),
	}
	rating, err := climb.Rate(ctx, &r.journal)
	if rating.Low == nil && rating.High == nil {
		return nil, err
	}
	return &rating, err
}

// load returns an agent that the settings name, from the folder as it is now.
func (r *runner) load(spec string, options search.Options) (*agents.Agent, error) {
	if err := r.makeWhole(); err != nil {
		return nil, err
	}
	agent, err := r.env.Agents.Load(r.game, r.Config.in(r.Dir, r.env.Agents).Locate(spec), options)
	if err == nil {
		agent.Name = names.Label(spec)
	}
	return agent, err
}

// exam returns a match on random openings of the kind that training never draws.
func (r *runner) exam(model *models.Model, opponent *agents.Agent, games int, place ...uint64) (arena.Match, error) {
	agent, err := agents.FromModel(r.game, "the champion", model)
	if err != nil {
		return arena.Match{}, err
	}
	openings := arena.RandomOpenings(r.game.OpeningPlies())
	seed := random.Derive(random.Derive(r.shared().Seed, random.Measuring), place...)
	return arena.Match{A: agent, B: opponent, Openings: openings.HeldOut(), Seed: seed, Games: games}, nil
}

// measureDue adds a point to the learning curve, if one is waiting.
func (r *runner) measureDue(ctx context.Context) error {
	if r.Due == nil {
		return nil
	}
	defer r.clock.measure()()
	row := &r.Rows[len(r.Rows)-1]
	if r.yardstick == nil {
		yardstick, err := r.load(r.shared().Yardstick, search.Options{Depth: r.shared().Depth})
		if err != nil {
			return err
		}
		r.yardstick = yardstick
	}
	match, err := r.exam(r.Due, r.yardstick, r.examGamesAgainst(r.yardstick, r.Planned/(5*curvePoints), 20, 400), 0, uint64(row.Step))
	if err != nil {
		return err
	}
	if match.Games < fewestToPlot {
		r.Due = nil
		return nil
	}
	outcomes, err := r.journal.Play(ctx, match)
	if err != nil {
		return err
	}
	row.HeldOut, r.Due = new(outcomes[0].Score()), nil
	r.journal.Clear()
	return nil
}

// measureChampion plays the yardstick from the start position, and then the yardstick and each
// training opponent on unseen openings.
func (r *runner) measureChampion(ctx context.Context, result learn.Result) (*Summary, error) {
	s, summary := r.shared(), &Summary{GamesPlayed: result.Games, KeptInit: result.KeptInit}
	specs := []string{s.Yardstick, s.Yardstick}
	for _, spec := range s.Opponents {
		if !learn.IsOwn(spec) && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	for i, spec := range specs {
		figure := Figure{Opponent: names.Label(spec), Openings: r.TestOpenings(), Depth: result.Champion.Depth}
		if i == 0 {
			figure.Openings, figure.SecondBest = "start", startNoise
		}
		opponent, err := r.load(spec, search.Options{Depth: s.Depth, SecondBest: figure.SecondBest})
		if err != nil {
			return nil, err
		}
		match, err := r.exam(result.Champion, opponent, r.examGamesAgainst(opponent, result.Games/10, fewestExamGames, 2000), 1, uint64(i))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			match.Openings, match.A.SecondBest = arena.Openings{}, startNoise
		}
		outcomes, err := r.journal.Play(ctx, match)
		if err != nil {
			return nil, err
		}
		figure.Record = RecordOf(outcomes[0])
		summary.HeldOut = append(summary.HeldOut, figure)
	}
	var err error
	summary.Profile, err = r.profile(ctx, result)
	return summary, err
}
