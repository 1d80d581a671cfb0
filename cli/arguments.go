package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/internal/runs"
	"github.com/spar/spar/internal/suggest"
)

var flagLike = regexp.MustCompile(`^--?[A-Za-z][\w-]*(=|$)`)

// arrange puts the command first, then its flags, then its arguments, which is the only order that
// urfave/cli reads. It also finds every mistake in the shape of the call, to word them all alike.
func arrange(app *urfave.App, args []string) ([]string, error) {
	if len(args) == 0 || slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[0]) {
		return args, nil
	}
	if args[0] == "help" {
		return arrange(app, append(args[1:min(len(args), 2):min(len(args), 2)], "--help"))
	}
	at := 0
	if flagLike.MatchString(args[0]) {
		at = max(0, slices.IndexFunc(args, func(arg string) bool { return app.Command(arg) != nil }))
	}
	command := app.Command(args[at])
	if command == nil {
		return nil, suggest.Unknown("command", args[at], commandNames(app))
	}
	command.HideHelpCommand = true
	command.OnUsageError = func(_ *urfave.Context, err error, _ bool) error { return wrongCall{err} }

	var flags, arguments []string
	for rest := slices.Delete(slices.Clone(args), at, at+1); len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "-h" || arg == "--help":
			return []string{command.Name, "--help"}, nil
		case arg == "--":
			arguments, rest = append(arguments, rest[1:]...), rest[:1]
		case !flagLike.MatchString(arg):
			arguments = append(arguments, arg)
		default:
			name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			takesValue, err := findFlag(command, name)
			if err != nil {
				return nil, err
			}
			if takesValue && !hasValue {
				if rest = rest[1:]; len(rest) == 0 {
					return nil, fmt.Errorf("--%s needs a value", name)
				}
				arg += "=" + rest[0]
			}
			flags = append(flags, arg)
		}
	}
	return slices.Concat([]string{command.Name}, flags, []string{"--"}, arguments), countArguments(command, arguments)
}

// localFlags say where and how work is done, and have no part in its result.
var localFlags = []string{"out", "workers", "json"}

// repeatable returns the shell command for some arranged arguments, without the localFlags and the
// clusterFlags, which may hold secrets.
func repeatable(args []string) string {
	end := slices.Index(args, "--")
	if end < 1 {
		return ""
	}
	flags := slices.DeleteFunc(slices.Clone(args[1:end]), func(flag string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		return slices.Contains(localFlags, name) || slices.ContainsFunc(clusterFlags(), func(f urfave.Flag) bool { return f.Names()[0] == name })
	})
	words := slices.Concat([]string{runs.Program(), args[0]}, args[end+1:], flags)
	if slices.ContainsFunc(args[end+1:], flagLike.MatchString) {
		words = slices.Concat([]string{runs.Program(), args[0]}, flags, args[end:])
	}
	for i, word := range words {
		words[i] = shellWord(word)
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

func findFlag(command *urfave.Command, name string) (takesValue bool, err error) {
	i := slices.Index(flagNames(command), "--"+name)
	if i < 0 {
		return false, suggest.Unknown("flag", "--"+name, flagNames(command))
	}
	_, isSwitch := command.Flags[i].(*urfave.BoolFlag)
	return !isSwitch, nil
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
// and a file that it names is at fault.
func refused(err error) error {
	_, damaged := errors.AsType[*agents.FileError](err)
	if err == nil || damaged || errors.Is(err, runs.ErrDamaged) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return wrongCall{err}
}
