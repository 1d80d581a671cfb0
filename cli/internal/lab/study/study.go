// Package study keeps work of many runs and measurements in a folder. What is finished is not done
// again, so a study goes on after an interruption by being run once more from its top.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/arena"
	"github.com/spar/spar/cli/internal/lab/config"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/recipes"
	"github.com/spar/spar/search"
)

const (
	planFile       = runs.StudyFile // a folder that has it is a study
	runsFolder     = "runs"
	stepsFolder    = "steps"
	controlsFolder = "controls"
	earlierFolder  = "earlier"

	// format is the version of the folder. A change that older versions would misread raises it.
	// Format 2 may name the agent that a comparison is measured against.
	// Format 3 records the extensions of a comparison, keeps its earlier tournaments, and may have controls.
	format = 3
)

var layout = files.Layout{
	Marker: planFile,
	Others: []string{runsFolder, stepsFolder, controlsFolder, earlierFolder, "inputs", "results.csv", report.File, report.Folder},
}

// Plan is what was asked for. A comparison's settings are in its runs.
type Plan struct {
	Format   int      `json:"format"`
	Name     string   `json:"name"` // "compare", or an experiment's
	Game     string   `json:"game"`
	Command  string   `json:"command"` // for people: it is never run
	Seed     uint64   `json:"seed"`
	Quick    bool     `json:"quick,omitempty"`
	Depth    int      `json:"depth,omitempty"`
	MaxPlies int      `json:"max_plies,omitempty"` // of the games that measure
	Games    int      `json:"games,omitempty"`
	Seeds    int      `json:"seeds,omitempty"`
	Entrants []string `json:"entrants,omitempty"`
	Records  []string `json:"records,omitempty"` // copies in the study's folder
	Notes    []string `json:"notes,omitempty"`   // for its report

	Against string   `json:"against,omitempty"` // the opponent in the test, with its files in the study's folder; wpc if empty
	Shared  []string `json:"shared,omitempty"`  // the settings that were given to all entrants
	Sweeps  []Sweep  `json:"sweeps,omitempty"`

	Own      map[string]map[string]string `json:"own,omitempty"`      // the settings that were typed for one entrant, by its name
	Controls map[string]Control           `json:"controls,omitempty"` // the entrants that learn nothing, by name

	Extensions []Extension `json:"extensions,omitempty"` // in order; Seeds, Entrants and Budget are as the last left them
	Budget     int         `json:"budget,omitempty"`     // of every run, once an extension has given one
}

// Control is a fixed agent, or the untrained models of a way to learn.
type Control struct {
	Agent      string `json:"agent,omitempty"`       // with its files in the [Lab.ControlDir]
	FoundersOf string `json:"founders_of,omitempty"` // as it was written
}

// IsFounders reports whether the control has a model for each seed.
func (c Control) IsFounders() bool { return c.Agent == "" }

// IsControl reports whether an entrant learns nothing.
func (p *Plan) IsControl(entrant string) bool {
	_, is := p.Controls[entrant]
	return is
}

// Tests reports whether an agent is the opponent in the test, or a control. Any options that it is written with must be theirs too.
func (p *Plan) Tests(agent string) bool {
	specs := []string{p.Against}
	for _, control := range p.Controls {
		specs = append(specs, control.Agent)
	}
	return slices.ContainsFunc(specs, func(spec string) bool { return spec == agent || strings.HasPrefix(spec, agent+",") })
}

// Sweep is the entrants that differ in two settings.
type Sweep struct {
	Name     string    `json:"name"` // of what is varied
	Keys     [2]string `json:"keys"`
	Rows     []string  `json:"rows"`     // the values of the first
	Columns  []string  `json:"columns"`  // and of the second
	Entrants []string  `json:"entrants"` // row by row
}

