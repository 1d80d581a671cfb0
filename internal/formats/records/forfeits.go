package records

import (
	"regexp"
	"strings"
)

// terminationTag is where PGN says why a game ended. A record keeps that there, whatever its format.
const terminationTag = "Termination"

// Infraction marks a game that a side lost because it gave no legal move.
var Infraction = Tag{terminationTag, "rules infraction"}

var (
	timeForfeit  = Tag{terminationTag, "time forfeit"}
	otherForfeit = Tag{terminationTag, "forfeit"}
	// forfeitWords are those of the PGN standard, and then those of tournament managers and servers.
	forfeitWords = regexp.MustCompile(`(?i)forfeit|infraction|abandoned|death|emergency|illegal move|stalled|on time`)
)

// sgfForfeit returns the tag for a result such as B+T or W+Forfeit, and none for any other.
func sgfForfeit(result string) []Tag {
	switch _, reason, _ := strings.Cut(result, "+"); reason {
	case "T", "Time":
		return []Tag{timeForfeit}
	case "F", "Forfeit":
		return []Tag{otherForfeit}
	}
	return nil
}

// termination returns why the game ended, or "" if its file does not say.
func (r *Record) termination() string { return (&tagged{tags: r.Tags}).tag(terminationTag) }

// Forfeited reports whether the game was decided off the board, as by a crash, an illegal move or the clock.
// Its Result then counts in a tournament, but says nothing of its positions.
func (r *Record) Forfeited() bool { return !r.Finished && forfeitWords.MatchString(r.termination()) }

// HasOutcome reports whether the game has a Result that may be learned from.
func (r *Record) HasOutcome() bool { return r.Result != nil && !r.Forfeited() }
