package models

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/kernel"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func newPatternModel(game *games.Game, shape TupleShape, width int) *Model {
	m := &Model{Game: game.Name(), Depth: 1, Inputs: NewInputs(game, Planes, game.Features())}
	m.Tuples = must.Get(NewPatterns(game, m.Inputs, shape, width, 2))
	return m
}

func randomPatterns(game *games.Game, shape TupleShape, width int) *Model {
	m, rng := newPatternModel(game, shape, width), random.New(1)
	m.eachWeight(func(w *float32) { *w = float32(rng.Uniform(0.1)) })
	return m
}

// slowValue is the twin of a compiled pattern network, written from the manual.
func slowValue(game *games.Game, m *Model, view games.View) (value float64) {
	v, planes, pieces := m.Tuples.Vectors, 2*len(game.Pieces()), 0
	var entries []int
	start := 0
	for _, table := range m.Tuples.Tables {
		for _, cells := range table.Placements {
			index := 0
			for _, cell := range cells {
				index *= planes + 1
				for plane := range planes {
					if view.Has(plane, cell) {
						index += plane + 1
					}
				}
			}
			entries = append(entries, start+index)
		}
		start += int(math.Pow(float64(planes+1), float64(len(table.Placements[0]))))
	}
	for f, feature := range m.Inputs.Features {
		entries = append(entries, start+129*f+int(min(max(math.Floor(float64(8*view.Feature(f)/feature.Scale)+64.5), 0), 128)))
	}
	for w := range game.Words() {
		pieces += bits.OnesCount64(view.Word(w))
	}
	phase := pieces * m.Tuples.Phases / (len(game.Board().Cells) + 1)
	for lane := range v.Width {
		sum := float64(v.Biases[phase*v.Width+lane])
		for _, entry := range entries {
			sum += float64(v.Entries[entry*v.Width+lane]) / 4096
		}
		if lane == 0 || sum > 0 {
			value += float64(v.Weights[phase*v.Width+lane]) * sum
		}
	}
	return value
}

func TestAPatternNetworkEqualsItsTwinAfreshAndByDifferences(t *testing.T) {
	rng := random.New(1)
	for i, game := range []*games.Game{othello.Game, checkers.Game, chess.Game, testgames.TicTacToe, testgames.Gomoku} {
		m := randomPatterns(game, TupleShape{Cells: 3, Placements: 20 + 30*i, Phases: 3}, kernel.Width*(1+i))
		first := m.Tuples.Tables[0].Placements[0]
		first[1] = first[0] // as a file may have it
		net := must.Get(newPatternNet(m.Tuples, must.Get(m.Inputs.layOut(game))))
		for c := game.WithMaxPlies(60).NewCursor(); len(c.Moves()) > 0; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
			b := c.Children()
			afresh, byDifferences := make([]float32, b.Stride()), make([]float32, b.Stride())
			net.bitCost = math.MaxFloat32
			net.Evaluate(b, afresh)
			net.bitCost = 0
			net.Evaluate(b, byDifferences)
			child := rng.IntN(b.Len())
			want := slowValue(game, m, b.At(child))
			if math.Abs(float64(afresh[child])-want) > 1e-4 || !slices.Equal(afresh, byDifferences) {
				t.Fatalf("%s after %v: got %v and %v, want %v at %d", game.Name(), c.History(), afresh, byDifferences, want, child)
			}
		}
	}
}

// valueOf returns what a pattern network makes of an example, by the error of a fit that moves nothing.
func valueOf(m *Model, e Example) float64 {
	const far = 100 // a target above every value, so that the error has one sign
	e.Target, e.Weight = far, 0
	_, squared, err := new(PatternFitter).Fit(context.Background(), othello.Game, m, []Example{e}, FitOptions{Rate: 1})
	must.Do(err)
	return far - math.Sqrt(squared)
}

// cornerLesson has a target that no sum of weights can give, since no short tuple holds two corners: how far the
// mover is from having just two.
func cornerLesson(count int) []Example {
	const corners = 0x8100000000000081
	rng, examples := random.New(1), make([]Example, count)
	for i := range examples {
		mine := rng.Uint64()
		lead := bits.OnesCount64(mine&corners) - 2
		examples[i] = Example{Planes: []uint64{mine, ^mine}, Target: float32(max(lead, -lead)), Weight: 1}
	}
	return examples
}

func smallPatterns(symmetric bool) *Model {
	m := &Model{Game: "othello", Depth: 1, Inputs: Inputs{Board: Planes, Symmetric: symmetric}}
	m.Tuples = must.Get(NewPatterns(othello.Game, m.Inputs, TupleShape{Cells: 3, Placements: 12, Phases: 1}, kernel.Width, 1))
	return m
}

func TestVectorsLearnWhatNoSumOfWeightsCanOnAnyWorkers(t *testing.T) {
	var fitted []*Model
	for workers := 1; workers <= 3; workers++ {
		m, fitter, loss := smallPatterns(false), new(PatternFitter), 0.0
		for range 6 {
			var err error
			m, loss, err = fitter.Fit(t.Context(), othello.Game, m, cornerLesson(20_000), FitOptions{Rate: 0.5, Batch: 192, Workers: workers})
			must.Do(err)
		}
		if loss > 0.1 {
			t.Errorf("the error is %v, and a constant's is 0.44", loss)
		}
		fitted = append(fitted, m)
	}
	if !reflect.DeepEqual(fitted[0], fitted[1]) || !reflect.DeepEqual(fitted[0], fitted[2]) {
		t.Error("the workers changed the model")
	}
}

