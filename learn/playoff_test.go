package learn

import (
	"reflect"
	"testing"

	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
)

// valuingCorners returns a model that is strong with a positive weight, and weak with a negative one.
func valuingCorners(task *Task, weight float32) *models.Model {
	const corners = 6
	model := task.NewModel()
	model.Graph = &models.Graph{
		Nodes: []models.Node{{Activation: models.Linear}},
		Links: []models.Link{{From: corners, To: len(task.Inputs.Features), Weight: weight}},
	}
	return model
}

func TestAFinalistThatIsEnteredTwiceScoresOnce(t *testing.T) {
	task := taskWith([]string{"random"}, []string{"random"})
	good, better := valuingCorners(task, 1), valuingCorners(task, 1)
	const xSquares = 7
	better.Graph.Links = append(better.Graph.Links, models.Link{From: xSquares, To: len(task.Inputs.Features), Weight: -0.5})
	result := must.Get(task.playOff(t.Context(), []*models.Model{good, good, better}, 1200))
	if result.Champion != better {
		t.Errorf("it chose %+v", result.Champion.Graph)
	}
}

func TestTheInitialModelStaysUnlessItIsClearlyBeaten(t *testing.T) {
	for name, test := range map[string]struct {
		start, finalist float32
		playOff, limit  int
		stays           bool
	}{
		"a weaker finalist":     {start: 1, finalist: -1, playOff: 400, limit: 400, stays: true},
		"an equal one":          {start: 1, finalist: 2, playOff: 400, limit: 400, stays: true},
		"a stronger one":        {start: -1, finalist: 1, playOff: 400, limit: 400},
		"too few games to tell": {start: -1, finalist: 1, playOff: 400, limit: 20, stays: true},
		"no play-off":           {start: 1, finalist: -1},
	} {
		task := taskWith([]string{"random"}, []string{"random"})
		task.Init, task.settings.PlayOff = valuingCorners(task, test.start), test.playOff
		task.Init.Depth = 3
		want := valuingCorners(task, test.finalist)
		result := must.Get(task.playOff(t.Context(), []*models.Model{want}, test.limit))
		if test.stays {
			want = valuingCorners(task, test.start)
		}
		if !reflect.DeepEqual(result.Champion, want) || result.KeptInit != test.stays || result.Games > test.limit {
			t.Errorf("%s: it gave %+v, with %+v", name, result, result.Champion.Graph)
		}
	}
}

func TestLuckSeldomUnseatsTheInitialModel(t *testing.T) {
	// Mirror images are equally strong, and play different games.
	task := taskWith([]string{"random"}, []string{"random"})
	task.settings.Inputs, task.settings.Encoding, task.settings.PlayOff = "board", "signed", 64
	must.Do(task.loadInputs())
	corner := func(cell int) *models.Model {
		model := valuingCorners(task, 1)
		model.Graph.Links[0] = models.Link{From: cell, To: 64, Weight: 1}
		return model
	}
	task.Init = corner(1)
	unseated := 0
	for seed := range uint64(40) {
		task.settings.Seed = seed
		if !must.Get(task.playOff(t.Context(), []*models.Model{corner(8)}, 64)).KeptInit {
			unseated++
		}
	}
	if unseated > 4 {
		t.Errorf("an equal won %d of 40 play-offs", unseated)
	}
}

func TestThePlayOffSpendsWhatStepsLeaveOfTheBudget(t *testing.T) {
	task := taskWith([]string{"random"}, []string{"random"})
	var finalists []*models.Model
	for weight := range 16 {
		finalists = append(finalists, valuingCorners(task, float32(weight)))
	}
	for _, stepGames := range []int{128, 1920} {
		steps, limit := (&Settings{Budget: 4000, PlayOff: 5000}).split(Plan{Games: stepGames})
		played := steps*stepGames + must.Get(task.playOff(t.Context(), finalists, limit)).Games
		if played < 3997 || played > 4000 {
			t.Errorf("with steps of %d, it played %d games", stepGames, played)
		}
	}
}
