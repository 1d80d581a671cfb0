// Package learntest has the checks that the tests of every algorithm make.
package learntest

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Run returns the end of a run, which must not fail.
func Run(t *testing.T, game *games.Game, learner learn.Learner) learn.Result {
	t.Helper()
	return must.Get(learn.Learn(t.Context(), learner, learn.Env{Game: game}))
}

// Score returns a model's score against an opponent, in some games from unseen openings.
func Score(t *testing.T, game *games.Game, model *models.Model, opponent string, count int) arena.Estimate {
	t.Helper()
	match := arena.Match{
		A:        must.Get(agents.FromModel(game, "", model)),
		B:        must.Get(agents.Catalog{}.Load(game, opponent, search.Options{})),
		Openings: arena.RandomOpenings(4).HeldOut(),
		Games:    count,
	}
	return must.Get(arena.New(game, 0).Play(t.Context(), match))[0].Score()
}

// Repeats fails a test unless a run ends with the same agents on any workers, and from each of its checkpoints.
func Repeats(t *testing.T, game *games.Game, learner learn.Learner) {
	t.Helper()
	files := func(env learn.Env) []byte {
		var all bytes.Buffer
		result := must.Get(learn.Learn(t.Context(), learner, env))
		must.Do(result.Champion.Write(&all))
		for _, member := range result.Front {
			must.Do(member.Model.Write(&all))
		}
		return fmt.Append(all.Bytes(), result.Games)
	}
	var checkpoints [][]byte
	want := files(learn.Env{Game: game, Workers: 1, Report: func(p learn.Progress) error {
		checkpoints = append(checkpoints, must.Get(p.Checkpoint()))
		return nil
	}})
	for i, checkpoint := range append(checkpoints, nil) {
		if !bytes.Equal(files(learn.Env{Game: game, Workers: 3, Resume: checkpoint}), want) {
			t.Errorf("checkpoint %d of %d led to other agents", i+1, len(checkpoints))
		}
	}
}
