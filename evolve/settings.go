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
	Trials      int `toml:"trials" flag:"play N games with each genome in each generation" range:"0 100000" comment:"The games that each genome plays in each generation, parents too. With 0, the leader is the best in the first objective."`

	Objectives  []string `toml:"objectives" comment:"What is selected for: differential, log-margin, score, win-rate, size, error."`
	PerOpponent bool     `toml:"per-opponent" needs:"trials>0, several opponents" comment:"Whether each objective counts apart for each opponent, instead of pooled. They then get equal shares."`
	Lifetime    bool     `toml:"lifetime" comment:"Whether fitness is the mean over a genome's life, instead of its latest games alone."`
	Selection   string   `toml:"selection" oneof:"nsga2 species" comment:"nsga2: Pareto fronts over parents and children. species: classic NEAT, on the mean of the objectives."`
	Favour      float64  `toml:"favour" needs:"selection=nsga2" range:"0 1" comment:"The chance that a child comes from the genome that is best in the first objective, instead of from tournaments."`
	Averaging   int      `toml:"averaging" range:"0 10000000" comment:"If not 0, the leader is the population's mean genome, averaged again over about this many generations."`
	Incumbent   bool     `toml:"incumbent" needs:"play-off>0, no init" comment:"Whether the leader is the champion unless a genome clearly beats it in the play-off."`

	Islands      int `toml:"islands" range:"1 1000" comment:"The populations that evolve apart, in a ring."`
	MigrateEvery int `toml:"migrate-every" needs:"islands>1, migrants>0" range:"1 10000000" comment:"The generations after which each island sends its best to the next."`
	Migrants     int `toml:"migrants" needs:"islands>1" range:"0 10000" comment:"How many it sends, up to half of its genomes."`

	GraftCells    int     `toml:"graft-cells" needs:"graft>0 or initial-grafts>0, inputs!=features, a game with a board" range:"0 100" comment:"The neighbouring cells that a graft on the board reads."`
	GraftFeatures int     `toml:"graft-features" needs:"graft>0 or initial-grafts>0, inputs!=board, a game with features" range:"0 100" comment:"The features that any other graft reads."`
	GraftWalk     bool    `toml:"graft-walk" needs:"graft>0 or initial-grafts>0, graft-cells>0, inputs!=features" comment:"Whether those cells are a random walk, instead of the nearest to one."`
	GraftPhase    bool    `toml:"graft-phase" needs:"graft>0 or initial-grafts>0, inputs!=board, a game with features" comment:"Whether every graft also reads the feature that tells how far a game has come, if one does."`
	GraftSliding  float64 `toml:"graft-sliding" needs:"graft>0 or initial-grafts>0, graft-cells>0, inputs!=features, encoding=sliding, no symmetric, add-link=0, add-node=0" range:"0 1" comment:"The share of the grafts on the board that slide: they read a window, and are applied at every cell."`

	neat.Variation

	FitSteps    int     `toml:"fit-steps" range:"0 100000" comment:"The steps of gradient descent that each genome takes in a generation, on 32 positions each. With 0 there are no gradients."`
	FitRate     float64 `toml:"fit-rate" needs:"fit-steps>0" range:"0 1e30" comment:"Adam's step."`
	FitAnneal   float64 `toml:"fit-anneal" needs:"fit-steps>0" range:"0 10" comment:"The steps that the survivors take in the end at a falling rate, as a share of all steps before."`
	FitGames    int     `toml:"fit-games" needs:"fit-steps>0" range:"0 100000" comment:"The games that the leader plays in a generation, whose positions all genomes learn from."`
	FitBuffer   int     `toml:"fit-buffer" needs:"fit-steps>0" range:"0 200000" comment:"The most of those games that are kept."`
	FitDepth    int     `toml:"fit-depth" needs:"fit-steps>0" range:"0 64" comment:"The plies that the leader searches in them."`
	FitExplore  float64 `toml:"fit-explore" needs:"fit-steps>0" range:"0 1" comment:"The chance that it plays a random move, if that is above epsilon."`
	FitLambda   float64 `toml:"fit-lambda" needs:"fit-steps>0" range:"0 1" comment:"λ: how much of a position's target comes from the next one's, instead of from its own search."`
	FitDiscount float64 `toml:"fit-discount" needs:"fit-steps>0" range:"0 1" comment:"γ: what a value keeps for each move that lies between."`
	FitMargin   float64 `toml:"fit-margin" needs:"fit-steps>0" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`

	SpeciesThreshold  float64 `toml:"species-threshold" needs:"selection=species" range:"0 1e6" comment:"The compatibility distance within which genomes are one species."`
	SpeciesTarget     int     `toml:"species-target" needs:"selection=species" range:"0 100000" comment:"The number of species that the threshold is steered towards; 0 keeps it fixed."`
	SpeciesExcess     float64 `toml:"species-excess" needs:"selection=species" range:"0 1000" comment:"The distance for each excess gene."`
	SpeciesDisjoint   float64 `toml:"species-disjoint" needs:"selection=species" range:"0 1000" comment:"The distance for each disjoint gene."`
	SpeciesWeight     float64 `toml:"species-weight" needs:"selection=species" range:"0 1000" comment:"The distance for each unit of mean difference between matching weights."`
	SpeciesSurvival   float64 `toml:"species-survival" needs:"selection=species" range:"0 1" comment:"The share of a species that may be parents."`
	SpeciesStagnation int     `toml:"species-stagnation" needs:"selection=species" range:"1 10000000" comment:"The generations that a species may go without improving before it dies out."`
}
