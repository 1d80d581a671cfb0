package runs

import (
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/dev/must"
)

func TestARunHasGotWorseOnlyIfItsEndIsClearlyBelowItsPeak(t *testing.T) {
	curve := func(scores ...float64) (rows []Row) {
		for i, score := range scores {
			rows = append(rows, Row{Games: 100 * (i + 1), HeldOut: &arena.Estimate{Value: score, Low: score - 0.05, High: score + 0.05}})
		}
		return rows
	}
	if d := declineOf(curve(0.2, 0.4, 0.35)); d != nil {
		t.Errorf("a dip within the intervals is %+v", d)
	}
	notes := (&Summary{Decline: declineOf(curve(0.2, 0.4, 0.13))}).Notes(Info{})
	if len(notes) != 1 || !strings.Contains(notes[0], "got worse: its leader scored 0.40 after 200 games, and 0.13 in the end") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestAMemberOfTheFrontIsCalledWhatItsIntervalShows(t *testing.T) {
	for want, record := range map[string]Record{
		"is stronger":           {Score: 0.6, ScoreLow: 0.55, ScoreHigh: 0.65},
		"is about as strong":    {Score: 0.52, ScoreLow: 0.47, ScoreHigh: 0.57},
		"is nearly as strong: ": {Score: 0.46, ScoreLow: 0.44, ScoreHigh: 0.48},
	} {
		front := Front{NearlyAsStrong: &Member{AgainstChampion: record}}
		if verdict := front.Verdict(""); !strings.Contains(verdict, want) {
			t.Errorf("%+v: %s", record, verdict)
		}
	}
}

func TestProgressUnderATimeNeverFalls(t *testing.T) {
	folder := must.Get(Create(t.TempDir(), must.Get(resolve("evolve", "time=0.3\npopulation=4\ntrials=2\ndepth=1")), env))
	defer folder.Close()
	var shares []float64
	must.Get(folder.Run(t.Context(), env, func(s Status) { shares = append(shares, min(s.Done, 1)) }))
	if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("the shares were %.3v", shares)
	}
}
