package kalah_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
)

func TestKeepsThePromisesAndFollowsTheSlowRules(t *testing.T) {
	testgames.Keeps(t, kalah.Game, 20)
	testgames.Follows(t, kalah.Game, 200, slowMoves)
}

// slowMoves sows round one ring of 14 places, which begins at South's first pit.
func slowMoves(position string) (next []string) {
	var before [14]int
	for i, seeds := range strings.Split(strings.Replace(position[2:], "/", ",", 1), ",") {
		before[i] = must.Get(strconv.Atoi(seeds))
	}
	side := strings.Index("SN", position[:1])
	store := 7*side + 6
	for pit := store - 6; pit < store; pit++ {
		if before[pit] == 0 {
			continue
		}
		ring, at := before, pit
		ring[pit] = 0
		for hand := before[pit]; hand > 0; {
			if at = (at + 1) % 14; at != (store+7)%14 {
				ring[at]++
				hand--
			}
		}
		if at >= store-6 && at < store && ring[at] == 1 && ring[12-at] > 0 {
			ring[store] += 1 + ring[12-at]
			ring[at], ring[12-at] = 0, 0
		}
		for i, isOver := 0, slices.Max(ring[:6]) == 0 || slices.Max(ring[7:13]) == 0; isOver && i < 6; i++ {
			ring[6], ring[i] = ring[6]+ring[i], 0
			ring[13], ring[7+i] = ring[13]+ring[7+i], 0
		}
		mover := "NS"[side]
		if at == store {
			mover = position[0]
		}
		text := fmt.Sprintf("%c:%d/%d", mover, ring[:7], ring[7:])
		next = append(next, strings.NewReplacer("[", "", "]", "", " ", ",").Replace(text))
	}
	return next
}
