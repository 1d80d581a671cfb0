// Package bench measures how fast a game is played, and fingerprints how it is played.
package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// Rate is a measured speed.
type Rate struct {
	Game      string  `json:"game"`
	Name      string  `json:"name"`
	PerSecond float64 `json:"per_second"`
	Unit      string  `json:"unit"`
}

// patience is how long each rate is measured for. The fingerprint does not depend on it.
const patience = 400 * time.Millisecond

// Past these numbers of moves, a search of the usual depth would take minutes.
const (
	mostForGames    = 200 // at the start, for whole games at depth 2
	mostForAnalyses = 64  // in a position, for depths 3 and 4
)

// Run returns a game's rates and its fingerprint.
func Run(ctx context.Context, game *games.Game, workers int) (rates []Rate, fingerprint uint64, err error) {
	depth := 2
	if len(game.NewCursor().Moves()) > mostForGames {
		depth = 1
	}
	wpc := &agents.Agent{Name: "wpc", Evaluator: opponents.WPC(game), Options: search.Options{Depth: depth, SecondBest: 0.05}}
	network, err := agents.FromModel(game, "network", Network(game))
	if err != nil {
		return nil, 0, err
	}
	network.Depth, network.SecondBest = depth, wpc.SecondBest
	venue := arena.New(game, workers)
	for _, agent := range []*agents.Agent{wpc, network} {
		match := arena.Match{A: agent, B: wpc}
		hash, err := Fingerprint(ctx, game, match)
		if err != nil {
			return nil, 0, err
		}
		perSecond, err := measure(func(step int) (uint64, error) {
			match.Games = 16 << step
			_, err := venue.Play(ctx, match)
			return uint64(match.Games), err
		})
		if err != nil {
			return nil, 0, err
		}
		rates = append(rates, Rate{game.Name(), fmt.Sprint(agent.Name, " against wpc, depth ", depth), perSecond, "games"})
		fingerprint = random.Derive(fingerprint, hash)
	}
	perSecond, err := measure(func(step int) (uint64, error) { return game.NewCursor().Perft(ctx, step+1) })
	return append(rates, Rate{game.Name(), "perft, one core", perSecond, "leaves"}), fingerprint, err
}

// measure does ever larger steps of work until one takes long enough to time.
func measure(work func(step int) (uint64, error)) (perSecond float64, err error) {
	for step := range 19 {
		began := time.Now()
		count, err := work(step)
		took := time.Since(began)
		if count == 0 { // perft has passed the end of a small game
			return perSecond, err
		}
		perSecond = float64(count) / max(took.Seconds(), 1e-9)
		if err != nil || took > patience {
			return perSecond, err
		}
	}
	return perSecond, nil
}

// Fingerprint hashes the moves of some games of a match, and A's value of each move at several
// depths in some of their positions.
func Fingerprint(ctx context.Context, game *games.Game, match arena.Match) (hash uint64, err error) {
	c := game.NewCursor()
	for n := range 20 {
		outcome, err := match.Play(ctx, c, n)
		if err != nil {
			return 0, err
		}
		for range (n + 1) * len(c.History()) / 20 {
			c.Pop()
		}
		agent := *match.A
		agent.Options = search.Options{Depth: 1 + n%4}
		if len(c.Moves()) > mostForAnalyses {
			agent.Depth = min(agent.Depth, 2)
		}
		analyzer, err := agent.NewAnalyzer()
		if err != nil {
			return 0, err
		}
		analysis, err := analyzer.Analyze(ctx, c)
		if err != nil {
			return 0, err
		}
		hash = random.Derive(hash, outcome.Digest)
		for _, line := range analysis.Lines {
			hash = random.Derive(hash, uint64(line.Move), uint64(line.Score))
		}
	}
	return hash, nil
}

// Network returns a fixed network of the size that evolution makes: 10 hidden nodes and 125 links.
// It sees the board, or the features of a game that has none.
func Network(game *games.Game) *models.Model {
	const hidden, links = 10, 125
	in := models.Inputs{Board: models.Signed}
	for kind := range game.Pieces() {
		in.PieceValues = append(in.PieceValues, float32(1+kind))
	}
	if len(game.Neutral()) > 0 {
		in = models.Inputs{Board: models.Planes}
	}
	if len(game.Pieces()) == 0 {
		in = models.Inputs{Board: models.NoBoard, Features: game.Features()}
	}
	inputs, rng, graph := len(in.Names(game)), random.New(0), new(models.Graph)
	link := func(from, to int) {
		graph.Links = append(graph.Links, models.Link{From: from, To: to, Weight: float32(rng.Uniform(1))})
	}
	for node := range hidden + 1 {
		graph.Nodes = append(graph.Nodes, models.Node{Bias: float32(rng.Uniform(1)), Activation: models.Tanh})
		if node < hidden {
			link(inputs+node, inputs+hidden)
		}
	}
	for from := range min(inputs, 64) {
		link(from, inputs+hidden)
	}
	for len(graph.Links) < links {
		to := inputs + len(graph.Links)%hidden
		link(rng.IntN(to), to)
	}
	return &models.Model{Game: game.Name(), Depth: 2, Inputs: in, Graph: graph}
}
