//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/goneat"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

type exporter func(*games.Game, *models.Model) ([]byte, error)

var exporters = map[string]exporter{
	"dot":         drawn(func(n *report.Network) ([]byte, error) { return n.DOT(), nil }),
	"svg":         drawn(picture(report.SVG)),
	"pdf":         drawn(picture(report.PDF)),
	"goneat":      asGenome((*goneat.Genome).Plain),
	"goneat-yaml": asGenome((*goneat.Genome).YAML),
}

func exportFormats() []string { return append(slices.Sorted(maps.Keys(exporters)), webFormat) }

func asGenome(write func(*goneat.Genome) ([]byte, error)) exporter {
	return func(game *games.Game, model *models.Model) ([]byte, error) {
		genome, err := goneat.FromModel(game, model)
		if err != nil {
			return nil, err
		}
		return write(genome)
	}
}

func picture(format report.Format) func(*report.Network) ([]byte, error) {
	return func(network *report.Network) ([]byte, error) {
		importance, err := network.Importance()
		if err != nil {
			return nil, err
		}
		drawing, _ := network.Drawing(importance)
		return format.Render(drawing)
	}
}

func drawn(write func(*report.Network) ([]byte, error)) exporter {
	return func(game *games.Game, model *models.Model) ([]byte, error) {
		if network := report.NewNetwork(game, model); network != nil {
			return write(network)
		}
		return nil, errors.New("it is an n-tuple or pattern network, which has tables and no nodes or links")
	}
}

func (p *program) exportCommand() *urfave.Command {
	return &urfave.Command{
		Name: "export", ArgsUsage: "AGENT",
		Usage: "write a learned agent as a web site, or its network to standard output",
		Description: "web is a folder for any static host, in which the agent plays in the visitor's browser. It is built with Go. " +
			"dot has every link. A picture of a large network has a card for each of the nodes that matter most.",
		Flags: []urfave.Flag{
			textFlag("format", "dot", "write it as `FORMAT`: "+strings.Join(exportFormats(), ", ")),
			textFlag("out", "", "write the web site in the folder `DIR`"),
			switchFlag("force", "replace the web site in that folder, if there is one"),
		},
		Action: p.export,
	}
}

func (p *program) export(c *urfave.Context) error {
	spec, export := c.Args().First(), exporters[c.String("format")]
	switch {
	case c.String("format") == webFormat:
		return p.exportSite(c, spec)
	case export == nil:
		return wrongCall{suggest.Unknown("format", c.String("format"), exportFormats())}
	case c.IsSet("out") || c.IsSet("force"):
		return wrongCall{errors.New("--out and --force have no effect without --format web: other formats go to standard output")}
	}
	if _, options := names.Split(spec); options != "" {
		return wrongCall{fmt.Errorf("%s has no effect on export, since only --format web holds more than the network: "+
			"give options to a command in which the agent plays, such as match", strings.TrimPrefix(options, ","))}
	}
	game, err := p.gameOf(spec)
	if err != nil {
		return err
	}
	agent, err := p.agents.Load(game, spec, search.Options{})
	if err != nil {
		return refused(err)
	}
	if agent.Model == nil {
		return wrongCall{fmt.Errorf("%s is not a network that Spar can write", spec)}
	}
	data, err := export(game, agent.Model)
	if err != nil {
		return fmt.Errorf("%q cannot be written as %s: %w", spec, c.String("format"), err)
	}
	_, err = p.stdout.Write(data)
	return err
}

// gameOf returns the game that a learned agent's file names. A file from another program names none,
// and gets the first that it fits.
func (p *program) gameOf(spec string) (*games.Game, error) {
	name, _ := names.Split(spec)
	path := p.agents.File(name)
	if path == "" {
		return nil, wrongCall{fmt.Errorf("%s is not a learned agent: name an agent file or a run folder", name)}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, refused(err)
	}
	defer file.Close()
	model, err := models.Read(file)
	if err == nil {
		return p.game(model.Game)
	}
	var failures []error
	for _, game := range p.games {
		_, failure := p.agents.Load(game, spec, search.Options{})
		if failure == nil {
			return game, nil
		}
		failures = append(failures, failure)
	}
	return nil, cmp.Or(append(failures, err)...)
}
