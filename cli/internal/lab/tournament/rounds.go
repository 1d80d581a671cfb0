package tournament

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/spar/spar/arena"
	"github.com/spar/spar/internal/formats/records"
)

// Rounds is a venue that can be stopped at any time with a fair result. It plays matches of equal length
// side by side: a round is the two games of one opening, in every match.
type Rounds struct {
	Inner    arena.Venue
	Workers  int                        // of Inner; 0 is one on each core
	Progress func(games int)            // is told how many more games have been played
	Record   func(records.Record) error // if not nil, is handed the games of each whole round, in order

	batch int // pairs of games in a call to Inner
}

// Play plays the matches. With an error it returns the rounds that came first and are whole. Counting any
// other games would favour the short ones, a colour or a pairing.
func (r *Rounds) Play(ctx context.Context, matches ...arena.Match) ([]arena.Outcomes, error) {
	played := make([]arena.Outcomes, len(matches))
	whole := make([]arena.Outcomes, len(matches)) // the part of played that is in whole, recorded rounds
	games := matches[0].Games
	pairs := len(matches) * ((games + 1) / 2)
	for done := 0; done < pairs; {
		began := time.Now()
		r.batch = max(r.batch, cmp.Or(r.Workers, runtime.GOMAXPROCS(0)))
		end := min(done+r.batch, pairs)
		if err := r.playPairs(ctx, matches, played, end); err != nil {
			return whole, err
		}
		rounds := end / len(matches)
		ready := min(2*rounds, games)
		for from := len(whole[0]); from < ready; from += 2 {
			to := min(from+2, games)
			if err := r.record(ctx, matches, played, from, to); err != nil {
				return whole, err
			}
			for i := range whole {
				whole[i] = played[i][:to]
			}
		}
		r.resize(end-done, time.Since(began))
		done = end
	}
	return whole, nil
}

// resize fits the batch to the time that some pairs took. A stop loses the batch in hand, so it must be
// short, but each one ends with idle workers.
func (r *Rounds) resize(pairs int, took time.Duration) {
	const shortest, longest = time.Second / 3, time.Second
	if took > longest {
		r.batch /= 2
	} else if took < shortest && pairs == r.batch {
		r.batch *= 2
	}
}

// playPairs adds to the games played until they are the first pairs of the schedule, in which the matches take turns.
func (r *Rounds) playPairs(ctx context.Context, matches []arena.Match, played []arena.Outcomes, pairs int) error {
	var parts []arena.Match
	var owners []int // the match of each part
	for i, part := range matches {
		turns := (pairs + len(matches) - 1 - i) / len(matches)
		part.From += len(played[i])
		part.Games = min(2*turns, part.Games) - len(played[i])
		part.Record = r.Record != nil
		if part.Games > 0 {
			parts = append(parts, part)
			owners = append(owners, i)
		}
	}
	outcomes, err := r.Inner.Play(ctx, parts...)
	if err != nil {
		return err
	}
	games := 0
	for n, i := range owners {
		played[i] = append(played[i], outcomes[n]...)
		games += len(outcomes[n])
	}
	r.Progress(games)
	return nil
}

// record hands over a round, which is the games from one number up to another, and forgets their moves.
func (r *Rounds) record(ctx context.Context, matches []arena.Match, played []arena.Outcomes, from, to int) error {
	if r.Record == nil {
		return nil
	}
	if err := ctx.Err(); err != nil { // writing a game can take longer than playing it
		return err
	}
	for i, m := range matches {
		for n := from; n < to; n++ {
			game := &played[i][n]
			record := records.Record{Transcript: *game.Transcript, Event: "Spar", Result: new(game.Result())}
			record.Players[game.Side], record.Players[game.Side.Other()] = m.A.Name, m.B.Name
			if game.Forfeit != nil {
				record.Tags = []records.Tag{records.Infraction}
			}
			if err := r.Record(record); err != nil {
				return err
			}
			game.Transcript = nil
		}
	}
	return nil
}
