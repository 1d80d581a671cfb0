//go:build !js

package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/suggest"
)

func (p *program) gamesCommand() *urfave.Command {
	return &urfave.Command{
		Name:   "games",
		Usage:  "list the games and their sizes",
		Flags:  []urfave.Flag{jsonFlag()},
		Action: func(c *urfave.Context) error { return p.print(c, gamesResult{p.families()}) },
	}
}

type gamesResult struct {
	Games []family `json:"games"`
}

// family is a game in all its sizes.
type family struct {
	Name      string   `json:"name"`
	Sizes     []int    `json:"sizes"`
	UsualSize *int     `json:"usual_size"`
	Names     []string `json:"names"` // with each size spelled out
}

func (p *program) families() []family {
	all := []family{}
	bySize := slices.SortedStableFunc(slices.Values(p.games), func(a, b *games.Game) int { return a.Size() - b.Size() })
	for _, name := range p.familyNames() {
		f := family{Name: name, Sizes: []int{}}
		for _, game := range bySize {
			if game.Family() != name {
				continue
			}
			f.Names = append(f.Names, game.FullName())
			if game.Size() > 0 {
				f.Sizes = append(f.Sizes, game.Size())
			}
			if game.Size() > 0 && game.IsNamed(name) {
				f.UsualSize = new(game.Size())
			}
		}
		all = append(all, f)
	}
	return all
}

func (r gamesResult) describe(w io.Writer) {
	fmt.Fprintln(w, "game\tstands for\tsizes")
	for _, f := range r.Games {
		switch {
		case len(f.Sizes) == 0:
			fmt.Fprintf(w, "%s\t\t\n", f.Name)
		case f.UsualSize == nil:
			fmt.Fprintf(w, "%s\t\t%s\n", f.Name, strings.Join(f.Names, " "))
		default:
			fmt.Fprintf(w, "%s\t%s-%d\t%s\n", f.Name, f.Name, *f.UsualSize, strings.Join(f.Names, " "))
		}
	}
}

func (p *program) familyNames() (names []string) {
	for _, game := range p.games {
		if !slices.Contains(names, game.Family()) {
			names = append(names, game.Family())
		}
	}
	return names
}

// gameNames returns all that a game may be called.
func (p *program) gameNames() (names []string) {
	for _, game := range p.games {
		names = append(names, slices.Compact([]string{game.Name(), game.FullName()})...)
	}
	return names
}

func (p *program) game(name string) (*games.Game, error) {
	if game := games.Find(p.games, name); game != nil {
		return game, game.Err()
	}
	for _, f := range p.families() {
		if size, isOf := strings.CutPrefix(name, f.Name+"-"); isOf && size != "" && strings.Trim(size, "0123456789x") == "" {
			return nil, wrongCall{fmt.Errorf("%s has no size %.20s: choose from %s", f.Name, size, strings.Join(f.Names, ", "))}
		}
	}
	known := p.gameNames()
	if !strings.ContainsAny(name, "0123456789") {
		known = p.familyNames()
	}
	return nil, wrongCall{suggest.Unknown("game", name, known)}
}

// withGame returns the action of a command whose first argument is a game.
func (p *program) withGame(action func(*urfave.Context, *games.Game) error) urfave.ActionFunc {
	return func(c *urfave.Context) error {
		game, err := p.game(c.Args().First())
		if err != nil {
			return err
		}
		return action(c, game)
	}
}
