package study

import "regexp"

// Extension is a change to a comparison that had begun. It may have been chosen in view of the results,
// so it is reported with them.
type Extension struct {
	SeedsBefore int      `json:"seeds_before"`
	Seeds       int      `json:"seeds"`              // fewer than before, if unfinished ones were taken back
	Entrants    []string `json:"entrants,omitempty"` // those that were added
	// Unrecorded marks one from a study of format 2, which does not say what it added.
	Unrecorded bool `json:"unrecorded,omitempty"`
}

// Before returns the plan as it was when it had only its first n extensions.
func (p *Plan) Before(n int) Plan {
	earlier := *p
	earlier.Extensions = p.Extensions[:n]
	if n < len(p.Extensions) {
		earlier.Seeds = p.Extensions[n].SeedsBefore
	}
	for _, e := range p.Extensions[n:] {
		earlier.Entrants = earlier.Entrants[:len(earlier.Entrants)-len(e.Entrants)]
	}
	return earlier
}

func (p *Plan) hasSoundExtensions() bool {
	const fewest = 2 // seeds, and entrants, of any comparison
	entrants := len(p.Entrants)
	for _, e := range p.Extensions {
		entrants -= len(e.Entrants)
		if min(e.SeedsBefore, e.Seeds, entrants) < fewest {
			return false
		}
	}
	return true
}

var extendingCommand = regexp.MustCompile(`\n.* --?(seeds|entrant)\b`)

// inferExtensions finds those of a study of format 2, in which each left only a line in the Command.
func (p *Plan) inferExtensions() {
	if p.Format != 2 {
		return
	}
	for range extendingCommand.FindAllString(p.Command, -1) {
		p.Extensions = append(p.Extensions, Extension{SeedsBefore: p.Seeds, Seeds: p.Seeds, Unrecorded: true})
	}
}
