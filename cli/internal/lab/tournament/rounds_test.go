package tournament

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/records"
)

// playRounds plays a round robin, and stops it once some games have been played.
func playRounds(t *testing.T, games, workers, stopAfter int) ([]arena.Outcomes, []records.Record, error) {
	var written []records.Record
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	venue := Rounds{Inner: arena.New(othello.Game, workers), Workers: workers}
	venue.Progress = func(more int) {
		stopAfter -= more
		if stopAfter <= 0 {
			cancel()
		}
	}
	venue.Record = func(r records.Record) error {
		written = append(written, r)
		return nil
	}
	played, err := venue.Play(ctx, roundRobin(games).Matches()...)
	return played, written, err
}

func TestRoundsPlayTheSameGamesInOneOrderOnAnyWorkers(t *testing.T) {
	const games, never = 21, 1000
	want := must.Get(arena.New(othello.Game, 0).Play(t.Context(), roundRobin(games).Matches()...))
	var first []records.Record
	for _, workers := range []int{1, 2, 7} {
		played, written, err := playRounds(t, games, workers, never)
		if first == nil {
			first = written
		}
		if err != nil || !reflect.DeepEqual(played, want) || len(written) != 3*games || !reflect.DeepEqual(written, first) {
			t.Errorf("on %d workers the games or their %d records differ: %v", workers, len(written), err)
		}
	}
}

func TestStoppedRoundsAreTheFirstWholePairsOfEveryMatch(t *testing.T) {
	const games = 200
	want := must.Get(arena.New(othello.Game, 0).Play(t.Context(), roundRobin(games).Matches()...))
	for _, stopAfter := range []int{1, 20, 70} {
		played, written, err := playRounds(t, games, 1, stopAfter)
		must.Fail(t, err, "canceled")
		count := len(played[0])
		if count%2 != 0 || count == 0 && stopAfter > 1 || len(written) != 3*count {
			t.Errorf("after %d games, %d of a pairing are counted and %d in all are recorded", stopAfter, count, len(written))
		}
		for i := range played {
			if !slices.Equal(played[i], want[i][:count]) {
				t.Errorf("after %d games, pairing %d does not have its first %d", stopAfter, i, count)
			}
		}
	}
}
