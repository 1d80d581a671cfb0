package agents_test

import (
	"slices"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

func load(spec string) *agents.Agent {
	return must.Get(agents.Catalog{}.Load(othello.Game, spec, search.Options{}))
}

func TestABlindAnalyzerDoesNotSeeTheEndEvenOnAnotherMachine(t *testing.T) {
	c := othello.Game.NewCursor()
	must.Do(c.PushLine("d3 c3 b3 d2 e1 d6 d7 e3")) // f4 takes White's last discs
	for spec, seesTheWin := range map[string]bool{"wpc,depth=1": true, "wpc,blind=true": false} {
		sent := must.Get(agents.Catalog{}.Unpack(othello.Game, must.Get(load(spec).Pack())))
		for _, agent := range []*agents.Agent{load(spec), sent} {
			analyzer := must.Get(agent.NewAnalyzer())
			best := must.Get(analyzer.Analyze(t.Context(), c)).Lines[0]
			if outcome, _, _ := best.Score.Outcome(); (outcome == 1) != seesTheWin {
				t.Errorf("%s gives its best move the outcome %d", spec, outcome)
			}
			if score := must.Get(analyzer.Score(t.Context(), c)); score != best.Score {
				t.Errorf("%s scores the position %v, and its best move %v", spec, score, best.Score)
			}
		}
	}
}

func TestAnAgentPlaysAMoveThatItsAnalyzerRanksFirst(t *testing.T) {
	for _, spec := range []string{"wpc,depth=3", "wpc,blind=true"} {
		agent, c := load(spec), othello.Game.NewCursor()
		for len(c.Moves()) > 0 {
			lines := must.Get(must.Get(agent.NewAnalyzer()).Analyze(t.Context(), c)).Lines
			move := must.Get(agent.Choose(t.Context(), c, 1))
			played := slices.IndexFunc(lines, func(l search.Line) bool { return l.Move == move })
			if lines[played].Score != lines[0].Score {
				t.Fatalf("%s plays %s in %s", spec, c.MoveText(move), c.Text())
			}
			c.Push(move)
		}
	}
}

func TestAnAgentWithNoValuesHasNoAnalyzer(t *testing.T) {
	_, err := load("random").NewAnalyzer()
	must.Fail(t, err, "random puts no value on positions")
}
