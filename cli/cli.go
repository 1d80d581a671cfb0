//go:build !js

// Package cli is Spar's command line. A program of a few lines hands its games to [Main], and then
// has every command for them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/cluster"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/papers/teacher"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/learn"
	"github.com/spar/spar/models"
	"github.com/spar/spar/recipes"
)

// program is a command line with what it was given.
type program struct {
	name                 string // as the user would type it
	call                 call   // the present one
	command              string // repeats it
	games                []*games.Game
	agents               agents.Catalog
	objectives           map[string]learn.Objective
	populationObjectives map[string]learn.PopulationObjective
	learners             recipes.Learners

	cluster   *cluster.Session   // of the present command, if it has one
	interrupt context.CancelFunc // ends the present command's context

	stdin          io.Reader
	stdout, stderr io.Writer
}

// Option adds something to the program.
type Option func(*program)

// Games adds games, which the commands know by their names.
func Games(all ...*games.Game) Option {
	return func(p *program) { p.games = append(p.games, all...) }
}

// Agent adds a name that works wherever an agent does. Create may refuse a game.
func Agent(name string, create func(*games.Game) (agents.Agent, error)) Option {
	return func(p *program) { p.agents[name] = create }
}

// Objective adds a name that evolve's objectives setting accepts.
func Objective(name string, objective learn.Objective) Option {
	return func(p *program) { p.objectives[name] = objective }
}

// PopulationObjective is Objective for one that sees a whole generation, and the moves of its games.
func PopulationObjective(name string, objective learn.PopulationObjective) Option {
	return func(p *program) { p.populationObjectives[name] = objective }
}

// Learner adds a way to learn, with its default settings. It gets a command of its name, whose help
// begins with the summary, and can enter a comparison. With the name of a built-in learner, it takes that
// one's place. The name of any other command is an error.
func Learner(name, summary string, defaults learn.Learner) Option {
	return func(p *program) {
		p.learners = p.learners.With(recipes.Own(name, summary, defaults))
	}
}

// Streams replaces standard input, output and error.
func Streams(stdin io.Reader, stdout, stderr io.Writer) Option {
	return func(p *program) { p.stdin, p.stdout, p.stderr = stdin, stdout, stderr }
}

// Main runs the command in os.Args and exits. An interrupt, a hang-up or a closed pipe stops it in good
// order, and a second interrupt at once.
func Main(options ...Option) { os.Exit(Run(signalContext(), os.Args, options...)) }

// Run runs the command in args, whose first is the program's name. It returns the exit status: 0 for
// success, 2 for a wrong call, 130 if ctx was cancelled or the output closed, and otherwise 1.
func Run(ctx context.Context, args []string, options ...Option) int {
	p := &program{
		name: typedName(args[0]), agents: agents.Catalog{}, objectives: map[string]learn.Objective{},
		populationObjectives: map[string]learn.PopulationObjective{},
		learners:             teacher.Learners(),
		stdin:                os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
	}
	for _, option := range options {
		option(p)
	}
	ctx, p.interrupt = context.WithCancel(ctx)
	defer p.interrupt()
	err := p.run(ctx, args[1:])
	if err == nil {
		return 0
	}
	if errors.Is(err, syscall.EPIPE) && p.outputClosed() { // a reader such as head has seen enough
		return 130
	}
	status, message := 1, err.Error()
	if ctx.Err() != nil {
		status, message = 130, "interrupted"
	} else if _, wrong := errors.AsType[wrongCall](err); wrong {
		status = 2
	}
	if resumable, ok := errors.AsType[resumable](err); ok {
		message += fmt.Sprintf("; to go on: %s resume %s", p.name, names.ShellWord(resumable.dir))
	}
	fmt.Fprintf(p.stderr, "spar: %s\n", printable(strings.ReplaceAll(message, "\n", "; ")))
	return status
}

