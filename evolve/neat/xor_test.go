package neat_test

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/evolve/neat"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

// twoInputs is a game of one move, which gives a network two inputs. The objective of XOR ignores its games.
type twoInputs bool

func (twoInputs) Turn() games.Side { return games.First }

func (p twoInputs) Moves(buf []games.Move) []games.Move {
	if p {
		return buf
	}
	return append(buf, 0)
}

func (twoInputs) Play(games.Move) twoInputs { return true }
func (twoInputs) Result() games.Result      { return games.Result{Winner: games.Nobody} }
func (twoInputs) Planes(dst []uint64)       { clear(dst) }

var xorGame = games.Define(games.Spec[twoInputs]{Name: "xor", Board: games.Grid(1, 2)})

var errSolved = errors.New("solved")

// evaluationsForXOR returns the networks that the recipe neat tries until one gives all four answers, or 0 if none does.
// The fitness is the paper's: the square of 4 less the errors of outputs from 0 to 1.
func evaluationsForXOR(t *testing.T, recipe *neat.Settings, seed uint64) (evaluations int) {
	isSolved := false
	xor := func(m *models.Model, _ arena.Outcomes) float64 {
		fitness, squares, isRight := 4.0, 0.0, true
		for _, c := range [][3]float32{{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}} {
			residual := math.Abs(float64((m.Graph.Output(c[:2])+1)/2 - c[2]))
			fitness -= residual
			squares += residual * residual
			isRight = isRight && residual < 0.5
		}
		evaluations++
		isSolved = isSolved || isRight
		if recipe.Selection == "nsga2" { // which keeps its best for ever, and would stay at three right answers
			return -squares
		}
		return fitness * fitness
	}
	s := *recipe
	s.Seed = seed
	_, err := learn.Learn(t.Context(), &s, learn.Env{Game: xorGame, Workers: 1, Objectives: map[string]learn.Objective{"xor": xor},
		Report: func(learn.Progress) error {
			if isSolved {
				return errSolved
			}
			return nil
		}})
	if !errors.Is(err, errSolved) {
		must.Do(err)
		return 0
	}
	return evaluations
}

// solveXOR returns how many of some runs solve XOR, and their mean evaluations.
func solveXOR(t *testing.T, runs uint64, changes settings.Layer) (solved, evaluations int) {
	s := must.Get(recipes.For[*neat.Settings](xorGame, "neat"))
	must.Do(settings.Of(s).Apply(settings.Layer{
		"generations": 200, "trials": 1, "objectives": "xor", "encoding": "signed", "symmetric": false, "depth": 1,
		"opponents": "random", "yardstick": "random", "openings": "start", "play-off": 0,
	}))
	must.Do(settings.Of(s).Apply(changes))
	for seed := range runs {
		if taken := evaluationsForXOR(t, s, 1+seed); taken > 0 {
			solved++
			evaluations += taken
		}
	}
	return solved, evaluations / max(solved, 1)
}

func TestThePapersRecipeSolvesXORInAboutItsEvaluations(t *testing.T) {
	must.BeThorough(t, "it has 100 runs")
	const published = 4755
	solved, evaluations := solveXOR(t, 100, nil)
	t.Logf("%d of 100 runs solved it, in %d evaluations on average", solved, evaluations)
	if solved < 95 || evaluations > published*5/4 {
		t.Fail()
	}
}

func TestXORTakesAHiddenNodeUnderAnySelection(t *testing.T) {
	if solved, _ := solveXOR(t, 2, settings.Layer{"growth": false, "generations": 50}); solved > 0 {
		t.Errorf("%d runs solved it with no hidden node", solved)
	}
	for name, changes := range map[string]settings.Layer{
		"nsga2":           {"population": 150},
		"nsga2 with size": {"population": 150, "objectives": []string{"xor", "size"}},
		"islands":         {"population": 50, "islands": 3, "migrate-every": 5},
	} {
		maps.Copy(changes, settings.Layer{
			"selection": "nsga2", "add-node": 0.1, "add-link": 0.3, "delete-link": 0.02, "toggle-link": 0.02,
			"blend": 0.4, "perturb": 0.5, "perturb-size": 0.7, "keep-weights": 0, "replace-weight": 0, "inherit-disabled": 0,
		})
		if solved, _ := solveXOR(t, 10, changes); solved < 9 {
			t.Errorf("%s solved it in %d of 10 runs", name, solved)
		}
	}
}
