package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/models"
)

// Results are one model's games against each of the task's Opponents.
type Results []arena.Outcomes

// All returns the games against all opponents.
func (r Results) All() arena.Outcomes { return slices.Concat(r...) }

// Play has each candidate play some games. They all get the same opponents and openings, so that luck
// favours none of them. [Self] stands for the last step's leader, or before that for the first candidate.
func (t *Task) Play(ctx context.Context, candidates []*models.Model, games int) ([]Results, error) {
	pairings, err := t.scheduleStep(len(candidates), games)
	if err != nil {
		return nil, err
	}
	t.playsLeader = slices.ContainsFunc(t.settings.Opponents, IsOwn)
	results, err := t.play(ctx, candidates, cmp.Or(t.leader, candidates[0]), pairings)
	for _, result := range results {
		t.count(result...)
	}
	return results, err
}

// scheduleStep returns new games for each of some players, if the step has that many left.
func (t *Task) scheduleStep(players, games int) ([]pairing, error) {
	left := t.plan.Games - t.tally.Games
	if t.Round() < 0 {
		left = 0
	}
	if players < 1 || games < 1 || players*games > left {
		return nil, faultf("the learner asks for %d games, and its plan leaves this step %d", players*games, left)
	}
	seed := random.Derive(t.settings.Seed, random.Training)
	if t.schedules > 0 {
		seed = random.Derive(seed, random.Training, uint64(t.schedules))
	}
	t.schedules++
	return t.schedule(seed, t.Round(), games), nil
}

func (t *Task) count(played ...arena.Outcomes) {
	for _, outcomes := range played {
		t.countTally(outcomes.Tally())
	}
}

// CountPlay stands for a call of [Task.Play] that a part has made on another machine.
func (t *Task) CountPlay(games arena.Tally) {
	t.playsLeader = slices.ContainsFunc(t.settings.Opponents, IsOwn)
	t.countTally(games)
}

func (t *Task) countTally(games arena.Tally) {
	t.tally = t.tally.Add(games)
	t.Games += games.Games
}

func (t *Task) play(ctx context.Context, candidates []*models.Model, leader *models.Model, pairings []pairing) ([]Results, error) {
	all := candidates
	if !slices.Contains(all, leader) {
		all = append(slices.Clip(all), leader)
	}
	players, err := t.compile(ctx, all)
	if err != nil {
		return nil, err
	}
	matches, err := t.matches(players[:len(candidates)], players[slices.Index(all, leader)], pairings)
	if err != nil {
		return nil, err
	}
	played, err := t.venue.Play(ctx, matches...)
	if err != nil {
		return nil, err
	}
	results := make([]Results, len(candidates))
	for i := range results {
		results[i] = make(Results, len(t.Opponents))
		for n, p := range pairings {
			results[i][p.opponent] = append(results[i][p.opponent], played[i*len(pairings)+n]...)
		}
	}
	return results, nil
}

// compile makes an agent of each model, on all workers.
func (t *Task) compile(ctx context.Context, candidates []*models.Model) ([]*agents.Agent, error) {
	if i := slices.Index(candidates, nil); i >= 0 {
		return nil, faultf("the learner's candidate %d of %d is nil", i+1, len(candidates))
	}
	players := make([]*agents.Agent, len(candidates))
	return players, t.Arena.Each(ctx, len(candidates), func(_ context.Context, _ games.Cursor, i int) (err error) {
		if players[i], err = agents.FromModel(t.Game, "the learner", candidates[i]); err != nil {
			return faultf("a model in training: %w", err)
		}
		players[i].Options = t.Options()
		return nil
	})
}

// matches returns each player's match in each pairing, player by player.
func (t *Task) matches(players []*agents.Agent, self *agents.Agent, pairings []pairing) ([]arena.Match, error) {
	matches := make([]arena.Match, len(players)*len(pairings))
	for n, p := range pairings {
		opponent, err := t.opponentIn(p, players, self)
		if err != nil {
			return nil, err
		}
		for i, player := range players {
			p.match.A, p.match.B = player, opponent
			matches[i*len(pairings)+n] = p.match
		}
	}
	return matches, nil
}