// Tools are what a program brings to a study.
type Tools struct {
	Env      learn.Env
	Learners recipes.Learners
	Watch    func(done, total int, note string)
	// Farm, if set, has the run in a folder finished elsewhere, and returns its checkpoint.
	Farm func(ctx context.Context, dir string) ([]byte, error)
	// Delegate, if set, has a task of an experiment done elsewhere.
	Delegate func(ctx context.Context, task string, input []byte) (output []byte, err error)
}

// Workers returns the number of cores that the study may use.
func (t Tools) Workers() int { return cmp.Or(t.Env.Workers, runtime.GOMAXPROCS(0)) }

// Lab is the folder of a study.
type Lab struct {
	Plan
	Tools
	Dir string

	folder      *files.Folder                     // nil if the study is only being read
	keptRuns    string                            // the folder of the runs, if they are read as they were before an extension
	done, total int                               // of its runs and steps
	farmed      map[string]func() ([]byte, error) // waits for the checkpoint of each run that is elsewhere
}

// ErrUnfinished is the error of work that a study which is only being read has yet to do.
var ErrUnfinished = errors.New("it has not finished")

// Is reports whether a folder holds a study.
func Is(dir string) bool { return files.Has(filepath.Join(dir, planFile)) }

// Create claims a folder for a new study, and refuses one in which it would overwrite anything. Until
// [Lab.Begin], the lab's Dir is a hidden folder inside it.
func Create(dir string, plan Plan, tools Tools) (*Lab, error) {
	plan.Format = format
	if Is(dir) {
		return nil, fmt.Errorf("folder %q already holds a study: resume it, or choose another", dir)
	}
	if err := files.Vacant(dir, runs.ConfigFile); err != nil {
		return nil, err
	}
	folder, err := files.Start(dir, layout)
	if err != nil {
		return nil, err
	}
	return &Lab{Plan: plan, Tools: tools, Dir: folder.Place(), folder: folder}, nil
}

// Begin makes the folder a study.
func (l *Lab) Begin() error {
	if err := files.WriteJSON(filepath.Join(l.Dir, planFile), l.Plan); err != nil {
		return err
	}
	if err := l.folder.Begin(); err != nil {
		return err
	}
	l.Dir = l.folder.Dir
	return nil
}

// Replan gives a claimed study an extended plan.
func (l *Lab) Replan(plan Plan) error {
	plan.Format = format
	l.Plan = plan
	return files.WriteJSON(filepath.Join(l.Dir, planFile), plan)
}

// Read opens a study for reading. It needs its Tools before it is used.
func Read(dir string) (*Lab, error) {
	l := &Lab{Dir: dir}
	err := files.ReadJSON(filepath.Join(dir, planFile), &l.Plan)
	if l.Format > format {
		return nil, fmt.Errorf("study %q has format %d, newer than this Spar's %d: upgrade Spar", dir, l.Format, format)
	}
	l.inferExtensions()
	if err == nil && !l.isSound() {
		err = fmt.Errorf("%s is damaged: a number is out of range", filepath.Join(dir, planFile))
	}
	return l, err
}

func (p *Plan) isSound() bool {
	isOutside := func(name string) bool { return !filepath.IsLocal(name) }
	isUneven := func(s Sweep) bool { return len(s.Entrants) == 0 || len(s.Entrants) != len(s.Rows)*len(s.Columns) }
	return p.Format >= 1 && min(p.Depth, p.Games, p.Seeds, p.Budget) >= 0 && p.Depth <= search.MaxDepth &&
		!slices.ContainsFunc(p.Records, isOutside) && !slices.ContainsFunc(p.Sweeps, isUneven) && p.hasSoundExtensions()
}

// Claim lets the study do its work, and keeps other processes out until it is closed.
func (l *Lab) Claim() (err error) {
	l.folder, err = files.Claim(l.Dir, layout)
	return err
}

// IsClaimed reports whether the study may do its work, and is not only being read.
func (l *Lab) IsClaimed() bool { return l.folder != nil }

// Close ends a Claim.
func (l *Lab) Close() error { return l.folder.Close() }

// check stops a claimed study whose folder has been deleted.
func (l *Lab) check() error {
	if l.folder == nil {
		return nil
	}
	return l.folder.Check()
}

