// Package measure tests what a run has learned, in games that played no part in making or choosing it: the
// learning curve, and the champion's results, profile, front and rating.
package measure

import (
	"context"
	"slices"

	"github.com/spar/spar/cli/internal/lab/ladder"
	"github.com/spar/spar/learn"
)

// Summary is the end of a run.
type Summary struct {
	GamesPlayed int            `json:"games_played"` // in training and the play-off
	HeldOut     []Figure       `json:"held_out"`
	Profile     []Figure       `json:"profile"`                   // at other depths
	KeptInit    bool           `json:"kept_init,omitempty"`       // the champion is the agent that the run started from
	Decline     *Decline       `json:"decline" strict:"optional"` // if the leader got worse
	Front       *Front         `json:"front" strict:"optional"`   // if the learner keeps one
	Rating      *ladder.Rating `json:"rating" strict:"optional"`  // unless its few games gave the interval no end
}

// Unseen returns the champion's result against the yardstick on unseen openings.
func (s *Summary) Unseen() Figure { return s.HeldOut[1] }

// HasNotLearned reports that the champion is clearly no match for the yardstick, or not clearly better than chance.
func (s *Summary) HasNotLearned() bool {
	isChance := func(f Figure) bool { return f.Opponent == "random" && f.Games >= fewestExamGames && f.ScoreLow <= 0.5 }
	return s.Unseen().ScoreHigh < 0.5 || slices.ContainsFunc(s.HeldOut, isChance)
}

// Figure is the champion's result in games that played no part in making or choosing it.
type Figure struct {
	Opponent   string  `json:"opponent"`
	Openings   string  `json:"openings"` // "start", or as the [Examiner] calls its own
	Depth      int     `json:"depth"`
	SecondBest float64 `json:"second_best"`
	Record
}

// Summarize measures the result of a run. The members of its front have no paths yet.
func (e Examiner) Summarize(ctx context.Context, result learn.Result) (*Summary, error) {
	s := &Summary{GamesPlayed: result.Games, KeptInit: result.KeptInit}
	var err error
	if s.HeldOut, err = e.heldOut(ctx, result); err != nil {
		return nil, err
	}
	if s.Profile, err = e.profile(ctx, result); err != nil {
		return nil, err
	}
	if s.Front, err = e.Front(ctx, result); err != nil {
		return nil, err
	}
	if s.Rating, err = e.rate(ctx, result); err != nil {
		return nil, err
	}
	return s, nil
}
