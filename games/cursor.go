package games

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"time"
)

// Cursor is a game in progress: a stack of positions from its first to the current one. It applies
// the game's draw rules. It belongs to one goroutine, and stops allocating once its buffers have
// grown. Only this package implements it, and it must not be wrapped.
type Cursor interface {
	Game() *Game

	// Reset goes back to the start position, and forgets the history.
	Reset()
	// Load begins a game at a position that is written in the game's own way.
	Load(text string) error
	// Text writes the current position, or returns "" if the game has no way to.
	Text() string
	// Counts returns the number on each cell of the game's Layout, or nil unless it is a game of counts.
	Counts() []int

	Turn() Side
	// Moves returns the legal moves, or none if the game is over. The slice stays valid for as
	// long as the current position stays on the stack.
	Moves() []Move
	// Result returns how a finished game ended; of an unfinished one, the lead so far.
	Result() Result
	// Push plays one of the legal Moves.
	Push(Move)
	// Pop takes back the last move of the History.
	Pop()
	// History returns the moves since the first position, until the next Push.
	History() []Move
	// Transcript returns a copy of the game so far.
	Transcript() Transcript
	// Replay begins a game again, and plays as many of its moves as are legal.
	Replay(Transcript) error

	// MoveText writes one of the legal Moves.
	MoveText(Move) string
	// MoveCells returns the cells that a legal move touches, or nil if the game does not say.
	MoveCells(Move) []int
	// Prompt tells a person what to choose as one of a move's cells, in an unfinished game.
	Prompt(part int) string
	// Refusal says why no legal move of an unfinished game begins with some cells of the Layout.
	Refusal(cells []int) string
	// ParseMove reads a legal move, in either letter case.
	ParseMove(text string) (Move, error)
	// PushLine plays a written list of moves. At an error, the moves before it stay played.
	PushLine(line string) error

	// PlayOut returns the result of playing random moves until the game is over. It leaves the cursor where it was.
	PlayOut(seed uint64) Result

	// Perft counts the positions that lie depth plies ahead, ignoring the draw rules.
	Perft(ctx context.Context, depth int) (uint64, error)

	// Captures reports whether a legal move is a capture, in a game that says.
	Captures(Move) bool
	// Left returns the most moves that the game can go on for.
	Left() int

	// Here returns the current position alone. Like all batches, it belongs to the cursor, and is
	// valid until the cursor moves or returns the same kind of batch again.
	Here() *Batch
	// Changed is Here with one cell of the board changed, or nil if there is no such unfinished position. In a
	// game with no Place, only the planes change. It shares its batch with Here.
	Changed(cell int, at Occupant) *Batch
	// Children returns the positions after each legal move of an unfinished game, in move order.
	Children() *Batch
	// Grandchildren returns the positions after each legal move from an unfinished one of the
	// latest Children. It shares its batch with Replies.
	Grandchildren(child int) *Batch
	// Replies returns the positions after some of the opponent's replies to the latest Children: in each,
	// the first of the hints that is legal, unless the game knows better ones.
	Replies(hints []Move) *Batch

	// Hash returns two hashes of the current position. Place is the same in every process. Lock is
	// not, but it differs for any two positions that the Draws' Key tells apart.
	Hash() (place, lock uint64)
	// PathIndependent reports that within some plies no draw can depend on how the position was reached.
	PathIndependent(plies int) bool
	// ClockLimit returns the limit that the game's rules set on its clock, even [Game.WithoutDraws], or 0.
	ClockLimit() int
	// FreezeRepetitions counts only the positions so far towards a repetition, until thaw is called.
	FreezeRepetitions() (thaw func())
	// Solve calls the game's [Solver] on an unfinished position, or returns [errors.ErrUnsupported].
	Solve(ctx context.Context, progress func(nodes int)) (Solution, error)
	// SolveWinner likewise calls its Winner.
	SolveWinner(ctx context.Context, progress func(nodes int)) (Solution, error)
	// WithinReach reports whether that usually ends within some time, from here.
	WithinReach(time.Duration) bool
	// Endings begins a game at each position of the game's [Ending], until visit returns false.
	Endings(visit func() bool)

	// key returns the current position, as its Draws' Key leaves it. It also keeps other packages from implementing a Cursor.
	key() reflect.Value
}

// MustPass reports whether a pass is the only legal move.
func MustPass(c Cursor) bool { return len(c.Moves()) == 1 && c.Moves()[0] == Pass }

// cursor is the Cursor of one position type.
type cursor[P Position[P]] struct {
	game    *Game
	spec    *Spec[P]
	stack   []frame[P] // beyond its length lie frames whose buffers wait to be used again
	history []Move
	spare   []Move // for moves that are only counted
	frozen  int    // unless 0, how many positions of the stack a later one can be a repetition of

	hasDrawRules bool // beside the limit on a game's length

	here, children, leaves *positions[P]
	ahead                  sight    // what those batches hold for the current position
	planes                 []uint64 // of one position
	blank                  []uint64 // likewise, and all zero between uses
	root                   Lanes    // the same words, as a source for vector code
	features               []float32
	scratch                []float32

	shown   P        // the position whose planes were last asked for
	picture Pictured // points to that, in a game with planes
}

// frame is a position on the stack, with its moves once somebody has asked for them.
type frame[P any] struct {
	position P
	moves    []Move
	known    bool
	drawn    bool // by one of the Draws
}

// noClockLimit is beyond the reach of any clock.
const noClockLimit = math.MaxInt32

