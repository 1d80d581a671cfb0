// Package dataset gathers positions for other tools, and writes them as NumPy arrays.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/search"
)

// MaxGigabytes is the largest data set: some 40 million positions of Othello.
const MaxGigabytes = 8

// batch is the games that are worked on at once: enough to keep every core busy.
const batch = 2048

// Set is a data set as it grows.
type Set struct {
	Game     *games.Game
	Agent    *agents.Agent // whose search gives the values; it may be nil for records
	Workers  int
	Distinct bool // keep only the first row of each position
	Unseen   bool // keep the games that pass through an unseen opening

	Positions, Games int
	LeftOut          int // for their openings

	parts []part
	seen  map[uint64]bool
}

// part is the rows of one game. Its planes stay packed until they are written.
type part struct {
	planes   []uint64
	features []float32
	rows     []row
}

type row struct {
	digest      uint64
	ply, margin int32
	value       float32
	outcome     int8
}

func (s *Set) bytesPerRow() int {
	const others = 17 // game, ply, outcome, margin and value
	return s.Game.Planes()*len(s.Game.Board().Cells) + 4*len(s.Game.Features()) + others
}

// CheckSize refuses a number of games that would pass the limit, if they are as long as random ones.
func (s *Set) CheckSize(count int) error {
	const samples = 16
	c, rng, plies := s.Game.NewCursor(), random.New(0), 0
	for range samples {
		for c.Reset(); len(c.Moves()) > 0; plies++ {
			c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
		}
	}
	if most := MaxGigabytes * 1e9 * samples / float64(plies*s.bytesPerRow()); float64(count) > most {
		return fmt.Errorf("%d games are past the limit of %d GB, which holds about %.0f: make several files, with other seeds", count, MaxGigabytes, most)
	}
	return nil
}

// Play adds games of the agent against itself, each from another opening, until there are count.
func (s *Set) Play(ctx context.Context, openings arena.Openings, seed uint64, count int, watch func()) error {
	match := arena.Match{A: s.Agent, B: s.Agent, Openings: openings, Seed: seed}
	for s.Games < count {
		first := s.Games + s.LeftOut
		err := s.add(ctx, s.Game, min(count-s.Games, batch), func(ctx context.Context, c games.Cursor, i int) (int, games.Result, error) {
			n := 2 * (first + i) // the odd ones would be the same games
			if err := match.SetUp(c, n); err != nil {
				return 0, games.Result{}, err
			}
			opening := len(c.History())
			outcome, err := match.Play(ctx, c, n)
			return opening, outcome.Result(), err
		})
		if err != nil {
			return err
		}
		const hopeless = 50 // games in a row, of which chance would keep three in four
		if s.Games == 0 && s.LeftOut >= hopeless {
			return errors.New("every game passes through an unseen opening: use other openings, or give --unseen")
		}
		watch()
	}
	return nil
}

// Read adds recorded games, each of which must have a result.
func (s *Set) Read(ctx context.Context, all iter.Seq[records.Record], watch func()) error {
	var waiting []records.Record
	flush := func() error {
		defer watch()
		return s.add(ctx, s.Game.WithoutDraws(), len(waiting), func(_ context.Context, c games.Cursor, i int) (int, games.Result, error) {
			return 0, *waiting[i].Result, c.Replay(waiting[i].Transcript)
		})
	}
	for record := range all {
		if waiting = append(waiting, record); len(waiting) == batch {
			if err := flush(); err != nil {
				return err
			}
			waiting = waiting[:0]
		}
	}
	return flush()
}

// source puts game i on a cursor, and returns the plies of its opening, which get no rows.
type source func(ctx context.Context, c games.Cursor, i int) (opening int, result games.Result, err error)

func (s *Set) add(ctx context.Context, rules *games.Game, count int, next source) error {
	parts := make([]*part, count)
	err := arena.New(rules, s.Workers).Each(ctx, count, func(ctx context.Context, c games.Cursor, i int) error {
		opening, result, err := next(ctx, c, i)
		if err == nil {
			parts[i], err = s.partOf(ctx, c, opening, result)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, p := range parts {
		if p == nil {
			s.LeftOut++
			continue
		}
		if s.Distinct {
			p = s.withoutRepeats(p)
		}
		s.parts = append(s.parts, *p)
		s.Games++
		s.Positions += len(p.rows)
	}
	if s.Positions*s.bytesPerRow() > 2*MaxGigabytes*1e9 { // games may be longer than they were thought to be
		return fmt.Errorf("its first %d games are far past the limit of %d GB", s.Games, MaxGigabytes)
	}
	return nil
}

// partOf has a row for the position before each move, or for a position with no moves after it. It is nil for a game that is left out.
func (s *Set) partOf(ctx context.Context, c games.Cursor, opening int, result games.Result) (*part, error) {
	var analyzer search.Analyzer
	if s.Agent != nil && s.Agent.Analyzes() {
		analyzer, _ = s.Agent.NewAnalyzer() // which it has
	}
	moves := slices.Clone(c.History())
	for range moves {
		c.Pop()
	}
	count := max(len(moves)-opening, 1)
	p := &part{planes: make([]uint64, 0, count*s.Game.Words()), features: make([]float32, 0, count*len(s.Game.Features())), rows: make([]row, 0, count)}
	for ply := range opening + count {
		if ply > 0 {
			c.Push(moves[ply-1])
		}
		if !s.Unseen && arena.PassesUnseen(c) {
			return nil, nil
		}
		if ply < opening {
			continue
		}
		r := row{digest: games.Digest(c), ply: int32(ply), value: float32(math.NaN())}
		outcome, margin := result.For(c.Turn())
		r.outcome, r.margin = int8(outcome), int32(margin)
		if analyzer != nil {
			score, err := analyzer.Score(ctx, c)
			if err != nil {
				return nil, err
			}
			r.value = float32(s.Agent.Value(score))
		}
		p.add(s.Game, c.Here().At(0), r)
	}
	return p, nil
}

func (p *part) add(game *games.Game, view games.View, r row) {
	for w := range game.Words() {
		p.planes = append(p.planes, view.Word(w))
	}
	for f := range game.Features() {
		p.features = append(p.features, view.Feature(f))
	}
	p.rows = append(p.rows, r)
}

func (s *Set) withoutRepeats(p *part) *part {
	if s.seen == nil {
		s.seen = map[uint64]bool{}
	}
	fresh, words, features := new(part), s.Game.Words(), len(s.Game.Features())
	for i, r := range p.rows {
		if !s.seen[r.digest] {
			s.seen[r.digest] = true
			fresh.planes = append(fresh.planes, p.planes[i*words:][:words]...)
			fresh.features = append(fresh.features, p.features[i*features:][:features]...)
			fresh.rows = append(fresh.rows, r)
		}
	}
	return fresh
}
