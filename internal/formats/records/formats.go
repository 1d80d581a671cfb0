package records

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spar/spar/games"
)

// Format is a way to write games down.
type Format struct {
	name      string
	family    string       // the games that it is made for, in words
	declared  games.Format // by a game that it suits, or "" if it needs no declaring
	extension string
	begins    *regexp.Regexp
	// read calls found with each game, which is on the cursor, or with what is wrong with it.
	read  func(r io.Reader, c games.Cursor, found func(Record, error) bool) error
	write func(w *bytes.Buffer, c games.Cursor, r Record) error // the cursor is at its first position
}

var (
	tagsFirst   = regexp.MustCompile(`^\s*(\{[^}]*\}\s*|[%;].*\s*)*\[\s*\w+\s*"`)
	ggfFirst    = regexp.MustCompile(`^\s*\d*\s*\(;`)
	anySGFFirst = regexp.MustCompile(`^\s*\(\s*;`)
	sgfFirst    = regexp.MustCompile(`^\s*\(\s*;\s*([A-Z]+\[[^\]]*\]\s*)*(GM|FF)\[\d`)

	// List has a game on each line, and suits any game.
	List = &Format{name: "a list of moves", extension: ".txt", read: readList, write: writeList}
	// GGF is Othello's usual format.
	GGF = &Format{name: "GGF", family: "othello", declared: games.GGF, extension: ".ggf", begins: ggfFirst, read: readGGF, write: writeGGF}

	wthor = &Format{name: "WTHOR", family: "othello", declared: games.WTHOR, extension: ".wtb", read: readWTHOR}
	table = &Format{name: "CSV", extension: ".csv", read: readCSV}
	// anyPGN is the tags and numbered moves of PGN, for a game that has no such format of its own.
	anyPGN = taggedFormat("PGN", "", "", ".pgn", plainDialect)

	// Of the formats that suit a game and can be written, the first is its usual one.
	formats = []*Format{
		{name: "SGF", family: "othello and hex", declared: games.GGF, extension: ".sgf", begins: sgfFirst, read: readSGF},
		GGF,
		wthor,
		taggedFormat("PDN", "checkers", games.PDN, ".pdn", american.dialect),
		taggedFormat("PDN", "draughts", games.PDN20, ".pdn", international.dialect),
		taggedFormat("PGN", "chess", games.PGN, ".pgn", chessDialect),
		List,
		{name: "SGF", family: "othello and hex", declared: games.HexSGF, extension: ".sgf", begins: anySGFFirst, read: readSGF, write: writeHexSGF},
		anyPGN,
		table,
	}
)

func taggedFormat(name, family string, declared games.Format, extension string, of func(*games.Game) dialect) *Format {
	return &Format{
		name: name, family: family, declared: declared, extension: extension, begins: tagsFirst,
		read: func(r io.Reader, c games.Cursor, found func(Record, error) bool) error {
			return of(c.Game()).read(r, c, found)
		},
		write: func(w *bytes.Buffer, c games.Cursor, r Record) error { return of(c.Game()).write(w, c, r) },
	}
}

func (f *Format) suits(game *games.Game) bool {
	if f.declared == "" && f.begins != nil {
		return !hasTaggedFormat(game)
	}
	return f.declared == "" || game.HasFormat(f.declared)
}

func hasTaggedFormat(game *games.Game) bool {
	return slices.ContainsFunc([]games.Format{games.PGN, games.PDN, games.PDN20}, game.HasFormat)
}

// named returns the format that a file's extension stands for, or nil.
func named(game *games.Game, path string) (*Format, error) {
	var unsuited error
	for _, f := range formats {
		switch {
		case !strings.EqualFold(filepath.Ext(path), f.extension):
		case f.suits(game):
			return f, nil
		case unsuited == nil:
			unsuited = fmt.Errorf("%s is for %s, and the game %q does not declare it", f.name, f.family, game.Name())
		}
	}
	return nil, unsuited
}

// Usual returns the format that a game's players write.
func Usual(game *games.Game) *Format {
	return formats[slices.IndexFunc(formats, func(f *Format) bool { return f.suits(game) && f.write != nil })]
}

// Extension returns the end of a file's name, with its dot.
func (f *Format) Extension() string { return f.extension }
