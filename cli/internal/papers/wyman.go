package papers

import (
	"context"
	"fmt"
	"slices"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/papers/ga"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/search"
)

const (
	wymanRounds      = 3
	wymanBoards      = 21 // every other one is a draw
	wymanDrawnBoards = wymanBoards / 2
	wymanPublished   = 100 // his Black always drew
	// handCodedBlack heads for the square before the pawn, and nothing else.
	handCodedBlack kpkPlayer = 4 << (4 * 5)
)

// wymanFitness is by side, by whether White should win, and by whether White does. A draw is bad for
// White and good for Black, and what is not expected counts for more.
var wymanFitness = [2]map[[2]bool]float64{
	{{true, true}: 1, {false, true}: 2, {false, false}: 0, {true, false}: -1},
	{{true, true}: 0, {false, true}: -3, {false, false}: 1, {true, false}: 2},
}

// wymanRun has, for each side, the first generation's best player and then each round's.
type wymanRun struct {
	Players  [2][1 + wymanRounds]kpkPlayer
	Shares   [2][1 + wymanRounds]float64 // of won positions that White converts, and of drawn ones that Black holds
	Founders [2]float64                  // the same for the whole first generation
	// Held is nil in a study of format 1.
	Held *wymanHeld `strict:"optional"`
}

// wymanHeld has the shares of drawn positions that the last Black holds, under other tests than the main one.
type wymanHeld struct {
	OwnBoardsOwnWhite, OwnBoardsPerfectWhite, OtherBoardsOwnWhite float64
}

// wymanTask runs one of the wymanDetails.
var wymanTask = task[part, wymanRun]{name: "wyman", do: evolveWyman}

func wymanTests(r repeat) int { return r.sized(1000, 100) }

func wyman(ctx context.Context, t *trial) error {
	tests := wymanTests(t.repeat(0))
	all, err := overSeeds(ctx, t, t.sized(5, 3), oneTask, func(ctx context.Context, p *pool, r repeat) (wymanRun, error) {
		return wymanTask.run(ctx, p, part{Repeat: r})
	})
	if err != nil {
		return err
	}
	names, chart := [2]string{"White converts", "Black holds"}, report.Chart{X: "round (0 is the first generation's best)", Y: "% against perfect play"}
	rounds, weights := report.NewTable("round", "% that White converts", "% that Black holds"), report.NewTable("feature", "White", "Black")
	for side, name := range names {
		series := report.Series{Name: name}
		for round := range 1 + wymanRounds {
			series.Points = append(series.Points, report.Point{X: float64(round), Estimate: percent(all, tests, func(r wymanRun) float64 { return r.Shares[side][round] })})
		}
		chart.Series = append(chart.Series, series)
		t.figure(name+", %, first generation", "%.1f", unpublished, percent(all, tests, func(r wymanRun) float64 { return r.Founders[side] }))
		t.figure(name+", %, first generation's best", "%.1f", unpublished, series.Points[0].Estimate)
		t.figure(name+", %, after three rounds", "%.1f", unpublished, series.Points[wymanRounds].Estimate)
		t.figure(name+", points above the first best", "%+.1f", unpublished, gain(all, tests, func(r wymanRun) (after, before float64) {
			return r.Shares[side][wymanRounds], r.Shares[side][0]
		}))
	}
	if !slices.ContainsFunc(all, func(r wymanRun) bool { return r.Held == nil }) {
		t.figure("Black holds, %, its own boards against its own White", "%.1f", wymanPublished, percent(all, wymanDrawnBoards, func(r wymanRun) float64 { return r.Held.OwnBoardsOwnWhite }))
		t.figure("Black holds, %, its own boards against perfect play", "%.1f", unpublished, percent(all, wymanDrawnBoards, func(r wymanRun) float64 { return r.Held.OwnBoardsPerfectWhite }))
		t.figure("Black holds, %, other boards against its own White", "%.1f", unpublished, percent(all, tests, func(r wymanRun) float64 { return r.Held.OtherBoardsOwnWhite }))
	}
	for round, white := range chart.Series[0].Points {
		rounds.Add(report.Count(round), report.Range("%.1f", white.Estimate), report.Range("%.1f", chart.Series[1].Points[round].Estimate))
	}
	for f, name := range kpkFeatures {
		weights.Add(report.Text(name), report.Count(all[0].Players[0][wymanRounds].weight(f)), report.Count(all[0].Players[1][wymanRounds].weight(f)))
	}
	t.Page.Heading("Round by round")
	t.Page.Say(fmt.Sprintf("Means over %d seeds, each on %s won and as many drawn positions outside its 21 boards, against the endgame table. "+
		"A game ends when the pawn is promoted or taken, and the table then says who has won. The published figure is for the boards that Black learned on, so it is no measure of strength.", len(all), report.Count(tests)))
	t.Page.Table("rounds", rounds)
	t.Page.Figure("rounds", chart, "Means over the seeds, with 95% intervals.")
	t.Page.Heading("The first seed's players")
	t.Page.Say("Each searches two plies. A weight is what that player takes the feature to be worth to White.")
	t.Page.Table("weights", weights)
	return nil
}

