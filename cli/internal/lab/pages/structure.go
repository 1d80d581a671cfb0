package pages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
	"github.com/spar/spar/learn"
)

// addFitness plots the last population's first objective against each of the next few.
func addFitness(s *runs.Snapshot, p *report.Page) {
	for y := 1; y < min(len(s.Fitness), 4); y++ {
		across, up := s.Fitness[0], s.Fitness[y]
		population := report.Series{Name: "population", Dots: true}
		for i := range across.Values {
			population.Add(across.Values[i], up.Values[i])
		}
		chart := report.Chart{X: objectiveLabel(across.Name), Y: objectiveLabel(up.Name), Series: []report.Series{population}}
		if front := frontFitness(s, across.Name, up.Name); len(front.Points) > 0 {
			chart.Series = append(chart.Series, front)
		}
		p.Chart(fmt.Sprint("front-", y), chart, "The last population's fitness in training. Higher is better.")
	}
}

// objectiveLabel keeps the word score for the scale from 0 to 1.
func objectiveLabel(name string) string {
	if rest, is := strings.CutPrefix(name, "score"); is {
		return "points (win +2, loss −1)" + rest
	}
	return name
}

// frontFitness returns two objectives of each member of a finished run's front.
func frontFitness(s *runs.Snapshot, across, up string) report.Series {
	series := report.Series{Name: "Pareto front", Dots: true}
	if s.Summary == nil {
		return series
	}
	for _, file := range s.FrontFiles {
		x := slices.IndexFunc(file.Objectives, func(m learn.Metric) bool { return m.Name == across })
		y := slices.IndexFunc(file.Objectives, func(m learn.Metric) bool { return m.Name == up })
		if x >= 0 && y >= 0 {
			series.Add(file.Objectives[x].Value, file.Objectives[y].Value)
		}
	}
	return series
}

// addChampion shows what the champion has learned.
func addChampion(s *runs.Snapshot, p *report.Page, game *games.Game) error {
	champion, err := s.ReadChampion(game)
	if err != nil {
		return fmt.Errorf("the champion of %s: %w", s.Dir, err)
	}
	p.Lead(answer(s, champion.Model))
	p.Heading("Inside the champion")
	if worth := report.NewWorth(game, champion.Evaluator, champion.Model.Phases() > 1, champion.Model.Inputs.Symmetric); worth != nil {
		p.Figure("squares", worth, worth.Caption())
		p.Table("squares", worth.Table())
	}
	network := report.NewNetwork(game, champion.Model)
	if network == nil {
		return nil
	}
	importance, err := network.Importance()
	if err != nil {
		return fmt.Errorf("the champion of %s: %w", s.Dir, err)
	}
	if importance != nil {
		p.Figure("inputs", importance, importance.Caption())
		p.Table("inputs", importance.Table())
	}
	drawing, caption := network.Drawing(importance)
	p.Figure("network", drawing, caption)
	return nil
}
