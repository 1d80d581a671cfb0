package goneat

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

func static(m *models.Model, c games.Cursor) float64 {
	e := must.Get(m.Compile(c.Game()))
	return search.New(e, search.Options{}, 0).Static(c).Value(e)
}

func load(text []byte) (*models.Model, error) {
	g, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return g.Model(othello.Game)
}

// exported returns a model as it comes back from each form.
func exported(m *models.Model) []*models.Model {
	g := must.Get(FromModel(othello.Game, m))
	return []*models.Model{must.Get(load(must.Get(g.Plain()))), must.Get(load(must.Get(g.YAML())))}
}

func TestAGenomeHasTheValuesThatGoNEATGaveIt(t *testing.T) {
	file := func(name string) []byte { return must.Get(os.ReadFile(must.Data(t, "goneat/othello-genome"+name))) }
	plain, c := must.Get(load(file(".txt"))), othello.Game.NewCursor()
	for i, m := range append(exported(plain), plain, must.Get(load(file(".yml")))) {
		for line := range strings.Lines(string(file("-values.tsv"))) {
			position, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
			must.Do(c.Load(position))
			if math.Abs(static(m, c)-must.Get(strconv.ParseFloat(value, 64))) > 0.001 {
				t.Errorf("model %d: %s has %v", i, line, static(m, c))
			}
		}
	}
}

func TestSymmetriesFeaturesAndReLUSurviveExport(t *testing.T) {
	m := &models.Model{Game: "othello", Depth: 2, Inputs: models.NewInputs(othello.Game, models.Planes, othello.Game.Features())}
	m.Inputs.Symmetric, m.MLP = true, must.Get(models.NewMLP(140, []int{3, 2}, models.Tanh, 1))
	copies := exported(m)
	for c, rng := othello.Game.NewCursor(), random.New(1); len(c.History()) < 40; c.Push(c.Moves()[rng.IntN(len(c.Moves()))]) {
		for _, again := range copies {
			if got, want := static(again, c), static(m, c); math.Abs(got-want) > 1e-4 {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
	m.Inputs.Features = m.Inputs.Features[1:]
	m.MLP = must.Get(models.NewMLP(139, nil, models.Tanh, 1))
	_, err := FromModel(othello.Game, m)
	must.Fail(t, err, "read back as other ones")
}

// small is a genome on Othello's features, whose output is node 14.
var small = must.Get(FromModel(othello.Game, &models.Model{
	Inputs: models.NewInputs(othello.Game, models.NoBoard, othello.Game.Features()),
	Graph:  &models.Graph{Nodes: []models.Node{{Activation: models.Tanh}}, Links: []models.Link{{From: 0, To: 12, Weight: 1}}},
}))

func TestAGenomeThatCannotBeComputedSaysWhy(t *testing.T) {
	for with, saying := range map[string]string{
		"gene 1 14 14 1 true 9 0 true\ngenomeend": "recurrent", "gene 1 99 14 1 false 9 0 true\ngenomeend": "node 99",
		"node 15 0 1 1 NullActivation\ngenomeend": "13 inputs", "node 15 0 0 2 TanhActivation\ngenomeend": "2 outputs",
		"node 15 0 0 0 StepActivation\ngene 1 15 14 1 false 9 0 true\ngenomeend": "StepActivation", "trait": "cut short", "gene x": "line 19",
	} {
		_, err := load([]byte(strings.Replace(string(must.Get(small.Plain())), "genomeend", with, 1)))
		must.Fail(t, err, saying)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(must.Get(small.Plain()))
	f.Add(must.Get(small.YAML()))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, err := load(text); err == nil {
			if _, err := m.Compile(othello.Game); err != nil && !strings.Contains(err.Error(), "limit") {
				t.Fatalf("it gave an unsound model: %v", err)
			}
		}
	})
}
