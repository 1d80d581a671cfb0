package learn

import (
	"errors"
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/settings"
)

// Idle returns an error that says what would give a setting an effect on a run, or nil if it has one.
func Idle(learner Learner, game *games.Game, key string) error {
	_, options := names.Split(learner.Shared().Init)
	for option := range names.Options(options) {
		if key == "init" && option != "depth" {
			return fmt.Errorf("the option %s has no effect on init, which takes only an agent's weights and depth", option)
		}
	}
	if key == "play-off" && learner.Shared().PlayOff > 0 && !HasPlayOff(learner) {
		return errors.New("play-off has no effect here, since the run ends with one model: it needs init")
	}
	if key == "hold-out" && !ReadsGames(learner) {
		return errors.New("hold-out has no effect here: it needs a file of openings or of games")
	}
	return settings.Of(learner).Idle(key, settings.Facts{
		settings.HasBoard:      len(game.Board().Cells) > 0,
		settings.HasFeatures:   len(game.Features()) > 0,
		settings.HasUnscaled:   len(game.Unscaled()) > 0,
		settings.HasSymmetries: len(game.Symmetries()) > 1,
		settings.HasSolver:     game.HasSolver(),
	})
}
