//go:build !js

package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/papers"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/suggest"
)

// completeFlag comes before the words of a line, and asks how the last of them can go on.
const completeFlag = "--complete"

// completers hand the words so far to the program, and leave file names to the shell.
var completers = map[string]string{
	"bash": `_spar() { local IFS=$'\n'; COMPREPLY=($("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)); [[ $COMPREPLY != *= ]] || compopt -o nospace 2>/dev/null; }
complete -o default -F _spar %[1]s`,
	"zsh": `_spar() { compadd -- ${(f)"$($words[1] --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"} || _files }
compdef _spar %[1]s`,
	"fish": `complete -c %[1]s -a '(set -l words (commandline -opc); $words[1] --complete $words[2..] (commandline -ct))'`,
}

func (p *program) completionCommand() *urfave.Command {
	return &urfave.Command{
		Name: "completion", ArgsUsage: "SHELL",
		Usage:       "print a script that completes commands in bash, zsh or fish",
		Description: "Load it from the shell's start-up file, as in: source <(" + p.name + " completion bash)",
		Action: func(c *urfave.Context) error {
			script, known := completers[c.Args().First()]
			if !known {
				return wrongCall{suggest.Unknown("shell", c.Args().First(), slices.Collect(maps.Keys(completers)))}
			}
			_, err := fmt.Fprintf(p.stdout, script+"\n", names.ShellWord(runs.Program()))
			return err
		},
	}
}

// complete prints the candidates for the last of some words.
func (p *program) complete(app *urfave.App, words []string) {
	last := len(words) - 1
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(p.candidates(app, words[:last], words[last])))) {
		if strings.HasPrefix(candidate, words[last]) {
			fmt.Fprintln(p.stdout, candidate)
		}
	}
}

func (p *program) candidates(app *urfave.App, before []string, word string) []string {
	if len(before) == 0 || before[0] == "help" {
		return commandNames(app)
	}
	command := app.Command(before[0])
	if command == nil {
		return nil
	}
	if strings.HasPrefix(word, "-") {
		return flagNames(command)
	}
	arguments := strings.Fields(command.ArgsUsage)
	for i := 1; i < len(before); i++ {
		flag, _ := findFlag(command, strings.TrimLeft(before[i], "-"))
		switch isFlag := flagLike.MatchString(before[i]); {
		case isFlag && takesValue(flag) && i == len(before)-1:
			return p.values(command.Name, strings.TrimLeft(before[i], "-"))
		case isFlag && takesValue(flag):
			i++
		case !isFlag && len(arguments) > 0 && !strings.Contains(arguments[0], "..."):
			arguments = arguments[1:]
		}
	}
	if len(arguments) == 0 {
		return nil
	}
	return p.valuesOf(command.Name, strings.Trim(arguments[0], "[.]"), word)
}

// valuesOf offers a game's sizes only once a hyphen asks for them.
func (p *program) valuesOf(command, argument, word string) []string {
	if argument == "GAME" && !strings.Contains(word, "-") {
		return p.familyNames()
	}
	return p.values(command, argument)
}

// values returns the names that a flag or an argument takes.
func (p *program) values(command, of string) (all []string) {
	switch of {
	case "GAME":
		return p.gameNames()
	case "AGENT", "A", "B", "agent", "opponent":
		return slices.AppendSeq([]string{"random", "wpc"}, maps.Keys(p.agents))
	case "SHELL":
		return slices.Collect(maps.Keys(completers))
	case "format":
		return slices.Collect(maps.Keys(exporters))
	case "NAME":
		for _, e := range papers.All() {
			all = append(all, e.Name)
		}
	}
	for _, learner := range p.learners {
		switch {
		case command != learner.Name && slices.Contains(p.learners.Names(), command):
		case of == "entrant":
			all = append(all, learner.Name)
			all = append(all, learner.Recipes()...)
		case of == "recipe":
			all = append(all, learner.Recipes()...)
		case of == "set" || of == "vary":
			for _, s := range learner.Settings() {
				all = append(all, s.Key+"=")
			}
		}
	}
	return all
}
