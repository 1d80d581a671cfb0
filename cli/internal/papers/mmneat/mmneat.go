// Package mmneat repeats Johnson's experiment with the details of MM-NEAT, the program that ran it. Each detail
// can be switched on by itself, so that its effect can be measured. With none, this is the recipe johnson.
package mmneat

import (
	"context"
	"math"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/genome"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/evolve/nsga2"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// Details are the ways in which MM-NEAT differs from Spar.
type Details struct {
	Breeding bool // no biases, random weights around a new node, and the structure of either parent
	OwnLuck  bool // each genome has games of its own, where Spar gives all the same seeds
	Search   bool // both sides choose among pruning bounds, and see no finished game as such
	Tanh     bool // in that search, a network's large sums are all worth 1
	Depth    int  // at least 2
}

// Run is one run of the experiment.
type Run struct {
	Details
	Seed  uint64
	Arena *arena.Arena
}

// Champions are the two ways to pick one from the last generation.
type Champions struct {
	PlayOff  *genome.Genome // Spar's: the survivor that scores best in fresh games
	LastBest *genome.Genome // MM-NEAT's: the genome that has just won most of its 20 games
}

// Evolve is (50+50) NSGA-II with the settings of the recipe.
func (r Run) Evolve(ctx context.Context, generations int) (champions Champions, err error) {
	s, err := recipes.For[*neat.Settings](othello.Game, "johnson")
	if err != nil {
		return champions, err
	}
	rng := random.New(r.Seed, random.Breeding)
	var parents []*genome.Genome
	for generation := range generations {
		breeder := genome.NewBreeder(s.Variation, parents, rng.Uint64())
		var candidates []*genome.Genome // the children first, so that they win ties
		for len(candidates)+len(parents) < 2*s.Population {
			candidates = append(candidates, r.child(breeder, parents, rng))
		}
		candidates = append(candidates, parents...)

		played, err := r.play(ctx, candidates, s.SecondBest, s.Trials, random.Derive(r.Seed, random.Training, uint64(generation)))
		if err != nil {
			return champions, err
		}
		var points [][]float64
		for _, games := range played {
			points = append(points, objectives(games))
		}
		parents = nil
		for _, i := range nsga2.Order(points)[:s.Population] {
			parents = append(parents, candidates[i])
		}
		champions.LastBest = candidates[best(played, func(t arena.Tally) float64 { return float64(t.Wins) })]
	}
	games := min(s.PlayOff/s.Population, generations*s.Trials)
	played, err := r.play(ctx, parents, s.SecondBest, games, random.Derive(r.Seed, random.PlayOff))
	if err != nil {
		return champions, err
	}
	champions.PlayOff = parents[best(played, arena.Tally.Score)]
	return champions, nil
}

// objectives are the piece differential, the win-lose-draw score and the wins.
func objectives(games arena.Outcomes) []float64 {
	differential, tally := 0, games.Tally()
	for _, game := range games {
		differential += int(game.Margin)
	}
	return []float64{float64(differential), float64(2*tally.Wins - tally.Losses), float64(tally.Wins)}
}

// best returns the place of the games that are highest in some measure.
func best(played []arena.Outcomes, measure func(arena.Tally) float64) (best int) {
	for i, games := range played {
		if measure(games.Tally()) >= measure(played[best].Tally()) {
			best = i
		}
	}
	return best
}

var inputs = models.NewInputs(othello.Game, models.Signed, nil)

// child returns a child of the winners of two tournaments, or with no parents a founder.
func (r Run) child(b *genome.Breeder, ranked []*genome.Genome, rng *random.Stream) *genome.Genome {
	if len(ranked) == 0 {
		squares := make([]int, inputs.BoardInputs(othello.Game))
		for i := range squares {
			squares[i] = i
		}
		return r.withoutBiases(b.Founder(len(squares), squares))
	}
	tournament := func() int { return min(rng.IntN(len(ranked)), rng.IntN(len(ranked))) }
	i, j := tournament(), tournament()
	if !r.Breeding {
		return b.Child(ranked[min(i, j)], ranked[max(i, j)])
	}
	child := b.Child(ranked[i], ranked[j])
	for _, node := range child.Nodes {
		if slices.Contains(ranked[i].Nodes, node) {
			continue
		}
		for g, gene := range child.Genes {
			if gene.From == node.ID || gene.To == node.ID {
				child.Genes[g].Weight = float32(rng.Uniform(b.InitialWeight))
			}
		}
	}
	return r.withoutBiases(child)
}

func (r Run) withoutBiases(g *genome.Genome) *genome.Genome {
	if r.Breeding {
		g.Genes = slices.DeleteFunc(g.Genes, func(gene genome.Gene) bool { return gene.From == g.Inputs })
	}
	return g
}

// Test has a champion play wpc from the start position, in games that had no part in choosing it.
func (r Run) Test(ctx context.Context, champion *genome.Genome, secondBest float64, games int) (arena.Outcomes, error) {
	played, err := r.play(ctx, []*genome.Genome{champion}, secondBest, games, random.Derive(r.Seed, random.Comparing))
	return slices.Concat(played...), err
}

// play has each genome play wpc.
func (r Run) play(ctx context.Context, genomes []*genome.Genome, secondBest float64, games int, seed uint64) ([]arena.Outcomes, error) {
	unbounded := float32(math.Inf(1))
	wpc := r.agent(player{evaluator: opponents.WPC(othello.Game), secondBest: secondBest, ceiling: unbounded, isCounter: true})
	network := player{secondBest: secondBest, ceiling: unbounded}
	if r.Tanh {
		network.ceiling = saturation
	}
	matches := make([]arena.Match, len(genomes))
	for i, genome := range genomes {
		model := models.Model{Game: othello.Game.Name(), Depth: r.Depth, Inputs: inputs, Graph: genome.Graph()}
		var err error
		if network.evaluator, err = model.Compile(othello.Game); err != nil {
			return nil, err
		}
		matches[i] = arena.Match{A: r.agent(network), B: wpc, Games: games, Seed: seed}
		if r.OwnLuck {
			matches[i].Seed = random.Derive(seed, uint64(i))
		}
	}
	return r.Arena.Play(ctx, matches...)
}

// agent plays like p, or with Spar's search in its place.
func (r Run) agent(p player) *agents.Agent {
	if !r.Search {
		return &agents.Agent{Evaluator: p.evaluator, Options: search.Options{Depth: r.Depth, SecondBest: p.secondBest}}
	}
	return &agents.Agent{Player: func(seed uint64) search.Player {
		own := p
		own.depth, own.rng = r.Depth, random.New(seed)
		return &own
	}}
}
