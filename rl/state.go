package rl

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
)

// state is all that a run knows between two steps. It is the checkpoint.
type state struct {
	Step, Games int
	Online      *models.Model   // the newest network
	Target      *models.Model   // an earlier one, whose values the returns end in
	Average     *models.Model   // the running mean of Online, which is steadier
	Kept        []*models.Model // earlier Averages, the latest first
	Hall        []*models.Model // of fame, likewise
	Judge       *models.Model   // the teacher's network of features
	Adam        models.Adam
	Memory      []episode // the replay buffer, the oldest first
}

func (r *run) progress(done report) learn.Progress {
	metrics := []learn.Metric{{Name: "loss", Value: done.loss}, {Name: "explore", Value: r.exploration()}}
	if r.lessons() > 0 {
		if r.Step > r.lessons() {
			done.accuracy, done.majority = math.NaN(), math.NaN()
		}
		metrics = append(metrics, learn.Metric{Name: "accuracy", Value: done.accuracy}, learn.Metric{Name: "majority", Value: done.majority})
	}
	return learn.Progress{
		Step: r.Step, Games: r.Games, Planned: r.rounds * r.roundGames,
		Tally: done.tally, Leader: done.leader, Metrics: metrics, Checkpoint: r.checkpoint,
	}
}

func (s *state) checkpoint() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(s)
	return data.Bytes(), err
}

func (r *run) restore(checkpoint []byte) error {
	if checkpoint == nil {
		return nil
	}
	var saved state
	err := gob.NewDecoder(bytes.NewReader(checkpoint)).Decode(&saved)
	if err == nil {
		err = r.fits(&saved)
	}
	if err != nil {
		return fmt.Errorf("the checkpoint is damaged, or of another run: %w", err)
	}
	if r.state = saved; r.Step > r.schooling()+r.rounds {
		return fmt.Errorf("the run already has %d rounds, and these settings allow only %d", r.Step-r.schooling(), r.rounds)
	}
	return nil
}

func (r *run) fits(saved *state) error {
	if saved.Step < 0 || (saved.Judge == nil) != (r.Judge == nil) {
		return errors.New("it has other steps")
	}
	for _, m := range slices.Concat([]*models.Model{saved.Online, saved.Target, saved.Average}, saved.Kept, saved.Hall) {
		if m == nil || !m.SameShape(r.Online) {
			return errors.New("its networks have another shape")
		}
		m.Inputs = r.gym.Inputs // gob reads an empty list as nil, which JSON would write differently
	}
	return nil
}
