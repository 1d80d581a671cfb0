package evolve

import (
	"slices"

	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/learn"
)

// Settings are those of a [Population].
type Settings struct {
	learn.Settings

	Generations int `toml:"generations" flag:"evolve for N generations" length:"true" range:"0 10000000" comment:"The generations to evolve; 0 goes on until the budget is spent."`
	Population  int `toml:"population" flag:"keep N genomes" range:"2 10000" comment:"The genomes that a generation keeps, on each island."`
	Trials      int `toml:"trials" flag:"play N games with each genome in each generation" range:"0 100000" comment:"The games that each genome plays in each generation, parents too. With 0, the leader is the best in the first objective."`

	Objectives  []string `toml:"objectives" comment:"What is selected for: differential, log-margin, score, win-rate, size, diversity, and in lamarck error."`
	PerOpponent bool     `toml:"per-opponent" minor:"true" needs:"trials>0, several opponents" comment:"Whether each objective counts apart for each opponent, instead of pooled. They then get equal shares."`
	Lifetime    bool     `toml:"lifetime" minor:"true" comment:"Whether fitness is the mean over a genome's life, instead of its latest games alone."`
	Selection   string   `toml:"selection" oneof:"nsga2 species" comment:"Either nsga2 (Pareto fronts over parents and children) or species (classic NEAT, on the mean of the objectives)."`
	Favour      float64  `toml:"favour" minor:"true" needs:"selection=nsga2" range:"0 1" comment:"The chance that a child comes from the genome that is best in the first objective, instead of from tournaments."`
	Averaging   int      `toml:"averaging" range:"0 10000000" comment:"If not 0, the leader is the population's mean genome, averaged again over about this many generations."`
	Incumbent   bool     `toml:"incumbent" minor:"true" needs:"play-off>0, no init" comment:"Whether the leader is the champion unless a genome clearly beats it in the play-off."`

	Islands      int `toml:"islands" range:"1 1000" comment:"The populations that evolve apart, in a ring."`
	MigrateEvery int `toml:"migrate-every" minor:"true" needs:"islands>1, migrants>0" range:"1 10000000" comment:"The generations after which each island sends its best to the next."`
	Migrants     int `toml:"migrants" minor:"true" needs:"islands>1" range:"0 10000" comment:"The genomes that an island sends, up to half of its population."`

	genome.Variation
	Grafts     `needs:"graft>0 or initial-grafts>0"`
	Speciation `needs:"selection=species"`
}

// Grafts say which inputs a graft reads.
type Grafts struct {
	GraftCells    int     `toml:"graft-cells" minor:"true" needs:"inputs!=features, a game with a board" range:"0 100" comment:"The neighbouring cells that a graft on the board reads."`
	GraftFeatures int     `toml:"graft-features" minor:"true" needs:"inputs!=board, a game with features" range:"0 100" comment:"The features that a graft on the features reads."`
	GraftWalk     bool    `toml:"graft-walk" minor:"true" needs:"graft-cells>0, inputs!=features" comment:"Whether a graft's cells are a random walk, instead of a compact patch."`
	GraftPhase    bool    `toml:"graft-phase" minor:"true" needs:"inputs!=board, a game with features" comment:"Whether every graft also reads the feature that tells how far a game has come, if one does."`
	GraftSliding  float64 `toml:"graft-sliding" minor:"true" needs:"graft-cells>0, inputs!=features, encoding=sliding" range:"0 1" comment:"The share of the grafts on the board that slide: they read a window, and are applied at every cell."`
}

// Speciation says how genomes are divided into species, and how those breed.
type Speciation struct {
	Speciate          bool    `toml:"speciation" comment:"Whether genomes are divided into species, instead of all being one."`
	SpeciesMating     float64 `toml:"species-mating" minor:"true" needs:"speciation, crossover>0" range:"0 1" comment:"The chance that a parent mates with the best of another species."`
	SpeciesThreshold  float64 `toml:"species-threshold" minor:"true" needs:"speciation" range:"0 1e6" comment:"The compatibility distance within which genomes are one species."`
	SpeciesTarget     int     `toml:"species-target" minor:"true" needs:"speciation" range:"0 100000" comment:"The number of species that the threshold is steered towards; 0 keeps it fixed."`
	SpeciesExcess     float64 `toml:"species-excess" minor:"true" needs:"speciation" range:"0 1000" comment:"The distance for each excess gene."`
	SpeciesDisjoint   float64 `toml:"species-disjoint" minor:"true" needs:"speciation" range:"0 1000" comment:"The distance for each disjoint gene."`
	SpeciesWeight     float64 `toml:"species-weight" minor:"true" needs:"speciation" range:"0 1000" comment:"The distance for each unit of mean difference between matching weights."`
	SpeciesSurvival   float64 `toml:"species-survival" minor:"true" range:"0 1" comment:"The share of a species that may be parents."`
	SpeciesStagnation int     `toml:"species-stagnation" minor:"true" needs:"speciation" range:"1 10000000" comment:"The generations that a species may go without improving before it dies out."`
}

// TrialGames returns the games that a generation's candidates play.
func (s *Settings) TrialGames() int { return s.Islands * s.selection().candidates() * s.Trials }

// Plan returns the steps of a run, whose generations play some games beside their trials.
func (s *Settings) Plan(otherGames int) learn.Plan {
	return learn.Plan{Games: s.TrialGames() + otherGames, Steps: s.Generations, Unit: "generation", Incumbent: s.Incumbent}
}

// FitTrials lowers the population and the trials, as [learn.Settings.FitGeneration] does.
func (s *Settings) FitTrials(otherGames int, isGiven func(key string) bool) (note string) {
	const fewest = 2 // parents
	fewTrials := learn.FewTrials
	if s.PerOpponent { // which needs a pair of games against each
		fewTrials = max(fewTrials, 2*len(slices.Compact(slices.Sorted(slices.Values(s.Opponents)))))
	}
	return s.FitGeneration(&s.Population, &s.Trials, fewest, fewTrials, func() int { return s.TrialGames() + otherGames }, isGiven)
}
