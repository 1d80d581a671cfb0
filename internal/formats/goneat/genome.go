// Package goneat reads and writes the genomes of the goNEAT library, in its plain and YAML forms.
package goneat

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/spar/spar/internal/base/files"
)

// Genome is a goNEAT genome.
type Genome struct {
	ID      int        `yaml:"id"`
	Traits  []trait    `yaml:"traits"`
	Nodes   []node     `yaml:"nodes"`
	Genes   []gene     `yaml:"genes"`
	Modules []struct{} `yaml:"modules,omitempty"`
}

type trait struct {
	ID     int        `yaml:"id"`
	Params [8]float64 `yaml:"params,flow"`
}

type node struct {
	ID         int    `yaml:"id"`
	Trait      int    `yaml:"trait_id"`
	Kind       string `yaml:"type"`
	Activation string `yaml:"activation"`
}

type gene struct {
	From       int     `yaml:"src_id"`
	To         int     `yaml:"tgt_id"`
	Weight     float64 `yaml:"weight"`
	Trait      int     `yaml:"trait_id"`
	Innovation int     `yaml:"innov_num"`
	Mutation   float64 `yaml:"mut_num"`
	Recurrent  bool    `yaml:"recurrent"`
	Enabled    bool    `yaml:"enabled"`
}

// The kinds of node, in the order of their numbers in the plain form.
const (
	hidden = "HIDN"
	input  = "INPT"
	output = "OUTP"
	bias   = "BIAS"
)

var kinds = []string{hidden, input, output, bias}

type document struct {
	Genome *Genome `yaml:"genome"`
}

// usualActivation is that of a node which names none.
const usualActivation = "SigmoidSteepened" + suffix

const maxLines = 500_000

var (
	plainStart = regexp.MustCompile(`(?im)^\s*genomestart\b`)
	yamlStart  = regexp.MustCompile(`(?m)^genome\s*:`)
)

// Is reports whether a text begins as a genome does.
func Is(text []byte) bool {
	return plainStart.Match(text) || yamlStart.Match(text)
}

// Parse reads a genome in either form.
func Parse(text []byte) (*Genome, error) {
	if err := files.CheckItems(text, maxLines); err != nil {
		return nil, err
	}
	if plainStart.Match(text) {
		return parsePlain(string(text))
	}
	d := document{new(Genome)}
	if err := yaml.Unmarshal(text, &d); err != nil {
		return nil, fmt.Errorf("the genome is damaged: %.200s", err.Error())
	}
	if d.Genome == nil {
		return nil, errors.New("the genome is empty")
	}
	for i, n := range d.Genome.Nodes {
		d.Genome.Nodes[i].Activation = cmp.Or(n.Activation, usualActivation)
	}
	return d.Genome, nil
}

func parsePlain(text string) (*Genome, error) {
	g, ended := new(Genome), false
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "/*") {
			continue
		}
		var err error
		word, rest := strings.ToLower(fields[0]), strings.Join(fields[1:], " ")
		switch {
		case ended:
			err = errors.New("the file goes on after its genome: keep just one")
		case word == "genomestart" || word == "trait":
		case word == "genomeend":
			ended = true
		case word == "node":
			err = g.parseNode(rest)
		case word == "gene":
			var e gene
			_, err = fmt.Sscanln(rest, &e.Trait, &e.From, &e.To, &e.Weight, &e.Recurrent, &e.Innovation, &e.Mutation, &e.Enabled)
			g.Genes = append(g.Genes, e)
		default:
			err = errors.New("it is no part of a genome")
		}
		if err != nil {
			return nil, fmt.Errorf("line %d, %.40q: %w", i+1, line, err)
		}
	}
	if !ended {
		return nil, errors.New("the genome is cut short: it has no genomeend")
	}
	return g, nil
}

func (g *Genome) parseNode(text string) error {
	var n node
	var sensor, kind uint
	if len(strings.Fields(text)) == 4 {
		text += " " + usualActivation
	}
	if _, err := fmt.Sscanln(text, &n.ID, &n.Trait, &sensor, &kind, &n.Activation); err != nil {
		return err
	}
	if kind >= uint(len(kinds)) {
		return fmt.Errorf("%d is not a kind of node", kind)
	}
	n.Kind = kinds[kind]
	g.Nodes = append(g.Nodes, n)
	return nil
}

// YAML writes the genome in that form.
func (g *Genome) YAML() ([]byte, error) { return yaml.Marshal(document{g}) }

// Plain writes the genome in that form.
func (g *Genome) Plain() ([]byte, error) {
	var text bytes.Buffer
	fmt.Fprintln(&text, "genomestart", g.ID)
	for _, t := range g.Traits {
		fmt.Fprintln(&text, "trait", t.ID, strings.Trim(fmt.Sprint(t.Params), "[]"))
	}
	for _, n := range g.Nodes {
		kind := slices.Index(kinds, n.Kind)
		fmt.Fprintln(&text, "node", n.ID, n.Trait, kind%2, kind, n.Activation) // the odd kinds are sensors
	}
	for _, e := range g.Genes {
		fmt.Fprintln(&text, "gene", e.Trait, e.From, e.To, e.Weight, e.Recurrent, e.Innovation, e.Mutation, e.Enabled)
	}
	fmt.Fprintln(&text, "genomeend", g.ID)
	return text.Bytes(), nil
}
