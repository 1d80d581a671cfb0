package agents_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

func ExampleCatalog_Load() {
	agent, err := agents.Catalog{}.Load(othello.Game, "wpc,depth=4", search.Options{Depth: 1, SecondBest: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(agent.Depth, agent.SecondBest)
	// Output: 4 0.05
}

func TestABadAgentIsRefusedWithItsFault(t *testing.T) {
	for spec, want := range map[string]string{
		"wcp":                        `did you mean "wpc"`,
		"wpc,dept=3":                 `did you mean "depth"`,
		"wpc,depth=0":                "from 1 to 64",
		"wpc,epsilon=NaN":            "from 0 to 1",
		"wpc,search=deep":            "exact, selective or mcts",
		"wpc,search=exact,threads=2": "needs search=selective",
		"random,depth=2":             "has no depth",
		"missing.json":               "no agent file",
		t.TempDir():                  "no champion.json",
		"agents_test.go":             "not an agent file",
	} {
		_, err := agents.Catalog{}.Load(othello.Game, spec, search.Options{})
		must.Fail(t, err, want)
	}
}

func TestAnAgentThatCannotPlayGivesAnError(t *testing.T) {
	for want, agent := range map[string]agents.Agent{
		"either an Evaluator or a Player": {},
		`plays "checkers", not othello`:   {Model: &models.Model{Game: "checkers"}},
	} {
		_, err := agent.Choose(t.Context(), othello.Game.NewCursor(), 1)
		must.Fail(t, err, want)
	}
}

func TestANilCatalogTakesAnEngine(t *testing.T) {
	var catalog agents.Catalog
	catalog.AllowEngine("gtp:rhino,timeout=1s")
	if catalog["gtp:rhino"] == nil {
		t.Errorf("the catalog is %v", catalog)
	}
}

func TestTheSearchIsSelectiveOnlyAgainstAClock(t *testing.T) {
	for spec, want := range map[string]search.Kind{
		"wpc":                          search.Exact,
		"wpc,nodes=100":                search.Exact,
		"wpc,depth=3,time=1s":          search.Exact,
		"wpc,time=1s,quiescence=false": search.Exact,
		"wpc,time=1s,search=exact":     search.Exact,
		"wpc,time=1s":                  search.Selective,
		"wpc,depth=9,threads=2":        search.Selective,
	} {
		if got := must.Get(agents.Catalog{}.Load(checkers.Game, spec, search.Options{})).Kind(); got != want {
			t.Errorf("%s searches as %s", spec, got)
		}
	}
	_, err := agents.Catalog{}.Load(checkers.Game, "wpc,threads=2,quiescence=false", search.Options{})
	must.Fail(t, err, "drop quiescence=false")
}
