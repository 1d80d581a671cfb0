package compare

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/search"
)

// A control is an entrant that learns nothing: a fixed agent, or the founders of a way to learn.

// isAgent reports whether an entrant that is no learner, recipe or algorithm is a fixed agent. A run folder stands for its settings.
func isAgent(spec string, catalog agents.Catalog) bool {
	name, _ := names.Split(spec)
	if catalog.File(name) == "" {
		return true
	}
	info, err := os.Stat(name)
	if err != nil || info.IsDir() || filepath.Ext(name) == ".toml" {
		return false
	}
	_, err = config.ReadSource(name)
	return err != nil
}

// enterAgent adds a fixed agent to the plan.
func (s *Setup) enterAgent(e entrant, tools study.Tools) error {
	if e.name != e.agent && slices.Contains([]string{s.Plan.Against, "wpc", "random"}, e.name) {
		return fmt.Errorf("the tournament has another agent named %s: choose another label", e.name)
	}
	tools.Env.Agents.AllowEngine(e.agent)
	agent, err := tools.Env.Agents.Load(tools.Env.Game, e.agent, search.Options{})
	if err != nil {
		return err
	}
	if s.Local == nil {
		_, s.Local = agent.Pack()
	}
	s.Plan.Controls[e.name] = study.Control{Agent: e.agent}
	s.configs = append(s.configs, nil)
	return nil
}

// enterFounders adds an entrant's untrained models to the plan.
func (s *Setup) enterFounders(ctx context.Context, e entrant, tools study.Tools) error {
	resolved, err := e.resolve(ctx, tools)
	if err != nil {
		return err
	}
	model, err := resolved.Untrained(ctx, tools.Env)
	if err != nil {
		return err
	}
	if _, err := model.Compile(tools.Env.Game); err != nil {
		return fmt.Errorf("its learner has no model before its first step: %w", err)
	}
	s.Plan.Controls[e.name] = study.Control{FoundersOf: e.foundersOf}
	s.configs = append(s.configs, resolved)
	return nil
}

// prepareControls keeps what the controls need in the study. The first entrants are there already, though they may lack seeds.
func (s *Setup) prepareControls(ctx context.Context, lab *study.Lab, first int) (err error) {
	for i, name := range s.Plan.Entrants {
		control, isControl := s.Plan.Controls[name]
		switch {
		case isControl && control.IsFounders():
			err = s.prepareFounders(ctx, lab, i)
		case isControl && i >= first:
			control.Agent, err = config.KeepAgent(control.Agent, lab.ControlDir(i), lab.Env.Agents)
			s.Plan.Controls[name] = control
		}
		if err != nil {
			return fmt.Errorf("entrant %s: %w", name, err)
		}
	}
	return nil
}

// prepareFounders keeps an entrant's settings, as a run that never begins, and beside them its untrained model for each seed.
func (s *Setup) prepareFounders(ctx context.Context, lab *study.Lab, entrant int) error {
	folder, err := runs.Ensure(lab.ControlDir(entrant), s.configs[entrant], lab.Env)
	if err != nil {
		return err
	}
	defer folder.Close()
	for n := range uint64(s.Plan.Seeds) {
		seed := s.Plan.Seed + n
		path := founderFile(lab, entrant, seed)
		if files.Has(path) {
			continue
		}
		seeded, err := s.configs[entrant].With(seedLayer(seed))
		if err != nil {
			return err
		}
		model, err := seeded.Untrained(ctx, lab.Env)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := model.Write(&text); err != nil {
			return err
		}
		if err := files.Write(path, text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func founderFile(lab *study.Lab, entrant int, seed uint64) string {
	return filepath.Join(lab.ControlDir(entrant), fmt.Sprintf("seed-%d.json", seed))
}

// controlAgent returns the agent that stands for a control with a seed.
func (c *comparison) controlAgent(i int, seed uint64) (*agents.Agent, error) {
	name, number := c.entrants[i], c.numbers[i]
	if c.Controls[name].IsFounders() {
		return c.Agent(founderFile(c.Lab, number, seed), seedName(name, seed), search.Options{Depth: c.Depth})
	}
	return c.fixedAgent(c.Controls[name].Agent, c.ControlDir(number), name)
}

// fixedAgent loads an agent whose files are kept in a folder.
func (c *comparison) fixedAgent(spec, dir, name string) (*agents.Agent, error) {
	agent, err := c.Agent(config.LocateAgent(spec, dir, c.Env.Agents), name, search.Options{Depth: c.Depth})
	if err != nil && !c.IsClaimed() && engines.Is(spec) { // a report plays no games
		return &agents.Agent{Name: name}, nil
	}
	return agent, err
}

// learners returns the names and the trials of the entrants that are no controls.
func (c *comparison) learners() (entrants []string, trials [][]trial) {
	for i, name := range c.entrants {
		if !c.IsControl(name) {
			entrants = append(entrants, name)
			trials = append(trials, c.trials[i])
		}
	}
	return entrants, trials
}

// describeControls says in a sentence for each control what it is.
func (c *comparison) describeControls() string {
	var all []string
	for _, name := range c.entrants {
		control, isControl := c.Controls[name]
		switch agent := config.CopyPrefix.ReplaceAllString(control.Agent, ""); {
		case !isControl:
		case control.IsFounders():
			all = append(all, fmt.Sprintf("The control %s was the untrained model of %s, as it starts with each seed.", name, control.FoundersOf))
		case agent == name:
			all = append(all, fmt.Sprintf("The control %s was a fixed agent, tested on each seed's openings.", name))
		default:
			all = append(all, fmt.Sprintf("The control %s was the fixed agent %s, tested on each seed's openings.", name, agent))
		}
	}
	return sentences(all...)
}