func evolveWyman(ctx context.Context, cores int, p part) (run wymanRun, err error) {
	if p.Number < 0 || p.Number >= len(wymanDetails) {
		return run, errBadTask
	}
	r, variant := p.Repeat, wymanDetails[p.Number]
	j, err := newJudge(ctx, cores)
	if err != nil {
		return run, err
	}
	var boards []judged
	var exams [2][]judged // the won positions, and the drawn ones
	c := chess.Game.NewCursor()
	for _, e := range j.endings(pawns, r.Seed, func(ending) bool { return true }) {
		side := 1
		if e.won {
			side = 0
		}
		if len(exams[side]) < wymanTests(r) {
			exams[side] = append(exams[side], e)
		} else if len(boards) < wymanBoards && len(boards)%2 == side && (variant.anyBoards || j.isHard(c, e)) {
			boards = append(boards, e)
		}
	}
	rng, populations, best := random.New(r.Seed, random.Breeding), [2][]kpkPlayer{}, [2]kpkPlayer{1: handCodedBlack}
	for n := range 2 * r.sized(32, 8) {
		populations[n%2] = append(populations[n%2], kpkPlayer(rng.Uint64()))
	}
	founders := [2][]kpkPlayer{slices.Clone(populations[0]), slices.Clone(populations[1])}
	generations := r.sized(10, 3)
	if variant.twiceAsLong {
		generations *= 2
	}
	for step := range wymanRounds * 2 * generations {
		round, side, generation := step/(2*generations), step/generations%2, step%generations
		if round+generation > 0 {
			populations[side] = ga.Breed(populations[side], 2, 3, rng, func(a, b kpkPlayer) kpkPlayer { return crossBits(a, b, rng) })
		}
		// It meets the other side's best, and one drawn from the better half of that side's population.
		rivals, luck := []kpkPlayer{best[1-side], populations[1-side][rng.IntN(len(populations[1-side])/2)]}, rng.Uint64()
		secondBest := 0.05 // so that the rivals do not repeat one line
		if variant.bestOnly {
			rivals[1], secondBest = rivals[0], 0
		}
		players := slices.Clone(populations[side])
		err := ga.Rank(ctx, j.arena, populations[side], func(c games.Cursor, i int) (fitness float64) {
			for n := range len(rivals) * len(boards) {
				var pair [2]search.Player
				pair[side] = players[i].newPlayer(luck+uint64(n), 0)
				pair[1-side] = rivals[n%len(rivals)].newPlayer(luck+uint64(n), secondBest)
				board := boards[n/len(rivals)]
				fitness += wymanFitness[side][[2]bool{board.won, j.playKPK(c, board.ending, pair)}]
			}
			return fitness
		})
		if err != nil {
			return run, err
		}
		best[side] = populations[side][0]
		run.Players[side][round+1] = best[side]
		if round+generation == 0 {
			run.Players[side][0] = best[side]
		}
	}
	drawnBoards := slices.DeleteFunc(boards, func(e judged) bool { return e.won })
	white, black := best[games.First:games.First+1], best[games.Second:]
	run.Held = &wymanHeld{
		OwnBoardsOwnWhite:     j.kept(c, drawnBoards, [2][]kpkPlayer{white, black}),
		OwnBoardsPerfectWhite: j.kept(c, drawnBoards, [2][]kpkPlayer{games.Second: black}),
		OtherBoardsOwnWhite:   j.kept(c, exams[games.Second], [2][]kpkPlayer{white, black}),
	}
	err = j.examine(ctx, &run, founders, exams)
	return run, err
}

// isHard reports whether a position is a long win, or a draw that the hand-coded Black loses. Its pawn
// has far to go, so that one board shows many configurations.
func (j judge) isHard(c games.Cursor, e judged) bool {
	if e.piece/8 > 3 || e.won {
		return e.piece/8 <= 3 && e.plies >= 35
	}
	return j.playKPK(c, e.ending, [2]search.Player{perfectPlayer{j}, handCodedBlack.newPlayer(0, 0)})
}

// crossBits cuts two chromosomes at one point, and flips about one bit in thirty.
func crossBits(a, b kpkPlayer, rng *random.Stream) kpkPlayer {
	low := kpkPlayer(1)<<rng.IntN(kpkBits) - 1
	child := a&low | b&^low
	for bit := range kpkBits {
		if rng.Happens(0.03) {
			child ^= 1 << bit
		}
	}
	return child
}

// examine plays each of a run's players against the table, and then its founders in turn.
func (j judge) examine(ctx context.Context, run *wymanRun, founders [2][]kpkPlayer, exams [2][]judged) error {
	return j.arena.Each(ctx, 2*(2+wymanRounds), func(_ context.Context, c games.Cursor, job int) error {
		side, round := job%2, job/2
		var players [2][]kpkPlayer
		if round <= wymanRounds {
			players[side] = run.Players[side][round : round+1]
			run.Shares[side][round] = j.kept(c, exams[side], players)
		} else {
			players[side] = founders[side]
			run.Founders[side] = j.kept(c, exams[side], players)
		}
		return nil
	})
}

// kept returns the share of some positions that end as the table says they should. Each side's players take
// the positions in turn, and a side with none plays perfectly.
func (j judge) kept(c games.Cursor, positions []judged, players [2][]kpkPlayer) float64 {
	kept := 0
	for i, e := range positions {
		pair := [2]search.Player{perfectPlayer{j}, perfectPlayer{j}}
		for side, own := range players {
			if len(own) > 0 {
				pair[side] = own[i%len(own)].newPlayer(uint64(i), 0)
			}
		}
		if j.playKPK(c, e.ending, pair) == e.won {
			kept++
		}
	}
	return float64(kept) / float64(len(positions))
}
