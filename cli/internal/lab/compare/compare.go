// Package compare trains several entrants over several seeds, and says which is better and how
// sure that is.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/cli/internal/lab/tournament"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

// Name is that of every comparison's plan.
const Name = "compare"

// Request is a comparison as the user asked for it.
type Request struct {
	Entrants []string        // each [LABEL=]NAME[,KEY=VALUE...]; by default, evolve and train
	Shared   []config.Source // settings for all that have them
	Vary     []string        // each KEY=A,B,C
	Seeds    int
	Games    int    // of the evaluation; 0 is in proportion to the budget
	Against  string // the opponent in it, if not the game's usual one
}

// Setup is a request that has been checked.
type Setup struct {
	Plan         study.Plan
	Local        error // why it cannot run on other machines, if it cannot
	Warnings     []string
	configs      []*config.Run // of each entrant; nil for a fixed agent
	budgetBefore int           // of the runs, if the plan gives them a new one
}

// Check finds what would stop a comparison, without doing its work.
func (r Request) Check(ctx context.Context, tools study.Tools) (*Setup, error) {
	all, sweeps, err := r.entrants(ctx, tools)
	if err != nil {
		return nil, err
	}
	if len(all) < 2 {
		return nil, errors.New("a comparison needs two entrants: give --entrant again, or --vary a setting")
	}
	if err := checkSize(len(all), r.Seeds); err != nil {
		return nil, err
	}
	setup := newSetup(study.Plan{Name: Name, Game: tools.Env.Game.Name(), Seeds: r.Seeds, Sweeps: sweeps})
	if err := setup.planOpponent(r.Against, tools); err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	for _, e := range all {
		if err := setup.enter(ctx, e, tools); err != nil {
			return nil, err
		}
	}
	for _, source := range r.Shared {
		setup.Plan.Shared = append(setup.Plan.Shared, source.Keys()...)
	}
	setup.planTest(r.Games)
	setup.Warnings, err = config.CheckEffects(r.Shared, func(key string) error { return idleInAll(ctx, all, key, tools) })
	return setup, err
}

// newSetup begins with a plan that it can add to, and leaves the original as it is.
func newSetup(plan study.Plan) *Setup {
	s := &Setup{Plan: plan}
	s.Plan.Own, s.Plan.Controls = map[string]map[string]string{}, map[string]study.Control{}
	maps.Copy(s.Plan.Own, plan.Own)
	maps.Copy(s.Plan.Controls, plan.Controls)
	return s
}

// learners returns the configs of the entrants that are no controls.
func (s *Setup) learners() (configs []*config.Run) {
	for i, resolved := range s.configs {
		if !s.Plan.IsControl(s.Plan.Entrants[i]) {
			configs = append(configs, resolved)
		}
	}
	return configs
}

func checkSize(entrants, seeds int) error {
	const others = 3 // in the tournament: the opponent of the test, wpc and random
	if most := tournament.MaxAgents - others; entrants*seeds > most {
		return fmt.Errorf("%d entrants over %d seeds are past the limit of %d runs", entrants, seeds, most)
	}
	return nil
}

func (s *Setup) planOpponent(spec string, tools study.Tools) error {
	s.Plan.Against = cmp.Or(spec, recipes.Opponent(tools.Env.Game))
	agent, err := tools.Env.Agents.Load(tools.Env.Game, s.Plan.Against, search.Options{})
	if err == nil && s.Local == nil {
		_, s.Local = agent.Pack()
	}
	return err
}

func (s *Setup) enter(ctx context.Context, e entrant, tools study.Tools) error {
	if slices.Contains(s.Plan.Entrants, e.name) {
		return fmt.Errorf("entrant %q is named twice", e.name)
	}
	var err error
	switch {
	case e.agent != "":
		err = s.enterAgent(e, tools)
	case e.foundersOf != "":
		err = s.enterFounders(ctx, e, tools)
	default:
		err = s.enterLearner(ctx, e, tools)
	}
	if err != nil {
		return fmt.Errorf("entrant %s: %w", e.name, err)
	}
	s.Plan.Entrants = append(s.Plan.Entrants, e.name)
	return nil
}

