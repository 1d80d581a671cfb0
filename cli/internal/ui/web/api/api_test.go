package api

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/builtin"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/dev/testgames"
	"github.com/spar/spar/search"
)

func serviceOf(all ...*games.Game) *Service {
	return New(Offer{Games: all, Patience: UsualPatience, Searches: 1, Agents: func(game *games.Game) (offered []*agents.Agent) {
		for _, name := range Standard {
			offered = append(offered, must.Get(agents.Catalog{}.Load(game, name, search.Options{})))
		}
		return offered
	}})
}

func TestAWrongRequestIsToldTheCause(t *testing.T) {
	service := serviceOf(builtin.Games...)
	for request, cause := range map[string]string{
		`moves {}`:                               `did you mean "move"?`,
		`move {"game": "otello"}`:                `did you mean "othello"?`,
		`move {"agent": "mtcs"}`:                 `did you mean "mcts"?`,
		`move {"dept": 3}`:                       `it takes no key "dept"`,
		`position {"depth": 3}`:                  `it takes no key "depth"`,
		`move {"moves": "f5"}`:                   "moves must have a list",
		`move {} {}`:                             "after top-level value",
		`move {"moves": ["f5", "a1"]}`:           `ply 2: "a1" is not a legal move`,
		`move {"seconds": 11}`:                   "at most 10",
		`move {"agent": "mcts", "depth": 2}`:     "depth has no effect on mcts",
		`move {"agent": "random", "seconds": 1}`: "seconds has no effect on random",
		`values {"agent": "random"}`:             "puts no value on positions",
		`explain {"cells": [64]}`:                "some of the board's 64",
		`explain {"cells": [19]}`:                "the legal move d3",
		`open {"text": "f5 d6\nc3 a1"}`:          `ply 4: "a1" is not a legal move`,

		`move {"game": "checkers", "start": "B:W10:B6", "moves": ["6x15"]}`: "the game is over",
	} {
		name, body, _ := strings.Cut(request, " ")
		_, err := service.Answer(t.Context(), name, []byte(body))
		must.Fail(t, err, cause)
	}
}

func TestLinesAreOneGameOrSeveral(t *testing.T) {
	for text, want := range map[string]string{
		"f5 d6\r\nc3 d3\r\n\r\nc4": "[f5 d6 c3 d3 c4] false",
		"1. f5 d6\n2. c3 d3":       "[f5 d6 c3 d3] false",
		"f5 d6\nf5 f6":             "[f5 d6] true",
	} {
		got := must.Get(serviceOf(builtin.Games...).open(t.Context(), upload{file: file{Text: text}}))
		if fmt.Sprint(got.Moves, got.HasMore) != want {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestTheGuardOnTimeLeavesMCTSItsSimulations(t *testing.T) {
	hex := games.Find(builtin.Games, "hex")
	agent := must.Get(serviceOf(hex).agent(hex, question{}))
	if agent.Name != sampler || agent.Nodes != search.DefaultSimulations {
		t.Errorf("Hex has %s, with %+v", agent.Name, agent.Options)
	}
}

func TestARefusalGivesTheTrueReason(t *testing.T) {
	service := serviceOf(builtin.Games...)
	for _, test := range []struct{ game, moves, clicks, reason string }{
		{"othello", "", "d4", "the square is taken"},
		{"othello-6", "", "a1", "it would flip no disc"},
		{"hex-5", "c3", "c3", "the cell is taken"},
		{"kalah", "3", "South 3", "the pit is empty"},
		{"kalah", "", "North 3", "South sows only from its own row"},
		{"checkers", "", "1", "the piece on 1 has no legal move"},
		{"checkers", "", "21", "Black has no piece on 21"},
		{"checkers", "", "9,18", "a man steps diagonally forward"},
		{"breakthrough-6", "", "a2,a4", "a pawn goes one row forward"},
		{"amazons-6", "", "b1,c3", "an amazon goes in a straight line"},
		{"amazons-6", "", "b1,b3,c5", "an arrow flies in a straight line"},
		{"chess", "", "g1,g3", "a knight jumps"},
		{"chess", "", "a1", "the piece on a1 has no legal move"},
		{"chess", "e4 f5 Qh5", "a7,a6", "the king is in check, and would stay so"},
		{"chess", "e4 e5 Qh5", "f7,f6", "the king would be in check"},
		{"chess", "e4 e5 Qh5", "f7", "the king would be in check"},
	} {
		asked := clicks{line: line{Game: test.game, Moves: strings.Fields(test.moves)}}
		for name := range strings.SplitSeq(test.clicks, ",") {
			for i, cell := range must.Get(service.game(test.game)).Layout().Cells {
				if cell.Name == name {
					asked.Cells = append(asked.Cells, i)
				}
			}
		}
		if got := must.Get(service.explain(t.Context(), asked)); !strings.Contains(got.Reason, ": "+test.reason) {
			t.Errorf("%+v: %s", test, got.Reason)
		}
	}
}

func TestEveryBuiltInGameHasItsOwnRulesAndPrompts(t *testing.T) {
	plain := testgames.TicTacToe
	if !strings.Contains(plain.HowToPlay(), "does not describe its rules") {
		t.Errorf("the default is %q", plain.HowToPlay())
	}
	for _, game := range builtin.Games {
		if strings.Contains(game.HowToPlay(), "does not describe") || game.NewCursor().Prompt(0) == "Choose a marked place." {
			t.Errorf("%s has a default", game.Name())
		}
	}
}

func TestABundleKeepsTheAgentAndItsOptions(t *testing.T) {
	kalah := games.Find(builtin.Games, "kalah")
	agent := must.Get(agents.Catalog{}.Load(kalah, "wpc,depth=5,name=deep", search.Options{}))
	service := must.Get(Unbundle(must.Get(Bundle(kalah, agent)), builtin.Games, nil))
	var got analysisView
	must.Do(json.Unmarshal(must.Get(service.Answer(t.Context(), "values", nil)), &got))
	if got.Depth != 5 || len(got.Values) != 6 {
		t.Errorf("it gives %+v", got)
	}
}
