package compare

import (
	"strings"
	"testing"
)

func TestEntrantsMoreThanThreePercentApartAreCalledUnequal(t *testing.T) {
	entrants := []Score{{Name: "train", GamesPlayed: 3972}, {Name: "evolve", GamesPlayed: 3900}}
	if warning := unequalGames(entrants); warning != "" {
		t.Error(warning)
	}
	entrants[1].GamesPlayed = 3800
	if warning := unequalGames(entrants); !strings.Contains(warning, "evolve played 3,800, and train played 3,972") {
		t.Errorf("it said %q", warning)
	}
}
