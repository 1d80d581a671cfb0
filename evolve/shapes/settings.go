package shapes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spar/spar/learn"
	"github.com/spar/spar/learn/selfplay"
	"github.com/spar/spar/models"
)

// Settings say how to evolve shapes. They are a [learn.Learner], and package recipes gives good ones.
type Settings struct {
	learn.Settings

	Generations int `toml:"generations" flag:"evolve for N generations" length:"true" range:"0 10000000" comment:"The generations to evolve; 0 goes on until the search's share of the budget is spent."`
	Population  int `toml:"population" flag:"keep N genomes" range:"1 100" comment:"The sets of shapes that a generation keeps. It breeds as many children."`

	ShapesFrom     string `toml:"shapes-from" needs:"no shapes" oneof:"systematic snakes both" comment:"The founders: the systematic lines and rectangles of td, random snakes, or both."`
	Shapes         string `toml:"shapes" names:"agent" comment:"An agent or a text file whose shapes are the only founder."`
	TupleCells     int    `toml:"tuple-cells" range:"0 10" comment:"The most cells in a systematic shape, a snake or a mutant. With 0, snakes and mutants may be as long as the median founding shape."`
	Tuples         int    `toml:"tuples" needs:"no shapes, shapes-from!=snakes or reads=0" range:"1 1000" comment:"About how many reads the systematic lines and rectangles make."`
	Neighbourhoods bool   `toml:"neighbourhoods" needs:"no symmetric" comment:"Whether shapes may slide over the board, and the systematic ones include each cell's neighbourhood."`
	Phases         int    `toml:"phases" range:"1 100" comment:"The parts of a game, by the number of pieces, that the search's networks tell apart."`
	Reads          int    `toml:"reads" range:"0 900" comment:"The most table reads for one position; 0 is as many as the systematic shapes make, or those of the setting shapes."`

	Mutants   int     `toml:"mutants" needs:"generations!=1" range:"0 100000" comment:"The mutants that are tried for each shape that a child gains. With 0 there are no children, and the founders are kept."`
	Exchanges int     `toml:"exchanges" needs:"mutants>0" range:"0 100" comment:"The times that a child of the leader drops some shapes and gains others. It keeps each exchange that lowers its error."`
	Crossover float64 `toml:"crossover" needs:"mutants>0, population>1" range:"0 1" comment:"The chance that a child also takes shapes from a second parent."`

	FitGames     int     `toml:"fit-games" range:"1 100000" comment:"The games that the leader plays in a generation, at one ply."`
	FitBuffer    int     `toml:"fit-buffer" range:"2 200000" comment:"How many of the leader's games are kept to learn from."`
	FitPositions int     `toml:"fit-positions" range:"1000 10000000" comment:"About how many positions the shapes are judged on, at most."`
	FitRate      float64 `toml:"fit-rate" range:"1e-6 1" comment:"The learning rate of the search's networks."`
	FitExplore   float64 `toml:"fit-explore" range:"0 1" comment:"The chance that the leader plays a random move, if that is above epsilon."`
	FitLambda    float64 `toml:"fit-lambda" range:"0 1" comment:"λ: how much of a position's target comes from the next one's, instead of from its own search."`
	FitDiscount  float64 `toml:"fit-discount" range:"0 1" comment:"γ: what a value keeps for each move that lies between."`
	FitMargin    float64 `toml:"fit-margin" range:"0 1" comment:"How much of a game's reward is its margin, instead of who won."`

	Then        string  `toml:"then" comment:"The recipe of train that goes on to learn the chosen shapes, with any settings, as in 'strong width=16'. With none, the search is all."`
	BudgetShare float64 `toml:"budget-share" needs:"then, budget>0 or no time, generations=0 or no budget" range:"0.001 0.9" comment:"The search's share of all the games. The training stage has the rest."`
	TimeShare   float64 `toml:"time-share" needs:"then, time>0, generations=0" range:"0.001 0.9" comment:"The search's share of the run's time, if that is limited."`
}

