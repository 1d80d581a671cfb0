package pages

import (
	"fmt"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/games"
)

// addChampion shows what the champion has learned.
func addChampion(s *runs.Snapshot, p *report.Page, game *games.Game, champion *agents.Agent) error {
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
