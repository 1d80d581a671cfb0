// Package agents turns a name or a file, with options, into players and analyzers.
package agents

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/league"
	"github.com/spar/spar/internal/play/book"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// Agent makes a player for each game that it is to play. It has an Evaluator or a Player.
type Agent struct {
	Name string // what tables call it
	// Spec is how it was written, with its options, if it was loaded.
	Spec string
	// Options have a Depth of 0 until one is asked for: see [Agent.Settled].
	search.Options

	// Evaluator plays through the searcher.
	Evaluator search.Evaluator
	// Player makes a player that chooses its moves in its own way, from the seed alone. Of the
	// Options only Epsilon applies to it.
	Player func(seed uint64) search.Player

	// Model is what the Evaluator was compiled from, if it was learned.
	Model *models.Model

	// Watch, if set, hears of each depth that its searcher completes.
	Watch func(search.Analysis)

	ownDepth    int  // that it was trained or written for, if any
	prefersTree bool // against a clock

	known  string          // its name in the catalog
	league []byte          // its file, if it is a League player
	engine *engines.Engine // in place of an Evaluator or a Player
	extra  extraOptions

	margins *search.Margins // of its Evaluator, for all its selective searches
	table   *search.Table   // that each of those hands to the next, if it is Remembering
}

// extraOptions are the options that a search does not take. They are plain data, and are packed as they are.
type extraOptions struct {
	Negates, Tables, Blind bool
	Book                   *book.Book
	Exploration            float32       // the constant of MCTS, or 0 for the usual one
	SolveFrom              int           // the moves left at which the solver takes over
	Timeout                time.Duration // of an engine's answer
}

var errIncomplete = errors.New("it needs either an Evaluator or a Player")

const (
	defaultDepth   = 2
	defaultTimeout = 30 * time.Second
	// learnedTreeBranching is the number of first moves past which a learned agent plays better against a clock by
	// MCTS, as it does with Breakthrough's 22. Other evaluators make poorer priors, and need a wide game.
	learnedTreeBranching = 20
	// handicapTime is for a move of an engine whose strength is set. It keeps a game to some seconds.
	handicapTime = 100 * time.Millisecond
)

// FromModel returns the agent that searches with a model as deep as it was trained to.
func FromModel(game *games.Game, name string, model *models.Model) (*Agent, error) {
	evaluator, err := model.Compile(game)
	if err != nil {
		return nil, err
	}
	a := &Agent{Name: name, Evaluator: evaluator, Model: model, ownDepth: model.Depth, margins: new(search.Margins)}
	a.prefersTree = game.Branching() > learnedTreeBranching
	return a, nil
}

// Settled returns the Options that the agent searches by. If they have no Depth, a limit of Time or Nodes
// lets it go as deep as it can. With neither, it goes as deep as it was trained to, or else 2 plies.
// In a game with many moves, its search against a clock alone is MCTS unless it has asked for another.
func (a *Agent) Settled() search.Options {
	o := a.Options
	switch {
	case o.Depth > 0:
	case o.Time > 0 || o.Nodes > 0:
		o.Depth = search.MaxDepth
	default:
		o.Depth = cmp.Or(a.ownDepth, defaultDepth)
	}
	if a.prefersTree && a.hasEvaluator() && o.Search == "" && o.Nodes == 0 && o.Threads <= 1 && o.Kind() == search.Selective {
		o.Search = search.MCTS
	}
	return o
}

// Kind returns the kind of search that its [Agent.Settled] options stand for.
func (a *Agent) Kind() search.Kind {
	o := a.Settled()
	return o.Kind()
}

// Remembering returns the agent for one game whose moves are asked for one at a time, against a clock. Its
// players share a table, so only one may think at once. It measures now what they would on that clock.
func (a *Agent) Remembering(game *games.Game) *Agent {
	remembering := *a
	remembering.table = new(search.Table)
	if a.Searches() {
		remembering.measureMargins(game)
	}
	return &remembering
}

func (a *Agent) measureMargins(game *games.Game) {
	a.margins = cmp.Or(a.margins, new(search.Margins))
	if a.Kind() == search.MCTS {
		a.margins.Scale(game, a.Evaluator)
	} else {
		a.margins.Measure(game, a.Evaluator)
	}
}

// Analyzes reports whether the agent puts a value on moves, and so has an analyzer.
func (a *Agent) Analyzes() bool { return a.hasEvaluator() }

// Searches reports whether the agent looks ahead within the limits of its Options.
func (a *Agent) Searches() bool { return a.hasEvaluator() && !a.extra.Blind }

// Value returns a score from the agent's search as it is shown to people.
func (a *Agent) Value(score search.Score) float64 { return score.Value(a.Evaluator) }

func (a *Agent) hasEvaluator() bool { return a.Evaluator != nil }

// hasValues reports whether its evaluator knows anything of a position.
func (a *Agent) hasValues() bool {
	_, playsOut := a.Evaluator.(search.Playouts)
	return a.hasEvaluator() && !playsOut
}

func (a *Agent) hasAlphaBeta() bool { return a.Searches() && a.Search != search.MCTS }

func (a *Agent) isEngine() bool { return a.engine != nil }

func (a *Agent) isLeague() bool {
	_, is := a.Evaluator.(league.Player)
	return is
}

// hasClock reports whether the agent can be told how long to think. Of the protocols, only UCI has a way to.
func (a *Agent) hasClock() bool { return a.Searches() || a.speaks("uci") }

// hasDepth reports whether the agent can be told how deep to search. GTP and a pipe have no way to.
func (a *Agent) hasDepth() bool { return a.hasAlphaBeta() || a.speaks("uci") || a.speaks("nboard") }

func (a *Agent) speaks(protocol string) bool { return a.isEngine() && a.engine.Protocol == protocol }

func (a *Agent) limits() engines.Limits {
	timeout := cmp.Or(a.extra.Timeout, defaultTimeout+a.Time)
	return engines.Limits{Depth: a.Settled().Depth, Time: a.Time, Timeout: timeout}
}

// Limit says in a few words how hard the agent may think, or is "" if Spar has no say in that.
func (a *Agent) Limit() string {
	var parts []string
	if depth := a.Settled().Depth; a.hasDepth() && (depth < search.MaxDepth || a.Time == 0 && a.Nodes == 0) {
		parts = append(parts, fmt.Sprint("depth ", depth))
	}
	if a.Nodes > 0 || a.Search == search.MCTS && a.Time == 0 {
		parts = append(parts, fmt.Sprint(cmp.Or(a.Nodes, search.DefaultSimulations), " nodes"))
	}
	if a.Time > 0 {
		parts = append(parts, a.Time.String())
	}
	if a.extra.Blind {
		parts = append(parts, "depth 1, blind")
	}
	if a.extra.SolveFrom > 0 {
		parts = append(parts, fmt.Sprint("solves ", a.extra.SolveFrom))
	}
	return strings.Join(parts, ", ")
}
