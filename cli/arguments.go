//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
)

var flagLike = regexp.MustCompile(`^--?[A-Za-z][\w-]*(=|$)`)

// call is a command line, taken apart.
type call struct {
	command   *urfave.Command // nil if it asks for help or the version
	flags     []typedFlag     // in the order typed
	arguments []string
}

// typedFlag is a flag as it stands on the command line.
type typedFlag struct {
	name, value string
	word        string // the two as one argument
}

// words returns the command, then its flags, then its arguments, which is the only order that urfave/cli reads.
func (c call) words() []string {
	if c.command == nil {
		return c.arguments
	}
	return slices.Concat([]string{c.command.Name}, wordsOf(c.flags), []string{"--"}, c.arguments)
}

func wordsOf(flags []typedFlag) (words []string) {
	for _, flag := range flags {
		words = append(words, flag.word)
	}
	return words
}

// parseCall finds every mistake in the shape of a call, to word them all alike.
func parseCall(app *urfave.App, args []string) (call, error) {
	if len(args) == 0 || slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[0]) {
		return call{arguments: args}, nil
	}
	if args[0] == "help" {
		return parseCall(app, append(args[1:min(len(args), 2):min(len(args), 2)], "--help"))
	}
	at := 0
	if flagLike.MatchString(args[0]) {
		at = max(0, slices.IndexFunc(args, func(arg string) bool { return app.Command(arg) != nil }))
	}
	command := app.Command(args[at])
	if command == nil {
		return call{}, suggest.Unknown("command", args[at], commandNames(app))
	}
	command.HideHelpCommand = true
	command.OnUsageError = func(_ *urfave.Context, err error, _ bool) error { return wrongCall{err} }

	c := call{command: command}
	for rest := slices.Delete(slices.Clone(args), at, at+1); len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "-h" || arg == "--help":
			return call{arguments: []string{command.Name, "--help"}}, nil
		case arg == "--":
			c.arguments = append(c.arguments, rest[1:]...)
			rest = rest[:1]
		case !flagLike.MatchString(arg):
			c.arguments = append(c.arguments, arg)
		default:
			name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			flag, err := findFlag(command, name)
			if err != nil {
				return call{}, err
			}
			if takesValue(flag) && !hasValue {
				if len(rest) == 1 {
					return call{}, fmt.Errorf("--%s needs a value", name)
				}
				rest = rest[1:]
				value = rest[0]
				arg += "=" + value
			}
			c.flags = append(c.flags, typedFlag{name: name, value: value, word: arg})
		}
	}
	return c, cmp.Or(countArguments(command, c.arguments), c.checkLogin())
}

// overridden returns a warning for each flag that a later one of its name replaces.
func (c call) overridden() (warnings []string) {
	for i, flag := range c.flags {
		declared, _ := findFlag(c.command, flag.name)
		_, repeats := declared.(*urfave.StringSliceFlag)
		again := slices.ContainsFunc(c.flags[i+1:], func(later typedFlag) bool { return later.name == flag.name })
		if again && !repeats {
			warnings = append(warnings, "--"+flag.name+" is given more than once, and the last counts")
		}
	}
	return slices.Compact(warnings)
}

// localFlags say where and how work is done, and have no part in its result.
var localFlags = []string{"out", "workers", "json"}

// repeatable returns the call as a shell command, without the localFlags and the clusterFlags, which
// may hold secrets.
func (c call) repeatable() string {
	if c.command == nil {
		return ""
	}
	flags := wordsOf(slices.DeleteFunc(slices.Clone(c.flags), func(flag typedFlag) bool {
		return slices.Contains(localFlags, flag.name) || flag.isForCluster()
	}))
	words := slices.Concat([]string{runs.Program(), c.command.Name}, c.arguments, flags)
	if slices.ContainsFunc(c.arguments, flagLike.MatchString) {
		words = slices.Concat([]string{runs.Program(), c.command.Name}, flags, []string{"--"}, c.arguments)
	}
	for i, word := range words {
		words[i] = names.ShellWord(word)
	}
	return strings.Join(words, " ")
}

func commandNames(app *urfave.App) (names []string) {
	for _, command := range app.Commands {
		names = append(names, command.Name)
	}
	return names
}

func flagNames(command *urfave.Command) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}

func findFlag(command *urfave.Command, name string) (urfave.Flag, error) {
	i := slices.Index(flagNames(command), "--"+name)
	if i < 0 {
		return nil, suggest.Unknown("flag", "--"+name, flagNames(command))
	}
	return command.Flags[i], nil
}

func takesValue(flag urfave.Flag) bool {
	_, isSwitch := flag.(*urfave.BoolFlag)
	return flag != nil && !isSwitch
}

// countArguments holds the arguments against the command's ArgsUsage, such as "GAME [AGENT...]".
func countArguments(command *urfave.Command, arguments []string) error {
	names, usage := strings.Fields(command.ArgsUsage), strings.TrimSpace(command.Name+" "+command.ArgsUsage)
	switch n := len(arguments); {
	case n < len(names) && !strings.HasPrefix(names[n], "["):
		return fmt.Errorf("%s is missing: the call is %s", strings.TrimSuffix(names[n], "..."), usage)
	case n > len(names) && !strings.Contains(usage, "..."):
		return fmt.Errorf("%.60q is one argument too many: the call is %s", arguments[len(names)], usage)
	}
	return nil
}

// refused marks an error that was found before any work as a wrong call, unless the call was right
// and a file that it names, or the learner, is at fault.
func refused(err error) error {
	_, damaged := errors.AsType[*agents.FileError](err)
	_, faulty := errors.AsType[learn.Fault](err)
	if err == nil || damaged || faulty || errors.Is(err, runs.ErrDamaged) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return wrongCall{err}
}