// FitBudget lowers the games of a generation when the budget is too small for a few.
func (s *Settings) FitBudget(isGiven func(key string) bool) (note string) {
	const generations = 4 // enough to show that a run works
	games := float64(s.LearningGames())
	if s.Then != "" {
		games = float64(s.Budget) * s.BudgetShare
	}
	if s.Budget == 0 || s.Generations > 0 || int(games) >= generations*s.FitGames || isGiven("fit-games") {
		return ""
	}
	s.FitGames = max(1, int(games)/generations)
	if !isGiven("budget") {
		return ""
	}
	return fmt.Sprintf("fit-games is lowered to %d, to fit the budget.", s.FitGames)
}

// run is the settings, resolved for one game.
type run struct {
	*Settings
	task        *learn.Task
	td          selfplay.TD
	systematic  genome // or those that Shapes names
	mostCells   int
	mostReads   int
	mostEntries int
	neighbours  [][]int // of each cell
}

// Start returns the state before the first generation.
func (s *Settings) Start(_ context.Context, task *learn.Task) (_ learn.State, plan learn.Plan, err error) {
	switch {
	case task.Inputs.Board != models.Planes:
		return nil, plan, errors.New("shapes need a game with a board, inputs=both or board, and encoding=planes: without, see --recipe lamarck")
	case task.Init != nil:
		return nil, plan, errors.New("shapes cannot go on with an agent's weights, as train --init can: to begin with its shapes, set shapes=AGENT")
	}
	r := &run{Settings: s, task: task, neighbours: task.Game.Board().Neighbours()}
	r.td = selfplay.TD{
		Depth:   1,
		Explore: s.FitExplore,
		Return:  learn.Return{Discount: s.FitDiscount, Steps: math.MaxInt, Lambda: s.FitLambda},
		Rewards: task.Survey().Rewards(1, s.FitMargin),
	}
	if err := r.setLimits(); err != nil {
		return nil, plan, err
	}
	founders := r.founders()
	leader, err := r.express(founders[0])
	return &state{run: r, Genomes: founders, Leader: leader}, learn.Plan{Games: s.FitGames, Steps: s.Generations, Unit: "generation"}, err
}

// setLimits finds the systematic shapes, or those that Shapes names, and from them how large a genome may be.
func (r *run) setLimits() (err error) {
	game := r.task.Game
	if most := models.MostCells(game); r.TupleCells > most {
		return fmt.Errorf("tuple-cells is %d, and a shape of %s can have at most %d", r.TupleCells, game.Name(), most)
	}
	if r.Shapes != "" {
		r.systematic, err = r.task.LoadShapes(r.Shapes)
	} else {
		shape := models.TupleShape{Cells: r.TupleCells, Placements: r.Tuples, Neighbourhoods: r.Neighbourhoods}
		r.systematic, err = shape.Systematic(game, r.task.Inputs)
	}
	if err != nil {
		return err
	}
	oneShape := len(game.Symmetries()) // the most reads of one that does not slide
	r.mostReads = cmp.Or(r.Reads, max(r.systematic.reads(), oneShape))
	r.mostCells = cmp.Or(r.TupleCells, r.systematic.medianCells())
	r.mostEntries = mostWeights / r.trainedWidth()
	switch {
	case r.mostReads < oneShape:
		return fmt.Errorf("a shape of %s can take %d reads: raise reads", game.Name(), oneShape)
	case r.Shapes != "" && r.systematic.reads() > r.mostReads:
		return fmt.Errorf("the given shapes make %d reads: raise reads", r.systematic.reads())
	case r.entries(r.systematic...) > r.mostEntries:
		return fmt.Errorf("the first shapes' tables are too large for vectors of %d: lower tuple-cells, or the width in then", r.trainedWidth())
	}
	return nil
}

// mostWeights keeps the trained network within what an agent file holds, with room for the features' tables.
const mostWeights = 25_600_000

// trainedWidth returns the width that Then gives the second stage, or that of td's recipes if it is greater.
func (s *Settings) trainedWidth() int {
	const usual = 32
	var width int
	_, after, _ := strings.Cut(s.Then, "width=")
	_, _ = fmt.Sscanf(after, "%d", &width) // the stage refuses what is no number
	return max(width, usual)
}
