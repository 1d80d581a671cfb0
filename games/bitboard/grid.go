package bitboard

import "github.com/spar/spar/games"

// Direction is a step to a neighbouring cell. North is towards the first row.
type Direction uint8

// The directions. They can be ranged over, as in "for d := range Directions".
const (
	North Direction = iota
	NorthEast
	East
	SouthEast
	South
	SouthWest
	West
	NorthWest
	Directions
)

var offsets = [Directions]struct{ x, y int }{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

// Grid is a rectangle whose cells are numbered row by row, as those of a games.Grid are.
type Grid struct {
	Width, Height int
	All           Set

	words int // of a plane
	steps [Directions]step
}

type step struct {
	shift int // what it adds to a cell
	onto  Set // the cells that it can lead to, which keeps it from wrapping round an edge
}

// NewGrid returns a grid from 2 to 62 cells wide, of at most [MaxCells]. It panics otherwise.
func NewGrid(width, height int) *Grid {
	if width < 2 || width > 62 || height < 1 || width*height > MaxCells {
		panic("a bitboard's grid must be from 2 to 62 cells wide, and have at most 192")
	}
	g := &Grid{Width: width, Height: height, words: (width*height + 63) / 64}
	g.All = g.Where(func(_, _ int) bool { return true })
	for d, offset := range offsets {
		g.steps[d] = step{
			shift: offset.y*width + offset.x,
			onto: g.Where(func(x, y int) bool {
				x, y = x-offset.x, y-offset.y
				return x >= 0 && x < width && y >= 0 && y < height
			}),
		}
	}
	return g
}

// Where returns the cells whose column and row pass a test. Both count from 0.
func (g *Grid) Where(test func(x, y int) bool) (s Set) {
	for cell := range g.Width * g.Height {
		if test(cell%g.Width, cell/g.Width) {
			s = s.Or(Of(cell))
		}
	}
	return s
}

// Step moves each cell one step, and drops those that leave the grid.
func (g *Grid) Step(s Set, d Direction) Set {
	step := &g.steps[d%Directions]
	if step.shift > 0 {
		return s.up(uint(step.shift)).And(step.onto)
	}
	return s.down(uint(-step.shift)).And(step.onto)
}

// Slide returns the cells of through that steps in one direction reach from some cells, without a gap.
func (g *Grid) Slide(from, through Set, d Direction) (reached Set) {
	step := &g.steps[d%Directions]
	through = through.And(step.onto)
	for !from.IsEmpty() {
		if step.shift > 0 {
			from = from.up(uint(step.shift)).And(through)
		} else {
			from = from.down(uint(-step.shift)).And(through)
		}
		reached = reached.Or(from)
	}
	return reached
}

// Around returns some cells together with their eight neighbours.
func (g *Grid) Around(s Set) Set {
	row := s.Or(s.up(1).And(g.steps[East].onto)).Or(s.down(1).And(g.steps[West].onto))
	return row.Or(row.up(uint(g.Width))).Or(row.down(uint(g.Width))).And(g.All)
}

// AroundHex returns some cells together with their six neighbours on a games.HexGrid.
//
//	. N NE
//	 W x E
//	 SW S .
func (g *Grid) AroundHex(s Set) Set {
	withEast := s.Or(s.up(1).And(g.steps[East].onto))
	withWest := s.Or(s.down(1).And(g.steps[West].onto))
	return withEast.Or(withWest).Or(withEast.down(uint(g.Width))).Or(withWest.up(uint(g.Width))).And(g.All)
}

// Put writes a set as one of a position's planes.
func (g *Grid) Put(planes []uint64, plane int, s Set) {
	words := planes[plane*g.words:][:g.words]
	words[0] = s.low
	if len(words) > 1 {
		words[1] = s.mid
	}
	if len(words) > 2 {
		words[2] = s.high
	}
}

// FromLane returns a plane of position i of some lanes.
func (g *Grid) FromLane(l *games.Lanes, plane, i int) Set {
	var words [3]uint64
	for w := range g.words {
		words[w] = l.Planes[(plane*g.words+w)*l.Stride+i]
	}
	return Set{words[0], words[1], words[2]}
}

// FillLanes writes a set as one plane of every position of some lanes.
func (g *Grid) FillLanes(l *games.Lanes, plane int, s Set) {
	for w, word := range []uint64{s.low, s.mid, s.high}[:g.words] {
		row := l.Planes[(plane*g.words+w)*l.Stride:][:l.Len]
		for i := range row {
			row[i] = word
		}
	}
}

// AddToLane adds a cell to a plane of position i of some lanes.
func (g *Grid) AddToLane(l *games.Lanes, plane, i, cell int) {
	l.Planes[(plane*g.words+cell>>6)*l.Stride+i] |= 1 << (cell & 63)
}