// Expect says how many runs and steps the study has.
func (l *Lab) Expect(total int) { l.total = total }

// Display tells how much of the present run or step is done, from 0 to 1.
func (l *Lab) Display(share float64, note string) {
	const parts = 100
	l.Watch(l.done*parts+int(share*parts), l.total*parts, note)
}

// Venue returns where the study's own matches are played.
func (l *Lab) Venue() arena.Venue {
	if l.Env.Venue != nil {
		return l.Env.Venue
	}
	return arena.New(l.Env.Game, l.Env.Workers)
}

// RunDir returns the folder of one of the study's runs.
func (l *Lab) RunDir(name string) string {
	return filepath.Join(cmp.Or(l.keptRuns, filepath.Join(l.Dir, runsFolder)), name)
}

// ControlDir returns the folder for the files of a control, given its place among the entrants.
func (l *Lab) ControlDir(entrant int) string {
	return filepath.Join(l.Dir, controlsFolder, fmt.Sprint("entrant-", entrant+1))
}

// Prepare gives a run its folder, unless it has one.
func (l *Lab) Prepare(name string, resolved *config.Run) error {
	if l.folder == nil {
		return nil
	}
	if err := l.check(); err != nil {
		return err
	}
	folder, err := runs.Ensure(l.RunDir(name), resolved, l.Env)
	if err != nil {
		return err
	}
	return folder.Close()
}

// Ahead says that a prepared run will be wanted, so that a Farm can begin on it.
func (l *Lab) Ahead(ctx context.Context, name string) {
	if info, err := runs.ReadInfo(l.RunDir(name)); l.Farm == nil || l.folder == nil || l.farmed[name] != nil || err != nil || info.Summary != nil {
		return
	}
	if l.farmed == nil {
		l.farmed = map[string]func() ([]byte, error){}
	}
	wait := sync.OnceValues(func() ([]byte, error) { return l.Farm(ctx, l.RunDir(name)) })
	l.farmed[name] = wait
	go func() { _, _ = wait() }() // Run asks again
}

// Run takes a prepared run to its end.
func (l *Lab) Run(ctx context.Context, name, note string) (*runs.Snapshot, error) {
	defer func() { l.done++ }()
	if err := l.check(); err != nil {
		return nil, err
	}
	run, err := runs.Read(l.RunDir(name))
	switch {
	case err == nil && run.Info.Summary != nil && run.Summary != nil && files.Has(run.Champion()):
		return run, nil
	case err != nil && (l.folder != nil || l.Entrants != nil): // an experiment makes each folder in its turn
		return nil, fmt.Errorf("the study is %w: %w", runs.ErrDamaged, err)
	case l.folder == nil:
		return nil, ErrUnfinished
	}
	folder, err := runs.Open(run.Dir, l.Learners, l.Env.Agents)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	folder.Report = pages.Save
	l.Ahead(ctx, name)
	if l.farmed[name] != nil {
		l.Display(0, note)
		checkpoint, err := l.farmed[name]()
		delete(l.farmed, name)
		if err == nil {
			err = folder.Receive(checkpoint, l.Env)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", note, err)
		}
	}
	watch := func(s runs.Status) { l.Display(min(s.Done, 1), note) }
	env := l.Env
	env.Venue = nil // a cluster takes whole runs
	if _, err = folder.Run(ctx, env, watch); err != nil {
		return nil, fmt.Errorf("%s: %w", note, err)
	}
	return runs.Read(run.Dir)
}

// Agent loads an agent under another name.
func (l *Lab) Agent(spec, name string, options search.Options) (*agents.Agent, error) {
	agent, err := l.Env.Agents.Load(l.Env.Game, spec, options)
	if err == nil {
		agent.Name = name
	}
	return agent, err
}

// Publish saves the study's report.
func (l *Lab) Publish(page *report.Page) error {
	page.Command = l.Command
	if err := l.check(); err != nil {
		return err
	}
	return page.Save(l.Dir)
}
