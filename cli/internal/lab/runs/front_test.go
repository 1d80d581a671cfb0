package runs

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/cli/internal/lab/journal"
	"github.com/spar/spar/cli/internal/lab/measure"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// valuingCorners returns a model of some links, of which only the one from the corners counts.
func valuingCorners(weight float32, links int) *models.Model {
	inputs := models.NewInputs(othello.Game, models.Signed, othello.Game.Features())
	names := inputs.Names(othello.Game)
	graph := &models.Graph{
		Nodes: []models.Node{{Activation: models.Tanh}},
		Links: []models.Link{{From: slices.Index(names, "corners"), To: len(names), Weight: weight}},
	}
	for cell := range links - 1 {
		graph.Links = append(graph.Links, models.Link{From: cell, To: len(names)})
	}
	return &models.Model{Game: "othello", Depth: 1, Inputs: inputs, Graph: graph}
}

func runnerOf(t *testing.T, venue *fuse) *runner {
	r := &runner{Folder: begin(t), env: env, game: othello.Game, survey: func() learn.Survey { return learn.NewSurvey(othello.Game) }}
	r.watch = func(Status) {}
	r.journal = journal.Venue{Inner: venue, Games: &r.Journal, Rest: func(bool) error { return nil }}
	return r
}

// resultOf returns the end of a run of some games, whose champion has 10 links.
func resultOf(games int, front ...*models.Model) learn.Result {
	result := learn.Result{Champion: valuingCorners(1, 10), Games: games}
	for _, model := range front {
		result.Front = append(result.Front, learn.Member{Model: model, Objectives: []learn.Metric{{Name: "score", Value: 7}}})
	}
	return result
}

func TestAFrontOfAnyLengthCostsATwentiethOfTheRunsGames(t *testing.T) {
	const games = 24_000
	for _, members := range []int{2, 100} {
		venue := &fuse{calls: never}
		result := resultOf(games, slices.Repeat([]*models.Model{valuingCorners(1, 2)}, members)...)
		must.Get(runnerOf(t, venue).examiner().Front(t.Context(), result))
		if venue.games > games/20 || venue.games < games/30 {
			t.Errorf("%d members played %d games", members, venue.games)
		}
	}
}

func frontNames(f *Folder) string {
	var names []string
	for _, entry := range must.Get(os.ReadDir(f.path(frontFolder))) {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestANewFrontReplacesTheOldAndLeavesTheUsersFiles(t *testing.T) {
	r, model := runnerOf(t, &fuse{calls: never}), valuingCorners(1, 2)
	finish := func(members int) {
		result := resultOf(100, slices.Repeat([]*models.Model{model}, members)...)
		r.Summary = &measure.Summary{Front: must.Get(r.examiner().Front(t.Context(), result))}
		must.Do(r.replaceFront(r.Summary.Front, result.Front))
		must.Do(r.publishFront())
	}
	finish(5)
	must.Do(r.write("front/002.json", []byte("mine")))
	must.Do(r.write("front/notes.txt", nil))
	finish(2)
	if got := frontNames(r.Folder); got != "001.json 002.json 003.json notes.txt" {
		t.Errorf("the folder has %s", got)
	}
	if string(read(r.Folder, "front/002.json")) != "mine" {
		t.Error("the user's file was replaced")
	}
	rows := must.Get(csv.NewReader(bytes.NewReader(read(r.Folder, FrontFile))).ReadAll())
	got := fmt.Sprint(len(rows), rows[0][:5], rows[2][:3], rows[2][4])
	if want := "3 [agent links hidden score training_score] [front/003.json 2 0]7"; got != want {
		t.Errorf("front.csv has %s, not %s", got, want)
	}
}

func TestTheOldFrontStaysWholeUntilAllOfTheNewIsWritten(t *testing.T) {
	r := runnerOf(t, &fuse{calls: never})
	finish := func(members int, model *models.Model) {
		result := resultOf(100, slices.Repeat([]*models.Model{model}, members)...)
		r.Summary = &measure.Summary{Front: must.Get(r.examiner().Front(t.Context(), result))}
		must.Do(r.replaceFront(r.Summary.Front, result.Front))
	}
	finish(3, valuingCorners(1, 2))
	must.Do(r.publishFront())
	table, member := read(r.Folder, FrontFile), read(r.Folder, "front/001.json")
	finish(4, valuingCorners(1, 3))
	must.Do(os.Mkdir(r.path("front/004.json"), 0o700)) // so the last member cannot be written, as on a full disk
	must.Fail(t, r.publishFront(), "004.json")
	must.Do(os.Remove(r.path("front/004.json")))
	if got := frontNames(r.Folder); got != "001.json 002.json 003.json" {
		t.Fatalf("the folder has %s", got)
	}
	if !bytes.Equal(read(r.Folder, FrontFile), table) || !bytes.Equal(read(r.Folder, "front/001.json"), member) {
		t.Error("a part of the old front was replaced")
	}
	finish(1, valuingCorners(1, 4))
	must.Do(r.publishFront())
	if got := frontNames(r.Folder); got != "001.json" {
		t.Errorf("after another extension, the folder has %s", got)
	}
}

func TestADeletedFrontComesBackFromTheCheckpoint(t *testing.T) {
	const config = "generations = 2\npopulation = 10\ntrials = 4\ndepth = 1"
	f := &Folder{Dir: t.TempDir()}
	must.Get(sitting(t, f.Dir, "evolve", config, never, &fuse{calls: never}))
	table, member := read(f, FrontFile), read(f, "front/001.json")
	must.Do(os.RemoveAll(f.path(frontFolder)))
	must.Do(os.Remove(f.path(FrontFile)))
	must.Get(sitting(t, f.Dir, "evolve", config, never, new(fuse)))
	if !bytes.Equal(read(f, FrontFile), table) || !bytes.Equal(read(f, "front/001.json"), member) {
		t.Error("the front came back changed")
	}
}

func TestARunReplacesNoFrontButItsOwn(t *testing.T) {
	folder := begin(t)
	for _, name := range []string{frontFolder, FrontFile} {
		mine := t.TempDir()
		must.Do(os.WriteFile(filepath.Join(mine, name), nil, 0o600))
		_, err := Create(mine, folder.Config, env)
		must.Fail(t, err, "already has a "+name)
	}
	must.Do(folder.write(FrontFile, []byte("mine")))
	_, err := run(t, folder, nil)
	must.Fail(t, err, "move it away")
}

func TestACheckpointCannotPlaceAMemberOutsideTheFront(t *testing.T) {
	c := checkpoint{Settings: []settings.Setting{{Key: "seed"}}, FrontFiles: []memberFile{{Path: "front/../champion.json"}}}
	must.Fail(t, new(checkpoint).decode(bytes.NewReader(must.Get(c.encode()))), "its front")
}

func TestTheSmallestMemberThatHoldsItsOwnAgainstTheChampionIsNamed(t *testing.T) {
	weak, small, larger, whole := valuingCorners(-1, 1), valuingCorners(1, 2), valuingCorners(1, 3), valuingCorners(1, 10)
	for name, test := range map[string]struct {
		result learn.Result
		links  int // of the member, or 0 if there is none
	}{
		"the second":           {resultOf(60_000, weak, small, larger, whole), 2},
		"none that is smaller": {resultOf(60_000, weak, whole), 0},
		"too few games":        {resultOf(60, small), 0},
	} {
		front := must.Get(runnerOf(t, &fuse{calls: never}).examiner().Front(t.Context(), test.result))
		if got := cmp.Or(front.NearlyAsStrong, new(measure.Member)); got.Links != test.links {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
