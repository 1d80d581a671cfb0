package report

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/models"
	"github.com/spar/spar/opponents"
	"github.com/spar/spar/search"
)

const hostile = `=1</text><script>"$x^2$\N&amp;`

func TestNamesStayTextInAPageAndItsPlots(t *testing.T) {
	series := Series{Name: hostile}
	series.Add(1, 2)
	chart, p := Chart{X: hostile, Y: "\x00", Series: []Series{series, series}}, &Page{Title: hostile, Command: hostile}
	p.Heading(hostile)
	p.Chart("chart", chart, hostile)
	if html := must.Get(p.HTML()); bytes.Contains(html, []byte("<script")) {
		t.Errorf("the page has a script: %s", html)
	}
	for _, drawing := range []Drawing{chart, Intervals{Rows: []Interval{{Name: hostile}}}} {
		must.Get(PDF.Render(drawing))
		found := false
		for svg := xml.NewDecoder(bytes.NewReader(must.Get(SVG.Render(drawing)))); ; {
			token, err := svg.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			text, _ := must.Get(token, err).(xml.CharData)
			found = found || strings.TrimSpace(string(text)) == hostile
		}
		if !found {
			t.Errorf("%T lost the name", drawing)
		}
	}
}

func TestASpreadsheetGetsNumbersAndNoFormula(t *testing.T) {
	table := NewTable("@name", "score")
	table.Add(Text(hostile), Range("%.1f", arena.Estimate{Value: -0.25, Low: -1, High: 1500}))
	got := slices.Concat(must.Get(csv.NewReader(bytes.NewReader(table.CSV())).ReadAll())...)
	if want := []string{"'@name", "score", "score_low", "score_high", "'" + hostile, "-0.25", "-1", "1500"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesStayTextInDOT(t *testing.T) {
	network := NewNetwork(othello.Game, &models.Model{
		Inputs: models.Inputs{Features: []games.Feature{{Name: `a"] \N&lt;`}}},
		Graph:  &models.Graph{Nodes: []models.Node{{}}, Links: []models.Link{{From: 0, To: 1, Weight: 1}}},
	})
	if dot := string(network.DOT()); !strings.Contains(dot, `label="a\"] \\N&amp;lt;"]`) {
		t.Errorf("got %s", dot)
	}
}

func TestTheWorthOfACounterIsItsOwnWeights(t *testing.T) {
	worth := NewWorth(othello.Game, opponents.WPC(othello.Game), false, false)
	for cell, want := range othello.Game.Pieces()[0].Worth {
		if got := worth.Cells[0][cell]; math.Abs(got-float64(want)) > 0.1 {
			t.Errorf("cell %d is worth %v, not %d", cell, got, want)
		}
	}
}

func TestANumberThatRoundsToZeroHasNoMinusSign(t *testing.T) {
	if got := Range("%+.0f", arena.Estimate{Value: -0.3, Low: -0.6, High: math.Copysign(0, -1)}).String(); got != "+0 (-1 to +0)" {
		t.Errorf("it shows %s", got)
	}
	if got := Number("%.2f", -0.004).String(); got != "0.00" {
		t.Errorf("it shows %s", got)
	}
}

func TestTheHeatMapsFollowAWorthThatChangesWithThePhase(t *testing.T) {
	const d4 = 27
	late := search.EvaluatorFunc(func(v games.View) float32 {
		if bits.OnesCount64(v.Word(0)|v.Word(1)) < 42 {
			return 0
		}
		return float32(v.Word(0)>>d4&1) - float32(v.Word(1)>>d4&1)
	})
	worth := NewWorth(othello.Game, late, true, false)
	if len(worth.Cells) != 4 || math.Abs(worth.Cells[1][d4]) > 0.01 || math.Abs(worth.Cells[3][d4]-1) > 0.01 {
		t.Errorf("the stages %q have %v", worth.Stages, worth.Cells)
	}
}

// A fit to the positions of games would credit a king's square with whatever goes with having a king there.
func TestWorthIsWhatTheModelMakesOfAPieceThroughItsFeatures(t *testing.T) {
	features := checkers.Game.Features()[2:4] // men and kings
	model := &models.Model{Game: "checkers", Depth: 1, Inputs: models.NewInputs(checkers.Game, models.NoBoard, features)}
	model.Graph = &models.Graph{Nodes: []models.Node{{Activation: models.Linear}}, Links: []models.Link{{From: 0, To: 2, Weight: 1}, {From: 1, To: 2, Weight: 1.25}}}
	worth := NewWorth(checkers.Game, must.Get(model.Compile(checkers.Game)), false, false)
	for cell := range 32 {
		man, king := worth.Cells[0][cell], worth.Cells[1][cell]
		if king != 1.25 || cell < 28 && man != 1 || cell >= 28 && !math.IsNaN(man) {
			t.Errorf("on square %d a man is worth %v, and a king %v", cell+1, man, king)
		}
	}
}

func TestEveryGamePlacesAPieceWhereItsPlanesShowIt(t *testing.T) {
	for _, game := range append(slices.Clone(builtin.Games), testgames.Gomoku) {
		if len(game.Pieces()) == 0 || game.Size() > 8 {
			continue
		}
		const cell = 13
		one := search.EvaluatorFunc(func(v games.View) float32 {
			return map[bool]float32{true: 2}[v.Has(0, cell)]
		})
		for seen, worth := range NewWorth(game, one, false, false).Cells[0] {
			if seen != cell && worth != 0 && !math.IsNaN(worth) || seen == cell && !(worth > 0.5) {
				t.Errorf("%s: cell %d is worth %v", game.Name(), seen, worth)
			}
		}
	}
}

func TestLabelsThatAreCutStayDistinct(t *testing.T) {
	tail := strings.Repeat("/a-long-folder", 5)
	cut := labels([]string{"runs/one" + tail, "runs/two" + tail, "short"}, 30)
	if !strings.Contains(cut[0], "one") || !strings.Contains(cut[1], "two") || cut[2] != "short" || len([]rune(cut[0])) > 30 {
		t.Errorf("got %q", cut)
	}
}

func TestASavedPageLinksToItsFilesAndDropsItsOldOnes(t *testing.T) {
	dir, line := t.TempDir(), Series{}
	line.Add(1, 2)
	for _, name := range []string{"old", "new"} {
		page := new(Page)
		page.Chart(name, Chart{Series: []Series{line}}, "")
		must.Do(page.Save(dir))
	}
	html, saved := must.Get(os.ReadFile(filepath.Join(dir, File))), must.Get(os.ReadDir(filepath.Join(dir, Folder)))
	for _, file := range saved {
		if len(saved) != 4 || !bytes.Contains(html, []byte(`href="report/`+file.Name()+`"`)) {
			t.Errorf("of %d files, %s has no link", len(saved), file.Name())
		}
	}
}
