package recipes

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/settings"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/learn"
)

// Recipe is what a recipe and its bases say of one game.
type Recipe struct {
	Algorithm string
	Init      string // the agent that it starts from, if any
	// Note says what was chosen for a game that has no table of its own. It is true while the settings that Serves lists have an effect.
	Note, Serves string

	learner Learner
	game    *games.Game
	layers  []settings.Layer // of the bases, and last its own
	table   settings.Layer   // for the game
	isTuned bool             // that table has the game's name
}

// manyMoves is the branching past which a game is played mostly by valuing children. It lies between the 22 moves
// of Breakthrough, whose features pay for their time, and the 81 of Hex on 9×9, whose features do not.
const manyMoves = 40

// Recipe reads one of the learner's recipes.
func (l Learner) Recipe(game *games.Game, name string) (*Recipe, error) {
	if !slices.Contains(l.Recipes(), name) {
		return nil, suggest.Unknown("recipe", name, l.Recipes())
	}
	r := &Recipe{Algorithm: l.Algorithms[0].Name, learner: l, game: game, layers: []settings.Layer{nil}}
	if len(l.folders) == 0 {
		return r, nil
	}
	tables, err := r.read(name)
	if err != nil {
		return nil, fmt.Errorf("recipe %s: %w", name, err)
	}
	r.table, r.isTuned = tables[game.Name()]
	switch {
	case r.isTuned:
	case len(game.Board().Cells) > 0:
		r.table = tables["any board"]
		if game.Branching() > manyMoves {
			maps.Copy(r.table, tables["many moves"])
		}
	default:
		r.table = tables["any counts"]
	}
	if other := takeText(r.table, "instead"); other != "" {
		if r, err = l.Recipe(game, other); err == nil {
			r.Note, r.Serves = fmt.Sprintf("The recipe %s needs a board, so the run takes %s.", name, other), ""
		}
		return r, err
	}
	r.Note, r.Serves = takeText(r.table, "note"), takeText(r.table, "serves")
	for _, layer := range append(slices.Clip(r.layers), r.table) {
		r.Algorithm = cmp.Or(takeText(layer, AlgorithmKey), r.Algorithm)
		if init, has := layer["init"].(string); has {
			r.Init = init
		}
	}
	return r, nil
}

// read adds the layers of a file's bases, and then its own. It returns the file's tables: those of a base are not inherited.
func (r *Recipe) read(name string) (tables map[string]settings.Layer, err error) {
	var text []byte
	for _, folder := range r.learner.folders {
		if text, err = fs.ReadFile(folder, name+".toml"); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	layer, err := settings.Read(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	tables = map[string]settings.Layer{}
	for key := range layer {
		if table := layer.Take(key); table != nil {
			tables[key] = table
		}
	}
	if name != Default {
		_, err = r.read(cmp.Or(takeText(layer, "base"), Default))
	}
	r.layers = append(r.layers, layer)
	return tables, err
}

// takeText removes a key that is no setting.
func takeText(layer settings.Layer, key string) string {
	text, _ := layer[key].(string)
	delete(layer, key)
	return text
}

// Settings returns the recipe as the settings of one of its learner's algorithms. A table for any game
// serves only the recipe's own algorithm.
func (r *Recipe) Settings(algorithm string) (learn.Learner, error) {
	a, err := r.learner.Algorithm(algorithm)
	if err != nil {
		return nil, err
	}
	own, table := r.layers[len(r.layers)-1], r.table
	if !r.isTuned && algorithm != r.Algorithm {
		table = nil
	}
	learner := settings.Clone(a.Defaults)
	for _, layer := range append(slices.Clip(r.layers), table) {
		if err := r.learner.Apply(learner, layer); err != nil {
			return nil, err
		}
	}
	s, survey := learner.Shared(), sync.OnceValue(func() learn.Survey { return learn.NewSurvey(r.game) })
	if r.game.Err() != nil {
		return learner, nil //nolint:nilerr // a run will name the game's fault
	}
	if !r.isTuned && (own["budget"] != nil || table["budget"] != nil) {
		s.Budget = scaled(s.Budget, survey())
	}
	suitOpponents(s, opponent(r.game, survey))
	return learner, nil
}

// Apply changes the settings of one of the learner's algorithms. It passes over the keys of its other algorithms.
func (l Learner) Apply(algorithm learn.Learner, layer settings.Layer) error {
	known := l.Keys()
	for _, key := range slices.Sorted(maps.Keys(layer)) {
		if !slices.Contains(known, key) {
			return suggest.Unknown("setting", key, known)
		}
	}
	table := settings.Of(algorithm)
	own := table.Known(layer)
	for _, s := range spellings {
		if s.isIn(own) && !slices.Contains(l.Having(s.key), s.to) && l.NamesAlgorithm() { // as model=pattern, which is no model of dqn
			delete(own, s.key)
		}
	}
	return table.Apply(own)
}

// Known returns the part of a layer that is meant for this learner.
func (l Learner) Known(layer settings.Layer) settings.Layer {
	known := settings.Layer{}
	for _, key := range l.Keys() {
		if layer[key] != nil {
			known[key] = layer[key]
		}
	}
	if _, err := l.Algorithm(fmt.Sprint(layer[AlgorithmKey])); err != nil && l.NamesAlgorithm() {
		delete(known, AlgorithmKey)
	}
	return known
}