func TestASymmetricPatternNetworkGivesMirrorImagesOneValue(t *testing.T) {
	m := &Model{Game: "othello", Depth: 1, Inputs: Inputs{Board: Planes, Symmetric: true}}
	m.Tuples = must.Get(NewPatterns(othello.Game, m.Inputs, TupleShape{Cells: 8, Placements: 50, Phases: 2}, kernel.Width, 1))
	examples := cornerLesson(3000)
	m, _, err := new(PatternFitter).Fit(t.Context(), othello.Game, m, examples, FitOptions{Rate: 0.1, Batch: 64})
	must.Do(err)
	m.Inputs.Symmetric = false // so that each example is turned, and read through its own entries
	want := valueOf(m, examples[0])
	for symmetry := range othello.Game.Symmetries() {
		examples[0].Symmetry = symmetry
		if got := valueOf(m, examples[0]); got != want || math.Abs(got) < 1e-3 {
			t.Errorf("symmetry %d gives %v, and the identity %v", symmetry, got, want)
		}
	}
}

func TestAPatternNetworksFileIsExactAndNamesItsDamage(t *testing.T) {
	m := randomPatterns(othello.Game, TupleShape{Cells: 3, Placements: 4, Phases: 2}, kernel.Width)
	var file, indented bytes.Buffer
	must.Do(m.Write(&file))
	must.Do(json.Indent(&indented, file.Bytes(), "", "  "))
	text := file.String()
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(indented.String(), "\n", "\r\n")} {
		if back := must.Get(Read(strings.NewReader(saved))); !reflect.DeepEqual(back, m) || !strings.HasPrefix(text, `{"format":2,`) {
			t.Errorf("it read back differently from %.60s", saved)
		}
	}
	middle := len(text) - 100
	withoutEntries, _, _ := strings.Cut(text, `,"checksum"`)
	for spoiled, want := range map[string]string{
		text[:middle]:                                                  "damaged",
		text[:middle] + "AAAA" + text[middle+4:]:                       "checksum",
		text[:middle] + text[middle+8:]:                                "checksum",
		text[:middle] + "!" + text[middle+1:]:                          "entries: illegal base64",
		withoutEntries + "}":                                           "go together",
		strings.Replace(text, `"format":2`, `"format":1`, 1):           "in format 2",
		strings.Replace(text, `"width":16`, `"width":32`, 1):           "its tables and features need",
		strings.Replace(text, `"width":16`, `"width":9999999999`, 1):   "multiple of 16",
		strings.Replace(text, `"phases":2`, `"phases":3`, 1):           "need 48 biases",
		strings.Replace(text, `"scale":2,"biases"`, `"biases"`, 1):     "scale is missing",
		strings.Replace(text, `[[0,`, `[[0,0,0,0,0,0,0,0,0,0,0,0,`, 1): "its table 1",
		text[:middle] + strings.Repeat("AAAA", 21<<20) + text[middle:]: "limit of 80 MB",
	} {
		back, err := Read(strings.NewReader(spoiled))
		if err == nil {
			_, err = back.Compile(othello.Game)
		}
		must.Fail(t, err, want)
	}
}

// BenchmarkPatterns values the children of each position of random games, afresh, by their differences, and as each batch chooses.
func BenchmarkPatterns(b *testing.B) {
	for game, shape := range map[*games.Game]TupleShape{
		othello.Game:     {Cells: 10, Placements: 60, Phases: 12},
		testgames.Gomoku: {Cells: 5, Placements: 200, Phases: 1},
	} {
		m := randomPatterns(game, shape, 32)
		for _, way := range []string{"afresh", "differences", "chosen"} {
			b.Run(fmt.Sprint(game.Name(), "/", way), func(b *testing.B) {
				net := must.Get(newPatternNet(m.Tuples, must.Get(m.Inputs.layOut(game))))
				net.bitCost = map[string]float32{"afresh": math.MaxFloat32, "differences": 0, "chosen": net.bitCost}[way]
				c, rng, values, positions := game.NewCursor(), random.New(1), make([]float32, games.MaxMoves), 0
				for b.Loop() {
					if len(c.Moves()) == 0 {
						c.Reset()
					}
					children := c.Children()
					net.Evaluate(children, values)
					positions += children.Len()
					c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(positions), "ns/position")
			})
		}
	}
}

// BenchmarkReadPatterns reads and compiles a file of the strong recipe's size.
func BenchmarkReadPatterns(b *testing.B) {
	var file bytes.Buffer
	must.Do(randomPatterns(othello.Game, TupleShape{Cells: 10, Placements: 60, Phases: 16}, 32).Write(&file))
	for b.Loop() {
		must.Get(must.Get(Read(bytes.NewReader(file.Bytes()))).Compile(othello.Game))
	}
}