func newCursor[P Position[P]](game *Game, spec Spec[P]) *cursor[P] {
	if game.drawless {
		spec.Draws = Draws[P]{Key: spec.Draws.Key, Clock: spec.Draws.Clock, ClockLimit: noClockLimit}
	}
	c := &cursor[P]{
		game:     game,
		spec:     &spec,
		planes:   make([]uint64, game.Words()),
		blank:    make([]uint64, game.Words()),
		features: make([]float32, len(game.features)),
	}
	for _, b := range []**positions[P]{&c.here, &c.children, &c.leaves} {
		*b = &positions[P]{cursor: c}
		(*b).Batch = Batch{game: game, source: *b, scratch: &c.scratch, lanes: Lanes{words: game.Words()}}
	}
	c.hasDrawRules = spec.Draws.Dead != nil || spec.Draws.Clock != nil || spec.Draws.Repetitions > 0
	c.root = Lanes{Len: 1, Stride: 1}
	if len(c.planes) > 0 {
		c.picture, _ = any(&c.shown).(Pictured)
	}
	c.Reset()
	return c
}

// planesOf returns a position's planes, which last until the next call.
func (c *cursor[P]) planesOf(p P) []uint64 {
	clear(c.planes)
	if c.picture != nil {
		c.shown = p
		c.picture.Planes(c.planes)
	}
	return c.planes
}

func (c *cursor[P]) Game() *Game     { return c.game }
func (c *cursor[P]) Reset()          { c.begin(c.spec.Start) }
func (c *cursor[P]) Turn() Side      { return c.top().position.Turn() }
func (c *cursor[P]) History() []Move { return c.history }
func (c *cursor[P]) top() *frame[P]  { return &c.stack[len(c.stack)-1] }

func (c *cursor[P]) begin(p P) {
	c.stack, c.history = c.stack[:0], c.history[:0]
	c.place(p)
}

func (c *cursor[P]) place(p P) {
	c.stack, c.ahead = slices.Grow(c.stack, 1)[:len(c.stack)+1], unseen
	top := c.top()
	top.position, top.known = p, false
}

func (c *cursor[P]) Push(m Move) {
	foreseen := c.ahead == seenGrandchildren && c.children.lanes.Moves[c.leaves.child] == m
	c.place(c.top().position.Play(m))
	c.history = append(c.history, m)
	if foreseen {
		c.inherit()
	}
}

func (c *cursor[P]) Pop() {
	c.stack, c.history, c.ahead = c.stack[:len(c.stack)-1], c.history[:len(c.history)-1], unseen
}

func (c *cursor[P]) Moves() []Move {
	top := c.top()
	if !top.known {
		top.moves, top.known = top.position.Moves(top.moves[:0]), true
		top.drawn = len(top.moves) > 0 && c.drawn(top.position, len(c.history))
	}
	if top.drawn {
		return nil
	}
	return top.moves
}

func (c *cursor[P]) Result() Result {
	result := c.top().position.Result()
	if len(c.Moves()) > 0 || c.top().drawn {
		result.Winner = Nobody
	}
	return result
}

func (c *cursor[P]) Captures(m Move) bool {
	return c.spec.Captures != nil && m != Pass && c.spec.Captures(c.top().position, m)
}

// drawn reports whether a rule draws the game at p, which comes after the first ply positions of
// the stack.
func (c *cursor[P]) drawn(p P, ply int) bool {
	return ply >= c.game.maxPlies || c.hasDrawRules && c.drawnByRule(p, ply)
}

func (c *cursor[P]) drawnByRule(p P, ply int) bool {
	rules := &c.spec.Draws
	if rules.Dead != nil && rules.Dead(p) {
		return true
	}
	reversible := ply
	if rules.Clock != nil {
		clock := rules.Clock(p)
		if clock >= rules.ClockLimit {
			return true
		}
		reversible = min(ply, clock)
	}
	if rules.Repetitions == 0 || reversible == 0 {
		return false
	}
	key, times := rules.Key(p), 1
	for i := ply - reversible; i < cmp.Or(c.frozen, ply); i++ {
		if rules.Key(c.stack[i].position) == key {
			times++
		}
	}
	return times >= rules.Repetitions
}

func (c *cursor[P]) FreezeRepetitions() (thaw func()) {
	c.Moves() // the current position is no repetition of itself
	c.frozen, c.ahead = len(c.stack), unseen
	return func() { c.frozen, c.ahead = 0, unseen }
}

func (c *cursor[P]) ClockLimit() int { return c.game.clockLimit }

func (c *cursor[P]) PathIndependent(plies int) bool {
	rules, clock := &c.spec.Draws, len(c.history)
	if rules.Clock != nil {
		if clock = rules.Clock(c.top().position); clock+plies >= rules.ClockLimit {
			return false
		}
	}
	return len(c.history)+plies < c.game.maxPlies && (rules.Repetitions == 0 || clock == 0)
}

func (c *cursor[P]) Perft(ctx context.Context, depth int) (uint64, error) {
	if depth <= 0 {
		return 1, nil
	}
	return c.perft(ctx, c.top().position, make([][]Move, depth)), ctx.Err()
}

// perft has one buffer for each ply that is left.
func (c *cursor[P]) perft(ctx context.Context, p P, buffers [][]Move) (leaves uint64) {
	buffers[0] = p.Moves(buffers[0][:0])
	switch {
	case len(buffers[0]) == 0 && c.spec.PerftCountsEnds:
		return 1
	case len(buffers) == 1:
		return uint64(len(buffers[0]))
	case len(buffers) > 3 && ctx.Err() != nil:
		return 0
	}
	for _, m := range buffers[0] {
		leaves += c.perft(ctx, p.Play(m), buffers[1:])
	}
	return leaves
}
