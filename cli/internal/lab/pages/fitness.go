package pages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/learn"
)

// objective is one as people say it. A learner maximises them all, so it has a cost as a negative number.
type objective struct {
	name, label string
	isCost      bool
}

// costs has the labels of the built-in objectives that are costs.
var costs = map[string]string{"error": "error in training", "size": "weights", "reads": "reads"}

func objectiveOf(axis learn.Axis) objective {
	if label, is := costs[axis.Name]; is && slices.Max(axis.Values) <= 0 { // a user's own may have such a name
		return objective{name: axis.Name, label: label, isCost: true}
	}
	if rest, is := strings.CutPrefix(axis.Name, "score"); is { // a word that is kept for the scale from 0 to 1
		return objective{name: axis.Name, label: "points (win +2, loss −1)" + rest}
	}
	return objective{name: axis.Name, label: axis.Name}
}

func (o objective) said(fitness float64) float64 {
	if o.isCost {
		return 0 - fitness // which is never -0
	}
	return fitness
}

// of returns its value among a member's, or NaN.
func (o objective) of(member []learn.Metric) float64 {
	if i := slices.IndexFunc(member, func(m learn.Metric) bool { return m.Name == o.name }); i >= 0 {
		return o.said(member[i].Value)
	}
	return math.NaN()
}

// addFitness plots the last population's first objective against each of the next few.
func addFitness(s *runs.Snapshot, p *report.Page) {
	for n := 1; n < min(len(s.Fitness), 4); n++ {
		xs, ys := s.Fitness[n], s.Fitness[0]
		across, up := objectiveOf(xs), objectiveOf(ys)
		population := report.Series{Name: "population", Dots: true, Rings: true}
		for i := range xs.Values {
			population.Add(across.said(xs.Values[i]), up.said(ys.Values[i]))
		}
		front := report.Series{Name: "front", Dots: true}
		for _, file := range s.FrontFiles {
			if x := across.of(file.Objectives); s.Summary != nil && !math.IsNaN(x) {
				front.Add(x, up.of(file.Objectives))
			}
		}
		chart := report.Chart{X: across.label, Y: up.label, Series: []report.Series{population}}
		if len(front.Points) > 0 {
			chart.Series = append(chart.Series, front)
		}
		p.Chart(fmt.Sprint("front-", n), chart, fitnessCaption(across, up))
	}
}

func fitnessCaption(across, up objective) string {
	vertical, horizontal := "top", "right"
	if up.isCost {
		vertical = "bottom"
	}
	if across.isCost {
		horizontal = "left"
	}
	caption := fmt.Sprintf("The last population in two of its objectives, in training. The best lie towards the %s %s.", vertical, horizontal)
	if across.name == "error" || up.name == "error" {
		caption += " The error is how far a model's values miss those that it is taught. The front may lie apart, since it is fitted once more."
	}
	if across.name == "size" || up.name == "size" {
		caption += " A network has a weight for each link, and one for each node."
	}
	return caption
}
