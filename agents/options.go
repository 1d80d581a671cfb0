package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/names"
	"github.com/spar/spar/internal/base/suggest"
	"github.com/spar/spar/internal/formats/league"
	"github.com/spar/spar/internal/play/book"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/internal/play/tablebase"
	"github.com/spar/spar/search"
)

// loading is an agent whose options are being read.
type loading struct {
	*Agent
	game *games.Game
}

type option struct {
	agents class // that it applies to
	set    func(a loading, value string) error
	// playOnly says that it changes how the agent picks its move, and not what it makes of a position.
	playOnly bool
}

// class is the agents that have something in common.
type class struct {
	has  func(*Agent) bool
	name string // of any one of them
}

var (
	anyAgent      = class{func(*Agent) bool { return true }, "an agent"}
	withDepth     = class{(*Agent).hasDepth, "an exact or selective search, or a UCI or NBoard engine"}
	withClock     = class{(*Agent).hasClock, "an agent that searches, or a UCI engine"}
	searching     = class{(*Agent).Searches, "an agent that searches, such as wpc or mcts"}
	withAlphaBeta = class{(*Agent).hasAlphaBeta, "an exact or selective search"}
	withValues    = class{(*Agent).hasValues, "an agent with an evaluator, such as wpc"}
	anySearch     = class{func(a *Agent) bool { return a.Searches() && a.hasValues() }, withValues.name}
	leaguePlayer  = class{(*Agent).isLeague, "a player of the Othello League"}
	outsideEngine = class{(*Agent).isEngine, "an outside engine"}
)

// options is the one list of what may follow an agent's name. Each sets a field of the agent's
// search.Options or extraOptions, which is all that it takes to reach a cluster's workers too.
var options = map[string]option{
	"depth": {
		agents: withDepth,
		set:    func(a loading, text string) error { return parseCount(&a.Depth, text, 1, search.MaxDepth) },
	},
	"time": {
		agents: withClock,
		set:    func(a loading, text string) error { return parseTime(&a.Time, text) },
	},
	"nodes": {
		agents: searching,
		set:    func(a loading, text string) error { return parseCount(&a.Nodes, text, 1, math.MaxInt32) },
	},
	"hash": {
		agents: searching,
		set:    func(a loading, text string) error { return parseCount(&a.Table, text, 1, search.MaxTable) },
	},
	"search": {agents: anySearch, set: loading.setSearch},
	"threads": {
		agents: withAlphaBeta,
		set:    func(a loading, text string) error { return parseCount(&a.Threads, text, 1, search.MaxThreads) },
	},
	"exploration": {agents: searching, set: loading.setExploration},
	"quiescence":  {agents: withAlphaBeta, set: loading.setQuiescence},
	"tables": {
		agents: withValues,
		set:    func(a loading, text string) error { return parseSwitch(&a.extra.Tables, text) },
	},
	"blind": {
		agents: withValues,
		set:    func(a loading, text string) error { return parseSwitch(&a.extra.Blind, text) },
	},
	"white": {agents: leaguePlayer, set: loading.setWhite},
	"timeout": {
		agents: outsideEngine,
		set:    func(a loading, text string) error { return parseTime(&a.extra.Timeout, text) },
	},
	"second-best": {
		agents:   searching,
		set:      func(a loading, text string) error { return parseChance(&a.SecondBest, text) },
		playOnly: true,
	},
	"epsilon": {
		agents:   anyAgent,
		set:      func(a loading, text string) error { return parseChance(&a.Epsilon, text) },
		playOnly: true,
	},
	"solve": {agents: anyAgent, set: loading.setSolve},
	"book":  {agents: anyAgent, set: loading.setBook},
	"name":  {agents: anyAgent, set: loading.setName},
}

// Has reports whether an option would have an effect on the agent.
func (a *Agent) Has(option string) bool {
	o, known := options[option]
	return known && o.agents.has(a)
}

// PlayOnly reports whether an option changes an agent's player, but not its analyzer.
func PlayOnly(option string) bool { return options[option].playOnly }

func (a loading) setSearch(value string) error {
	a.Search = search.Kind(value)
	if a.Search != search.Exact && a.Search != search.Selective && a.Search != search.MCTS {
		return mustBe("exact, selective or mcts")
	}
	return nil
}

// settleSearch finds the options that rule out a kind of search, or each other.
func (a loading) settleSearch(given map[string]bool) error {
	declinesCaptures := given["quiescence"] && !a.Quiescence && a.game.HasCaptures()
	switch {
	case given["exploration"] && a.Kind() != search.MCTS:
		return errors.New("exploration has no effect on an alpha-beta search: it needs search=mcts")
	case given["quiescence"] && a.Quiescence && a.Kind() == search.Selective:
		return errors.New("quiescence has no effect on a selective search, which always follows captures: it needs search=exact")
	case given["quiescence"] && a.Quiescence && a.Kind() == search.MCTS:
		return errors.New("quiescence has no effect on mcts, which a clock chooses in this game: it needs search=exact")
	case declinesCaptures && (a.Search == search.Selective || a.Threads > 1):
		return errors.New("a selective search, which threads also needs, always follows captures: drop quiescence=false")
	case declinesCaptures:
		a.Search = search.Exact
	case a.Threads > 1 && a.Kind() != search.Selective:
		return errors.New("threads has no effect on an exact search: it needs search=selective")
	}
	if given["hash"] && a.Depth > 0 {
		return a.CheckHash()
	}
	return nil
}

func (a loading) setExploration(value string) error {
	const least, most = 0.001, 100 // far to either side of any that plays well
	constant, err := strconv.ParseFloat(value, 32)
	if err != nil || !(constant >= least && constant <= most) {
		return mustBe(fmt.Sprintf("a number from %v to %v", least, most))
	}
	a.extra.Exploration = float32(constant)
	return nil
}

