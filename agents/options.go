package agents

import (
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
	"github.com/spar/spar/internal/play/tablebase"
	"github.com/spar/spar/search"
)

// loading is an agent whose options are being read.
type loading struct {
	*Agent
	game *games.Game
}

type option struct {
	applies func(*Agent) bool
	set     func(a loading, value string) error
}

func always(*Agent) bool      { return true }
func evaluates(a *Agent) bool { return a.Evaluator != nil }
func searches(a *Agent) bool  { return evaluates(a) && !a.blind }
func isEngine(a *Agent) bool  { return a.engine != nil }
func hasClock(a *Agent) bool  { return searches(a) || isEngine(a) && a.engine.Protocol == "uci" }

var options = map[string]option{
	"depth":       {(*Agent).hasDepth, func(a loading, value string) error { return parseCount(&a.Depth, value, 1, search.MaxDepth) }},
	"second-best": {searches, func(a loading, value string) error { return parseChance(&a.SecondBest, value) }},
	"epsilon":     {always, func(a loading, value string) error { return parseChance(&a.Epsilon, value) }},
	"time":        {hasClock, func(a loading, value string) error { return parseTime(&a.Time, value) }},
	"nodes":       {searches, func(a loading, value string) error { return parseCount(&a.Nodes, value, 1, math.MaxInt32) }},
	"hash":        {searches, func(a loading, value string) error { return parseCount(&a.Table, value, 1, search.MaxTable) }},
	"solve":       {always, func(a loading, value string) error { return parseCount(&a.solveFrom, value, 0, search.MaxDepth) }},
	"timeout":     {isEngine, func(a loading, value string) error { return parseTime(&a.patience, value) }},
	"quiescence":  {searches, loading.setQuiescence},
	"tables":      {evaluates, loading.setTables},
	"blind":       {evaluates, func(a loading, value string) error { return parseSwitch(&a.blind, value) }},
	"white":       {isLeague, loading.setWhite},
	"book":        {always, loading.setBook},
}

// Has reports whether an option would have an effect on the agent.
func (a *Agent) Has(option string) bool {
	o, known := options[option]
	return known && o.applies(a)
}

func (a loading) setQuiescence(value string) error {
	if err := parseSwitch(&a.Quiescence, value); err != nil || !a.Quiescence || a.game.HasCaptures() {
		return err
	}
	return fmt.Errorf("%s has no captures to follow", a.game.Name())
}

func (a loading) setTables(value string) error {
	var wanted bool
	if err := parseSwitch(&wanted, value); err != nil || !wanted {
		return err
	}
	table, err := tablebase.Get(context.Background(), a.game, func(int, int, string) {})
	if err == nil {
		a.Evaluator, a.tables = table.Over(a.Evaluator), true
	}
	return err
}

func isLeague(a *Agent) bool {
	_, is := a.Evaluator.(league.Player)
	return is
}

func (a loading) setWhite(value string) error {
	player, _ := a.Evaluator.(league.Player)
	if player.Negates = value == "negate"; !player.Negates && value != "swap" {
		return mustBe("swap or negate")
	}
	a.Evaluator, a.negates = player, player.Negates
	return nil
}

func (a loading) setBook(path string) (err error) {
	a.book, err = book.Load(a.game, path)
	return err
}

// mustBe says what a value has to be.
type mustBe string

func (m mustBe) Error() string { return string(m) }

func parseSwitch(on *bool, value string) error {
	if *on = value == "true"; !*on && value != "false" {
		return mustBe("true or false")
	}
	return nil
}

func parseCount(n *int, value string, least, most int) (err error) {
	if *n, err = strconv.Atoi(value); err != nil || *n < least || *n > most {
		return mustBe(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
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

// apply sets the options that Split found. A limit of time or nodes lifts a depth that nobody asked for.
func (a loading) apply(text string, hasDepth bool) error {
	kind := *a.Agent // as it is before any option
	for key, value := range names.Options(text) {
		option, ok := options[key]
		if !ok {
			return suggest.Unknown("option", key, slices.Collect(maps.Keys(options)))
		}
		if !option.applies(&kind) {
			return fmt.Errorf("this kind of agent has no %s", key)
		}
		err := option.set(a, value)
		if _, ok := errors.AsType[mustBe](err); ok {
			return fmt.Errorf("%s must be %w, not %.40q", key, err, value)
		} else if err != nil {
			return fmt.Errorf("%s=%s: %w", key, value, err)
		}
		hasDepth = hasDepth || key == "depth"
	}
	kind.blind = a.blind
	for key := range names.Options(text) {
		if !kind.Has(key) {
			return fmt.Errorf("%s has no effect beside blind=true, which looks one ply ahead with no search: drop one of the two", key)
		}
	}
	if !hasDepth && (a.Time > 0 || a.Nodes > 0) {
		a.Depth = search.MaxDepth
	}
	return nil
}