func (s *Setup) enterLearner(ctx context.Context, e entrant, tools study.Tools) error {
	resolved, err := e.resolve(ctx, tools)
	if err != nil {
		return err
	}
	if _, err := resolved.Prepare(ctx, tools.Env); err != nil {
		return err
	}
	if len(e.own) > 0 {
		s.Plan.Own[e.name] = map[string]string{}
	}
	for key, value := range e.own {
		s.Plan.Own[e.name][key] = fmt.Sprint(value)
	}
	s.configs = append(s.configs, resolved)
	s.Local = cmp.Or(s.Local, resolved.Local())
	if resolved.Note != "" {
		s.Plan.Notes = append(s.Plan.Notes, e.name+": "+resolved.Note)
	}
	return nil
}

// planTest decides how the champions are measured. With no games asked for, they are in proportion to the budget.
func (s *Setup) planTest(games int) {
	const (
		share        = 25 // so that a test costs a small part of a run
		fewest, most = 200, 2000
	)
	first := s.learners()[0].Settings.Shared()
	s.Plan.Seed, s.Plan.MaxPlies, s.Plan.Games = first.Seed, first.MaxPlies, games
	if games == 0 {
		s.Plan.Games = min(max(cmp.Or(first.Budget, most*share)/share, fewest), most)
		s.Plan.Games -= s.Plan.Games % 2
	}
	for _, resolved := range s.learners() {
		s.Plan.Depth = max(s.Plan.Depth, resolved.Settings.Shared().Depth)
		if resolved.Settings.Shared().MaxPlies != first.MaxPlies { // with no limit in common, the test has the game's own
			s.Plan.MaxPlies = 0
		}
	}
}

func (r Request) entrants(ctx context.Context, tools study.Tools) (all []entrant, _ []study.Sweep, err error) {
	grid, err := parseGrid(r.Vary, r.Shared)
	if err != nil {
		return nil, nil, err
	}
	named := len(r.Entrants) > 0
	if !named {
		r.Entrants = recipes.Rivals().Names()
	}
	for _, spec := range r.Entrants {
		e, err := newEntrant(ctx, spec, all, tools)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, e)
	}
	if !slices.ContainsFunc(all, func(e entrant) bool { return e.agent == "" && e.foundersOf == "" }) {
		return nil, nil, errors.New("a comparison needs an entrant that learns: to compare fixed agents alone, use tournament")
	}
	for _, a := range grid {
		if err := checkKnown(all, a.key); err != nil {
			return nil, nil, err
		}
	}
	if !named && len(grid) > 0 {
		all = slices.DeleteFunc(all, func(e entrant) bool { return len(grid.of(e)) == 0 })
	}
	for _, source := range r.Shared {
		if err := share(all, source); err != nil {
			return nil, nil, err
		}
	}
	if err := level(all, tools); err != nil {
		return nil, nil, err
	}
	return grid.vary(ctx, all, tools)
}

// Prepare makes the folder of every run, so that the comparison depends on no file outside its own.
func (s *Setup) Prepare(ctx context.Context, lab *study.Lab) (err error) {
	if lab.Against, err = config.KeepAgent(lab.Against, lab.Dir, lab.Env.Agents); err != nil {
		return err
	}
	if err := s.prepareControls(ctx, lab, 0); err != nil {
		return err
	}
	lab.Controls = s.Plan.Controls
	return s.eachRun(lab.Prepare)
}

// eachRun visits the name and the config of every run.
func (s *Setup) eachRun(visit func(name string, resolved *config.Run) error) error {
	for n := range uint64(s.Plan.Seeds) {
		seed := s.Plan.Seed + n
		for i, resolved := range s.configs {
			if s.Plan.IsControl(s.Plan.Entrants[i]) {
				continue
			}
			seeded, err := resolved.With(seedLayer(seed))
			if err != nil {
				return err
			}
			if err := visit(runName(i, seed), seeded); err != nil {
				return err
			}
		}
	}
	return nil
}

func seedLayer(seed uint64) settings.Layer {
	return settings.Layer{"seed": settings.Typed(fmt.Sprint(seed))}
}

// runNames returns those of a plan's runs, in the order in which they are taken.
func runNames(plan study.Plan) (all []string) {
	for n := range uint64(plan.Seeds) {
		for i, name := range plan.Entrants {
			if !plan.IsControl(name) {
				all = append(all, runName(i, plan.Seed+n))
			}
		}
	}
	return all
}

func runName(entrant int, seed uint64) string {
	return fmt.Sprintf("entrant-%d-seed-%d", entrant+1, seed)
}
