package evolve

import (
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/learn"
)

// Settings say how to evolve. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	learn.Settings

	Generations int `toml:"generations" flag:"evolve for N generations" length:"true" range:"0 10000000" comment:"The generations to evolve; 0 goes on until the budget is spent."`
	Population  int `toml:"population" flag:"keep N genomes" range:"2 10000" comment:"The genomes that a generation keeps, on each island."`
	Trials      int `toml:"trials" flag:"play N games with each genome in each generation" range:"1 100000" comment:"The games that each genome plays in each generation, parents too."`

	Objectives  []string `toml:"objectives" comment:"What is selected for: differential, log-margin, score, win-rate, size."`
	PerOpponent bool     `toml:"per-opponent" needs:"several opponents" comment:"Whether each objective counts apart for each opponent, instead of pooled. They then get equal shares."`
	Lifetime    bool     `toml:"lifetime" comment:"Whether fitness is the mean over a genome's life, instead of its latest games alone."`
	Selection   string   `toml:"selection" oneof:"nsga2 species" comment:"nsga2: Pareto fronts over parents and children. species: classic NEAT, on the mean of the objectives."`
	Averaging   int      `toml:"averaging" range:"0 10000000" comment:"If not 0, the leader is the population's mean genome, averaged again over about this many generations."`

	Islands      int `toml:"islands" range:"1 1000" comment:"The populations that evolve apart, in a ring."`
	MigrateEvery int `toml:"migrate-every" needs:"islands>1, migrants>0" range:"1 10000000" comment:"The generations after which each island sends its best to the next."`
	Migrants     int `toml:"migrants" needs:"islands>1" range:"0 10000" comment:"How many it sends, up to half of its genomes."`

	GraftCells    int `toml:"graft-cells" needs:"graft>0, inputs!=features, a game with a board" range:"0 100" comment:"The neighbouring cells that a graft on the board reads."`
	GraftFeatures int `toml:"graft-features" needs:"graft>0, inputs!=board, a game with features" range:"0 100" comment:"The features that any other graft reads."`

	neat.Variation

	SpeciesThreshold  float64 `toml:"species-threshold" needs:"selection=species" range:"0 1e6" comment:"The compatibility distance within which genomes are one species."`
	SpeciesTarget     int     `toml:"species-target" needs:"selection=species" range:"0 100000" comment:"The number of species that the threshold is steered towards; 0 keeps it fixed."`
	SpeciesExcess     float64 `toml:"species-excess" needs:"selection=species" range:"0 1000" comment:"The distance for each excess gene."`
	SpeciesDisjoint   float64 `toml:"species-disjoint" needs:"selection=species" range:"0 1000" comment:"The distance for each disjoint gene."`
	SpeciesWeight     float64 `toml:"species-weight" needs:"selection=species" range:"0 1000" comment:"The distance for each unit of mean difference between matching weights."`
	SpeciesSurvival   float64 `toml:"species-survival" needs:"selection=species" range:"0 1" comment:"The share of a species that may be parents."`
	SpeciesStagnation int     `toml:"species-stagnation" needs:"selection=species" range:"1 10000000" comment:"The generations that a species may go without improving before it dies out."`
}
