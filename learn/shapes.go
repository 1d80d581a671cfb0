package learn

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// LoadShapes returns the tables that a setting names, without their entries: those of an agent, or of a text file.
func (t *Task) LoadShapes(setting string) ([]models.TupleTable, error) {
	name := t.Env.Locate(setting)
	tables, err := loadShapes(t, name)
	if err != nil {
		return nil, fmt.Errorf("shapes %q: %w", name, err)
	}
	var shapes []models.TupleTable
	for _, table := range tables {
		if t.Inputs.Symmetric && table.Slides(t.Game) {
			return nil, fmt.Errorf("shapes %q: a shape slides, which needs symmetric=false", name)
		}
		shapes = append(shapes, models.TupleTable{Placements: table.Reads()})
	}
	return shapes, nil
}

// loadShapes takes a file for an agent's if its name ends in .json.
func loadShapes(task *Task, name string) ([]models.TupleTable, error) {
	if path := task.Env.Agents.File(name); path == "" || strings.EqualFold(filepath.Ext(path), ".json") {
		agent, err := task.Env.Agents.Load(task.Game, name, search.Options{})
		if err != nil {
			return nil, err
		}
		if agent.Model == nil || agent.Model.Tuples == nil || len(agent.Model.Tuples.Tables) == 0 {
			return nil, errors.New("it has no shapes: name an agent of n-tuples or a pattern network")
		}
		return agent.Model.Tuples.Tables, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readShapes(task.Game, file)
}

// slideWord, among a shape's squares, lays it wherever it fits on the board.
const slideWord = "slide"

// readShapes reads a shape from each line: the names of its squares, between spaces or commas. A # begins a comment.
func readShapes(game *games.Game, r io.Reader) (tables []models.TupleTable, err error) {
	const megabytes, mostShapes = 1, 1000
	text, err := files.ReadText(r, megabytes)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
		if len(words) == 0 {
			continue
		}
		if len(tables) == mostShapes {
			return nil, fmt.Errorf("it is past the limit of %d shapes", mostShapes)
		}
		cells, err := cellsNamed(game, words)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		table := models.PlaceShape(game, cells, slices.Contains(words, slideWord))
		if slices.ContainsFunc(tables, table.IsSame) {
			return nil, fmt.Errorf("line %d repeats an earlier shape, or one of its mirror images", i+1)
		}
		tables = append(tables, table)
	}
	if len(tables) == 0 {
		return nil, errors.New("it has no shapes: write the squares of one on each line")
	}
	return tables, nil
}

func cellsNamed(game *games.Game, words []string) (cells []int, err error) {
	for _, word := range words {
		cell := slices.IndexFunc(game.Board().Cells, func(c games.Cell) bool { return strings.EqualFold(c.Name, word) })
		switch {
		case word == slideWord:
		case cell < 0:
			return nil, fmt.Errorf("%s has no square %.20q", game.Name(), word)
		case slices.Contains(cells, cell):
			return nil, fmt.Errorf("it names %s twice", word)
		default:
			cells = append(cells, cell)
		}
	}
	if most := models.MostCells(game); len(cells) == 0 || len(cells) > most {
		return nil, fmt.Errorf("a shape of %s has from 1 to %d squares, not %d", game.Name(), most, len(cells))
	}
	return cells, nil
}
