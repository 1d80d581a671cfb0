package papers

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/papers/tangent"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

// trainer fits M and V, the two networks of NeuroChess.
type trainer struct {
	game    *games.Game
	arena   *arena.Arena
	seed    uint64
	masters []games.Transcript
	model   tangent.Model
	usual   float64 // the model's mean squared error
}

// episode is a game as NeuroChess sees it.
type episode struct {
	features [][]float64 // at each ply, for its side to move
	quiet    []bool      // no capture led there, and none followed
	result   float64     // for the side to move at the first ply
}

// trainingGame is chess with a limit that keeps self-play short.
var trainingGame = chess.Game.WithMaxPlies(200)

func newTrainer(seed uint64, cores int) *trainer {
	return &trainer{game: trainingGame, arena: arena.New(trainingGame, cores), seed: seed}
}

// The least that M can be made from: one game in five is held out, and a game must reach past two plies.
const fewestMasters, shortestGame = 5, 5

// readMasters returns the games that the user has named.
func (t *trial) readMasters(ctx context.Context) (masters []games.Transcript, err error) {
	const most = 3000 // whose positions are about as many as M has steps
	for _, name := range t.Records {
		for record, err := range records.ReadFile(ctx, trainingGame, filepath.Join(t.Dir, name)) {
			if err == nil && len(record.Moves) >= shortestGame && len(masters) < most {
				masters = append(masters, record.Transcript)
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(t.Records) > 0 && len(masters) < fewestMasters {
		return nil, fmt.Errorf("the model needs at least %d games with moves", fewestMasters)
	}
	return masters, nil
}

// takeMasters takes the masters' games. If there are none, wpc plays some.
func (s *trainer) takeMasters(ctx context.Context, masters []games.Transcript, standIns int) error {
	if len(masters) > 0 {
		c := s.game.WithoutDraws().NewCursor()
		isUnsound := func(game games.Transcript) bool { return len(game.Moves) < shortestGame || c.Replay(game) != nil }
		if len(masters) < fewestMasters || slices.ContainsFunc(masters, isUnsound) {
			return errBadTask
		}
		s.masters = masters
		return nil
	}
	wpc := s.wpc(0.1)
	played, err := s.arena.Play(ctx, arena.Match{
		A: wpc, B: wpc, Openings: arena.RandomOpenings(4).ForTraining(),
		Seed: random.Derive(s.seed, random.Teaching), Games: standIns, Record: true,
	})
	if err != nil {
		return err
	}
	for _, outcome := range played[0] {
		s.masters = append(s.masters, *outcome.Transcript)
	}
	return nil
}

func (s *trainer) wpc(secondBest float64) *agents.Agent {
	return &agents.Agent{Name: "wpc", Evaluator: opponents.WPC(s.game), Options: search.Options{Depth: 2, SecondBest: secondBest}}
}

// episodeOf takes the game on a cursor back to its start.
func episodeOf(c games.Cursor) (l episode) {
	result, captured := c.Result(), false
	for plies := len(c.History()); ; plies-- {
		var x []float64
		view := c.Here().At(0)
		for f, feature := range c.Game().Features() {
			x = append(x, float64(view.Feature(f)/feature.Scale))
		}
		l.features, l.quiet = append(l.features, x), append(l.quiet, !captured)
		if plies == 0 {
			break
		}
		m := c.History()[plies-1]
		c.Pop()
		captured = c.Captures(m)
		l.quiet[len(l.quiet)-1] = l.quiet[len(l.quiet)-1] && !captured
	}
	slices.Reverse(l.features)
	slices.Reverse(l.quiet)
	outcome, _ := result.For(c.Turn())
	l.result = float64(outcome)
	return l
}

// fitModel trains M on four fifths of the masters' games. It returns its error on the rest, over that of
// predicting no change.
func (s *trainer) fitModel() float64 {
	var pairs [2][][2][]float64
	c, rng := s.game.WithoutDraws().NewCursor(), random.New(s.seed, random.Sampling)
	for n, master := range s.masters {
		_ = c.Replay(master) // it was read under these rules
		x, part := episodeOf(c).features, n%5/4
		for ply := range len(x) - 2 {
			pairs[part] = append(pairs[part], [2][]float64{x[ply], x[ply+2]})
		}
	}
	s.model = tangent.NewModel(len(s.game.Features()), 24, rng)
	for range min(4*len(pairs[0]), 400_000) {
		pair := pairs[0][rng.IntN(len(pairs[0]))]
		s.model.Fit(pair[0], pair[1], 0.002)
	}
	var squaredError, change float64
	for _, pair := range pairs[1] {
		squaredError += s.model.SquaredError(pair[0], pair[1])
		for k, x := range pair[0] {
			change += float64((x - pair[1][k]) * (x - pair[1][k]))
		}
	}
	s.usual = squaredError / float64(len(pairs[1]))
	return squaredError / max(change, 1e-9)
}

func (s *trainer) agent(v *models.Graph) (*agents.Agent, error) {
	inputs := models.NewInputs(s.game, models.NoBoard, s.game.Features())
	return agents.FromModel(s.game, "NeuroChess", &models.Model{Game: s.game.Name(), Depth: 2, Inputs: inputs, Graph: v})
}

func (s *trainer) examine(ctx context.Context, v *models.Graph, opponent *agents.Agent, games int) (arena.Tally, error) {
	agent, err := s.agent(v)
	if err != nil {
		return arena.Tally{}, err
	}
	played, err := s.arena.Play(ctx, arena.Match{A: agent, B: opponent, Openings: arena.RandomOpenings(4).HeldOut(), Seed: random.Derive(s.seed, random.Measuring), Games: games})
	return slices.Concat(played...).Tally(), err
}

// selfPlay plays some games, each from a random number of a master's moves, and learns from them.
func (s *trainer) selfPlay(ctx context.Context, v tangent.Value, first, count int, slopes bool) error {
	agent, err := s.agent(v.Graph())
	if err != nil {
		return err
	}
	agent.Epsilon = 0.02
	episodes := make([]episode, count)
	err = s.arena.Each(ctx, count, func(ctx context.Context, c games.Cursor, i int) error {
		rng := random.New(s.seed, random.Training, uint64(first+i))
		master := s.masters[rng.IntN(len(s.masters))]
		master.Moves = master.Moves[:rng.IntN(min(len(master.Moves), 80))]
		_ = c.Replay(master)                    // as far as the draw rules let it go
		player := agent.NewPlayer(rng.Uint64()) // of both sides
		if err := arena.PlayOut(ctx, c, [2]search.Player{player, player}, nil); err != nil {
			return err
		}
		episodes[i] = episodeOf(c)
		return nil
	})
	for i := 0; err == nil && i < count; i++ {
		s.fitValue(v, episodes[i], slopes)
	}
	return err
}

// fitValue fits each quiet position to the discounted value of its side's next one, from the end of the game back.
func (s *trainer) fitValue(v tangent.Value, l episode, withSlopes bool) {
	const discount, rate, finalRate, slopeWeight = 0.98, 0.002, 20 * 0.002, 0.5
	for last := len(l.features) - 1; last >= max(len(l.features)-2, 0); last-- {
		v.Fit(l.features[last], l.result*float64(1-last%2*2), nil, 0, finalRate)
		for ply, later, factor := last-2, last, discount; ply >= 0; ply, factor = ply-2, factor*discount {
			if !l.quiet[ply] {
				continue
			}
			x, weight := l.features[ply], 0.0
			value, slopes := v.At(l.features[later])
			if withSlopes && later == ply+2 { // trust the slopes as far as the model was right
				slopes, weight = s.model.Explain(x, slopes), slopeWeight*max(0, 1-s.model.SquaredError(x, l.features[later])/(2*s.usual))
			}
			for k := range slopes {
				slopes[k] *= discount
			}
			v.Fit(x, float64(factor*value), slopes, weight, rate)
			later, factor = ply, 1
		}
	}
}
