package neat_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/learntest"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

func Example() {
	settings, err := recipes.For[*neat.Settings](othello.Game, recipes.Default)
	if err != nil {
		log.Fatal(err)
	}
	settings.Population, settings.Trials, settings.Budget = 10, 4, 500
	result, err := learn.Learn(context.Background(), settings, learn.Env{Game: othello.Game})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Champion.Game, result.Games <= 500)
	// Output: othello true
}

var env = learn.Env{Game: othello.Game}

func small(generations int) *neat.Settings {
	s := must.Get(recipes.For[*neat.Settings](othello.Game, recipes.Default))
	s.Budget, s.Generations, s.Population, s.Trials, s.Depth = 0, generations, 12, 4, 1
	s.Lifetime, s.PerturbSize = true, 0.15 // few genomes and games need longer memories and larger steps
	s.AddNode, s.AddLink, s.Opponents = 0.3, 0.5, []string{"wpc", "random"}
	return s
}

func TestEachSelectionLearnsToBeatThePieceCounter(t *testing.T) {
	for _, selection := range []string{"nsga2", "species"} {
		s := small(70)
		s.Selection, s.Population, s.Opponents, s.Openings = selection, 40, []string{"wpc"}, []string{"random:4"}
		s.Averaging = 0 // which so much growth would keep setting back
		champion := learntest.Run(t, othello.Game, s).Champion
		if score := learntest.Score(t, othello.Game, champion, "wpc,depth=1", 400); score.Low < 0.65 {
			t.Errorf("%s: the champion scores %+v", selection, score)
		}
	}
}

func TestTheChampionIsTheSameOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	for name, vary := range map[string]func(*neat.Settings){
		"nsga2":   func(*neat.Settings) {},
		"species": func(s *neat.Settings) { s.Selection = "species" },
		"grafts": func(s *neat.Settings) {
			s.Graft, s.GraftWeight, s.GraftCells, s.GraftFeatures, s.Averaging = 0.5, 1, 2, 2, 3
		},
		"coevolution": func(s *neat.Settings) {
			s.Islands, s.MigrateEvery, s.FameEvery, s.Opponents = 2, 2, 2, []string{"self", "fame"}
		},
	} {
		s := small(8)
		vary(s)
		t.Run(name, func(t *testing.T) { learntest.Repeats(t, othello.Game, s) })
	}
}

// counter is a venue that counts its games.
type counter struct {
	arena.Venue
	games int
}

func (c *counter) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	for _, m := range matches {
		c.games += m.Games
	}
	return c.Venue.Play(ctx, matches...)
}

func TestARunReportsEveryGameAndKeepsToItsBudget(t *testing.T) {
	for _, budget := range []int{150, 1000, 5001} {
		s, venue := small(0), &counter{Venue: arena.New(othello.Game, 0)}
		s.Budget, s.Trials = budget, 5
		result := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, Venue: venue}))
		if result.Games != venue.games || result.Games > budget || result.Games < budget*3/4 {
			t.Errorf("with a budget of %d it played %d games and reported %d", budget, venue.games, result.Games)
		}
	}
}

func TestObjectivesAreSelectedFor(t *testing.T) {
	s := small(15)
	s.Objectives, s.PerOpponent, s.DeleteLink = []string{"losing", "size"}, true, 0.8
	objectives := map[string]learn.Objective{"losing": func(_ *models.Model, games arena.Outcomes) float64 {
		return games.Mean(func(o arena.Outcome) float64 { return -float64(o.Margin) })
	}}
	history := map[string][]float64{}
	must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, Objectives: objectives, Report: func(p learn.Progress) error {
		for _, metric := range p.Metrics {
			history[metric.Name] = append(history[metric.Name], metric.Value)
		}
		return nil
	}}))
	for _, name := range []string{"mean_losing against random", "max_size"} {
		if values := history[name]; len(values) != 15 || values[14] <= values[0] {
			t.Errorf("%s went %v", name, values)
		}
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*neat.Settings){
		`did you mean "score"`:    func(s *neat.Settings) { s.Objectives = []string{"scor"} },
		"at least one":            func(s *neat.Settings) { s.Objectives = nil },
		"population must be from": func(s *neat.Settings) { s.Population = 1 },
		"add-node must be from":   func(s *neat.Settings) { s.AddNode = math.NaN() },
		"needs trials>0":          func(s *neat.Settings) { s.Trials = 0 },
		"needs gradients":         func(s *neat.Settings) { s.Objectives = []string{"error"} },
		"never end":               func(s *neat.Settings) { s.Generations = 0 },
		"budget of 10 is too":     func(s *neat.Settings) { s.Budget = 10 },
		"past the limit":          func(s *neat.Settings) { s.Population, s.Trials = 1e4, 1e5 },
		"limit of 10000 genomes":  func(s *neat.Settings) { s.Islands = 1000 },
		"raise trials to 4":       func(s *neat.Settings) { s.PerOpponent, s.Trials = true, 2 },
		"not a learned agent":     func(s *neat.Settings) { s.Init = "wpc" },
		"needs selection=nsga2":   func(s *neat.Settings) { s.Selection, s.Objectives = "species", []string{"size"} },
	} {
		s := small(3)
		spoil(s)
		_, err := learn.Learn(t.Context(), s, env)
		must.Fail(t, err, want)
	}
	_, err := learn.Learn(t.Context(), small(3), learn.Env{Game: othello.Game, Resume: []byte("junk")})
	must.Fail(t, err, "damaged")
}