func (a loading) setQuiescence(value string) error {
	if err := parseSwitch(&a.Quiescence, value); err != nil {
		return err
	}
	if a.Quiescence && !a.game.HasCaptures() {
		return fmt.Errorf("%s has no captures to follow: it needs a game whose Spec has Captures, such as checkers", a.game.Name())
	}
	return nil
}

func (a loading) setSolve(value string) error {
	if err := parseCount(&a.extra.SolveFrom, value, 0, search.MaxDepth); err != nil {
		return err
	}
	if left := a.game.NewCursor().Left(); a.extra.SolveFrom > 0 && left >= games.DefaultMaxPlies {
		return fmt.Errorf("%s counts its moves left only from a limit of %d plies, which games do not come near: it needs a lower --max-plies",
			a.game.Name(), left)
	}
	return nil
}

// CheckHash refuses a hash that the agent's search is too shallow to fill. [Catalog.Load] does so only
// beside a depth, since without one a clock may yet deepen the search.
func (a *Agent) CheckHash() error {
	if depth := a.Settled().Depth; a.Table > 0 && a.hasAlphaBeta() && depth < search.FillingDepth {
		return fmt.Errorf("hash has no effect at depth %d, whose table is under a megabyte: it needs a depth of %d, or time or nodes with no depth",
			depth, search.FillingDepth)
	}
	return nil
}

func (a loading) setWhite(value string) error {
	if value != "swap" && value != "negate" {
		return mustBe("swap or negate")
	}
	a.extra.Negates = value == "negate"
	return nil
}

func (a loading) setName(label string) error {
	if label == "" {
		return mustBe("a label")
	}
	a.Name = label
	return nil
}

func (a loading) setBook(path string) (err error) {
	a.extra.Book, err = book.Load(a.game, path)
	return err
}

// ready does what would otherwise fall on the clock of the agent's first move.
func (a loading) ready() error {
	if a.isEngine() {
		return a.engine.Check(a.limits())
	}
	if err := a.adaptEvaluator(); err != nil {
		return err
	}
	a.margins = new(search.Margins)
	if a.Searches() && a.Kind() != search.Exact {
		a.measureMargins(a.game)
	}
	return nil
}

// adaptEvaluator carries out the options that change the evaluator, once they are all set.
func (a loading) adaptEvaluator() error {
	if player, is := a.Evaluator.(league.Player); is {
		player.Negates = a.extra.Negates
		a.Evaluator = player
	}
	if !a.extra.Tables || !a.hasEvaluator() {
		return nil
	}
	table, err := tablebase.Get(context.Background(), a.game, func(int, int, string) {})
	if err != nil {
		return fmt.Errorf("tables=true: %w", err)
	}
	a.Evaluator = table.Over(a.Evaluator)
	return nil
}

// mustBe says what a value has to be.
type mustBe string

func (m mustBe) Error() string { return string(m) }

func parseSwitch(on *bool, value string) error {
	if value != "true" && value != "false" {
		return mustBe("true or false")
	}
	*on = value == "true"
	return nil
}

func parseCount(n *int, value string, least, most int) error {
	x, err := strconv.ParseFloat(value, 64) // so that 2.0 and 1e6 are whole numbers
	if err != nil || x != math.Trunc(x) || x < float64(least) || x > float64(most) {
		return mustBe(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	*n = int(x)
	return nil
}

func parseTime(d *time.Duration, value string) (err error) {
	if *d, err = time.ParseDuration(value); err != nil || *d <= 0 {
		return mustBe("a time with its unit, such as 1.5s or 200ms")
	}
	return nil
}

func parseChance(p *float64, value string) (err error) {
	if *p, err = strconv.ParseFloat(value, 64); err != nil || !(*p >= 0 && *p <= 1) {
		return mustBe("a number from 0 to 1")
	}
	return nil
}

// apply sets the options that Split found.
func (a loading) apply(text string) error {
	kind := *a.Agent // as it is before any option
	given := map[string]bool{}
	for key, value := range names.Options(text) {
		option, ok := options[key]
		if a.speaks("uci") && (!ok || !option.agents.has(&kind)) {
			a.engine.Settings = append(a.engine.Settings, engines.Setting{Name: key, Value: value})
			continue
		}
		if !ok {
			return suggest.Unknown("option", key, slices.Collect(maps.Keys(options)))
		}
		if !option.agents.has(&kind) {
			return fmt.Errorf("this kind of agent has no %s: it needs %s", key, option.agents.name)
		}
		err := option.set(a, value)
		if _, ok := errors.AsType[mustBe](err); ok {
			return fmt.Errorf("%s must be %w, not %.40q", key, err, value)
		} else if err != nil {
			return fmt.Errorf("%s=%s: %w", key, value, err)
		}
		given[key] = true
	}
	for key := range names.Options(text) {
		switch {
		case a.Has(key) || a.speaks("uci"):
		case !a.extra.Blind:
			return fmt.Errorf("%s has no effect beside search=mcts, whose limit is nodes or time: drop one of the two", key)
		default:
			return fmt.Errorf("%s has no effect beside blind=true, which looks one ply ahead with no search: "+
				"drop one of the two", key)
		}
	}
	if a.isEngine() && a.engine.IsHandicapped() && !given["depth"] {
		a.Depth = 0 // the usual depth would be a greater handicap than any that it is set to
		a.Time = cmp.Or(a.Time, handicapTime)
	}
	if err := a.settleSearch(given); err != nil {
		return err
	}
	return a.ready()
}