func (p *program) run(ctx context.Context, args []string) error {
	if err := p.learners.Validate(); err != nil {
		return err
	}
	app := &urfave.App{
		Name:                      "spar",
		HelpName:                  p.name,
		Usage:                     "learn evaluators for board games, and say which is better",
		Description:               "Games: " + strings.Join(p.familyNames(), ", ") + "\nFor details: " + p.name + " help COMMAND, or help ALGORITHM",
		Version:                   runs.Version(),
		Writer:                    p.stdout,
		ErrWriter:                 p.stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*urfave.Context, error) {},
		Commands: append(p.learnerCommands(),
			p.resumeCommand(), p.matchCommand(), p.rateCommand(), p.tournamentCommand(), p.compareCommand(),
			p.reproduceCommand(), p.reportCommand(), p.playCommand(), p.serveCommand(), p.analyzeCommand(),
			p.solveCommand(), p.bookCommand(), p.exportCommand(), p.recordsCommand(), p.engineCommand(),
			p.datasetCommand(), p.gamesCommand(), p.newCommand(), p.perftCommand(), p.checkCommand(),
			p.benchCommand(), p.workerCommand(), p.completionCommand(),
		),
	}
	p.arrangeHelp(app.Commands)
	if err := checkClashes(app); err != nil {
		return err
	}
	if len(args) > 1 && args[0] == completeFlag {
		p.complete(app, args[1:])
		return nil
	}
	if algorithm, asks := p.askedAbout(app, args); asks {
		_, err := fmt.Fprintf(p.stdout, "%s %s.\n\n%s\n", algorithm.Name, algorithm.Summary, describeSettings(algorithm))
		return err
	}
	call, err := parseCall(app, args)
	if err != nil {
		return wrongCall{err}
	}
	p.call, p.command = call, call.repeatable()
	for _, warning := range call.overridden() {
		p.warn(warning)
	}
	defer p.leave()
	defer agents.EndEngines()
	return app.RunContext(ctx, append([]string{"spar"}, call.words()...))
}

// checkClashes refuses a learner whose command or flags have names that are taken.
func checkClashes(app *urfave.App) error {
	commands := []string{"help", "h"} // urfave/cli adds these, and the flags of the same names
	for _, command := range app.Commands {
		if slices.Contains(commands, command.Name) {
			return fmt.Errorf("a learner cannot be named %q, which is another command: rename it", command.Name)
		}
		commands = append(commands, command.Name)
		flags := []string{"--help", "--h"}
		for _, flag := range flagNames(command) {
			if slices.Contains(flags, flag) {
				return fmt.Errorf("the setting %s cannot have a flag, as the command %s has its own %s: "+
					"change its key, or remove its flag tag", strings.TrimPrefix(flag, "--"), command.Name, flag)
			}
			flags = append(flags, flag)
		}
	}
	return nil
}

// typedName returns how to call the program again. Under "go run" it has no lasting name.
func typedName(path string) string {
	if !strings.Contains(path, "go-build") {
		return names.ShellWord(path)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		folder, isInside := strings.CutPrefix(info.Path, info.Main.Path+"/")
		if isInside && files.Has(folder) {
			return "go run ./" + folder
		}
	}
	return "go run ."
}

// wrongCall is an error in what the user asked for, found before any work.
type wrongCall struct{ error }

func (e wrongCall) Unwrap() error { return e.error }

// resumable is an error that stopped work which can go on from a folder.
type resumable struct {
	error
	dir string
}

func (e resumable) Unwrap() error { return e.error }

// goOn marks an error as resumable, unless going on would only meet it again.
func goOn(err error, dir string) error {
	if rescued, ok := errors.AsType[runs.Rescued](err); ok {
		return resumable{err, rescued.Dir}
	}
	_, faulty := errors.AsType[learn.Fault](err)
	if faulty || errors.Is(err, models.ErrDiverged) || errors.Is(err, runs.ErrDamaged) || errors.Is(err, files.ErrDeleted) {
		return err
	}
	return resumable{err, dir}
}
