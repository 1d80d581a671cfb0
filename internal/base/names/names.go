// Package names takes apart the way that agents and openings are written.
package names

import (
	"cmp"
	"iter"
	"maps"
	"os"
	"regexp"
	"strings"
)

var trailingOptions = regexp.MustCompile(`(,\s*[A-Za-z_-]+\s*=[^,/\\]*|,\s*(book|name)\s*=[^,]*)+$`)

// Split cuts the way that an agent is written into its name and its trailing ",key=value" options.
func Split(spec string) (name, options string) {
	if strings.HasPrefix(spec, "uci:") {
		return split(spec, uciOptions)
	}
	return split(spec, trailingOptions)
}

// uciOptions are an engine's own, whose keys may have spaces and whose values may be paths.
var uciOptions = regexp.MustCompile(`(,\s*[A-Za-z][\w -]*=[^,]*)+$`)

func split(spec string, trailing *regexp.Regexp) (name, options string) {
	if _, err := os.Stat(spec); err != nil { // a file may be named lr,x=1
		options = trailing.FindString(spec)
	}
	return strings.TrimSuffix(spec, options), options
}

// Options yields each key of the options that Split found, with its value.
func Options(options string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, part := range strings.Split(options, ",")[1:] {
			if key, value, _ := strings.Cut(part, "="); !yield(strings.TrimSpace(key), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// Option returns the value that an agent is given for a key, or "".
func Option(spec, key string) string {
	_, options := Split(spec)
	return maps.Collect(Options(options))[key]
}

// Label returns what tables call an agent.
func Label(spec string) string { return cmp.Or(Option(spec, "name"), spec) }

// IsOpeningsFile reports whether some openings are written as a path.
func IsOpeningsFile(spec string) bool {
	name, _ := SplitOpenings(spec)
	return name != "start" && name != "random" && name != Unseen && !strings.HasPrefix(name, "random:")
}

// Unseen names the openings that training never draws, alone or as an option of others.
const Unseen = "unseen"

var openingsOptions = regexp.MustCompile(`(,\s*[A-Za-z_-]+\s*=[^,/\\]*|,\s*` + Unseen + `\s*)+$`)

// SplitOpenings is [Split] for a file of openings, whose options may include a bare [Unseen].
func SplitOpenings(spec string) (path, options string) { return split(spec, openingsOptions) }

var plainWord = regexp.MustCompile(`^[\w./:,=+@%-]+$`)

// ShellWord quotes text so that a POSIX shell reads it as one word, and runs none of it.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
