package protocols

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spar/spar/games"
)

// ggfClock is one side's time in a game of GGF. The zero clock sets no limit.
type ggfClock struct {
	runs            bool
	left, increment time.Duration
}

var (
	ggfClocks = regexp.MustCompile(`\bT([IBW])\[([^\]]*)\]`)
	ggfMoves  = regexp.MustCompile(`\b([BW])\[([^\]]*)\]`)
)

// clocksOf returns the clocks at the end of a game. TI is that of both sides, and TB and TW that of one. Each is
// written as time/increment/extension. The extension is only a grace after the game is lost on time.
func clocksOf(game string) (clocks [2]ggfClock) {
	written := map[string]string{}
	for _, parts := range ggfClocks.FindAllStringSubmatch(game, -1) {
		written[parts[1]] = parts[2]
	}
	for side, letter := range []string{"B", "W"} {
		parts := strings.Split(cmp.Or(written[letter], written["I"])+"/", "/")
		clock := ggfClock{left: ggfTime(parts[0]), increment: ggfTime(parts[1])}
		clock.runs = clock.left+clock.increment > 0
		clocks[side] = clock
	}
	for _, parts := range ggfMoves.FindAllStringSubmatch(game, -1) {
		clocks[games.Side(strings.Index("BW", parts[1]))].spend(parts[2])
	}
	return clocks
}

// spend takes a move that is written as MOVE/value/time.
func (c *ggfClock) spend(move string) {
	c.left += c.increment - ggfTime(strings.Split(move+"//", "/")[2])
}

// ggfTime reads hours:minutes:seconds, of which the first two may be left out and the last is any decimal. What
// is no time is 0.
func ggfTime(text string) time.Duration {
	const longest = 1e9                 // seconds, which a Duration can hold
	text, _, _ = strings.Cut(text, ",") // a number of moves may follow
	total := 0.0
	for part := range strings.SplitSeq(text, ":") {
		count, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || !(count >= 0) {
			return 0
		}
		total = float64(60*total) + count
	}
	return seconds(min(total, longest))
}
