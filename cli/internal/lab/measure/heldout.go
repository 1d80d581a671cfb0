package measure

import (
	"context"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/ladder"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Examiner plays the games that measure a run. Their number is in proportion to the run's.
type Examiner struct {
	Game     *games.Game
	Survey   func() learn.Survey
	Venue    arena.Venue
	Settings *learn.Settings
	Agents   agents.Catalog
	// Load returns an agent that the settings name.
	Load func(spec string, options search.Options) (*agents.Agent, error)
	// Openings is the word for the random openings of its games.
	Openings string
	// Watch hears of each part of a champion's measuring, as it begins.
	Watch func(part string)
}

const (
	fewestExamGames = 100 // which give a score within about a tenth
	fewestDearGames = 20  // within about a fifth
	// startNoise is the chance of a second-best move, without which all games from the start
	// position would be the same few.
	startNoise = 0.05
)

// rate gives the champion a short rating.
func (e Examiner) rate(ctx context.Context, result learn.Result) (*ladder.Rating, error) {
	// A run's game costs from 20 playouts, with a few weights, to 300. These keep a rating within a tenth of that.
	const (
		weightsPerPlayout = 50
		fewest, most      = 1.5, 12 // playouts for each of the run's games
		gamesShare        = 200     // of the run's, for each of the champion's
	)
	champion, err := e.exam(result.Champion, nil, 0, 4)
	if err != nil {
		return nil, err
	}
	e.Watch("for its rating")
	perGame := min(max(float64(result.Champion.Size())/weightsPerPlayout, fewest), most)
	climb := ladder.Climb{
		Game: e.Game, Agent: champion.A, Openings: champion.Openings, Seed: champion.Seed,
		Games: max(result.Games/(gamesShare*e.widthCost()), 1), Playouts: 1 + int(perGame*float64(e.thinned(result.Games, ratingThinning))),
	}
	rating, err := climb.Rate(ctx, e.Venue)
	if rating.Low == nil && rating.High == nil {
		return nil, err
	}
	return &rating, err
}

// exam returns a match on random openings of the kind that training never draws.
func (e Examiner) exam(model *models.Model, opponent *agents.Agent, games int, place ...uint64) (arena.Match, error) {
	agent, err := agents.FromModel(e.Game, "the champion", model)
	if err != nil {
		return arena.Match{}, err
	}
	openings := arena.RandomOpenings(e.Game.OpeningPlies())
	seed := random.Derive(random.Derive(e.Settings.Seed, random.Measuring), place...)
	return arena.Match{A: agent, B: opponent, Openings: openings.HeldOut(), Seed: seed, Games: games}, nil
}

// heldOut plays the yardstick from the start position, and then the yardstick and each
// training opponent on unseen openings.
func (e Examiner) heldOut(ctx context.Context, result learn.Result) (figures []Figure, err error) {
	e.Watch("against its opponents")
	s := e.Settings
	specs := []string{s.Yardstick, s.Yardstick}
	for _, spec := range s.Opponents {
		if !learn.IsOwn(spec) && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	for i, spec := range specs {
		figure := Figure{Opponent: names.Label(spec), Openings: e.Openings, Depth: result.Champion.Depth}
		if i == 0 {
			figure.Openings, figure.SecondBest = "start", startNoise
		}
		opponent, err := e.Load(spec, search.Options{Depth: s.Depth, SecondBest: figure.SecondBest})
		if err != nil {
			return nil, err
		}
		const matches = 2 // that the yardstick plays
		least := max(e.spareGames(opponent, matches*fewestExamGames)/matches, fewestDearGames)
		games := e.examGamesAgainst(opponent, e.thinned(result.Games, examThinning)/10, least, 2000)
		match, err := e.exam(result.Champion, opponent, games, 1, uint64(i))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			match.Openings, match.A.SecondBest = arena.Openings{}, startNoise
		}
		outcomes, err := e.Venue.Play(ctx, match)
		if err != nil {
			return nil, err
		}
		figure.Record = RecordOf(outcomes[0])
		figures = append(figures, figure)
	}
	return figures, nil
}