func TestTheNewPartsGiveTheSameBytesOnAnyWorkersAndFromAnyCheckpoint(t *testing.T) {
	for recipe, changes := range map[string]settings.Layer{
		"neat":      {"founders": "random", "species-mating": 0.5, "opponents": "population"},
		"hyperneat": {"selection": "nsga2", "objectives": []string{"score", "diversity"}, "averaging": 2},
	} {
		s := must.Get(recipes.For[*neat.Settings](othello.Game, recipe))
		maps.Copy(changes, settings.Layer{"generations": 4, "population": 6, "trials": 4, "depth": 1})
		must.Do(settings.Of(s).Apply(changes))
		t.Run(recipe, func(t *testing.T) { learntest.Repeats(t, othello.Game, s) })
	}
}

func TestDiversityIsHighWhereGenomesDifferAndLowAmongCopies(t *testing.T) {
	s := small(12)
	s.Objectives, s.Averaging = []string{"diversity"}, 0
	var means []float64
	must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
		means = append(means, p.Metrics[1].Value)
		return nil
	}}))
	s.Selection, s.Perturb, s.Crossover, s.Growth = "species", 0, 0, false // which leaves copies of a few founders
	clones := 1.0
	must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, Report: func(p learn.Progress) error {
		clones = p.Metrics[1].Value
		return nil
	}}))
	if last := means[len(means)-1]; last < 0.5 || clones > last/2 {
		t.Errorf("the mean diversity went %.2v, and among copies it ends at %.2v", means, clones)
	}
}

func TestAPopulationObjectiveSeesEveryModelAndTheMovesOfItsGames(t *testing.T) {
	s := small(2)
	s.Objectives = []string{"long"}
	long := func(g learn.Generation) (plies []float64) {
		for i := range g.Models {
			plies = append(plies, g.Games[i].Mean(func(o arena.Outcome) float64 { return float64(len(o.Transcript.Moves)) }))
		}
		return plies
	}
	result := must.Get(learn.Learn(t.Context(), s, learn.Env{Game: othello.Game, PopulationObjectives: map[string]learn.PopulationObjective{"long": long}}))
	if plies := result.Front[0].Objectives[0].Value; plies < 60 {
		t.Errorf("the longest games have %v plies", plies)
	}
}

func TestAnAncestryLeadsFromAFounderToTheChampion(t *testing.T) {
	for _, averaging := range []int{0, 5} {
		s := small(30)
		s.Averaging, s.DeleteLink, s.ToggleLink, s.PruneNode = averaging, 0, 0, 0
		result := learntest.Run(t, othello.Game, s)
		line := result.Ancestry
		if len(line) < 3 || line[0].Mutations != "founder" || line[0].Generation != 0 {
			t.Fatalf("the line is %+v", line)
		}
		for i, child := range line[1:] {
			parent := line[i]
			if child.Parent != parent.ID || child.Generation < parent.Generation || (child.Hidden > parent.Hidden) != strings.Contains(child.Mutations, "node") {
				t.Errorf("%+v does not follow %+v", child, parent)
			}
		}
		if hidden := len(result.Champion.Graph.Nodes) - 1; line[len(line)-1].Hidden != hidden {
			t.Errorf("the champion has %d hidden nodes, and its line ends with %+v", hidden, line[len(line)-1])
		}
	}
}
