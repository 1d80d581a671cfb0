package agents_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/base/random"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/internal/play/book"
	"github.com/spar/spar/models"
	"github.com/spar/spar/search"
)

// otherValues has a value for each option that differs from its default.
var otherValues = map[string]string{
	"exploration": "5", "depth": "1", "time": "1ns", "nodes": "5", "hash": "1", "threads": "2", "quiescence": "true", "tables": "true", "blind": "true",
	"white": "negate", "timeout": "1s", "second-best": "1", "epsilon": "1", "solve": "8", "book": "BOOK",
}

// wayOut is how a refusal says what would give an option an effect.
var wayOut = regexp.MustCompile(`it needs |drop one of the two`)

func TestEveryOptionChangesPlayOrIsRefusedWithAWayOut(t *testing.T) {
	for _, game := range []*games.Game{othello.Game, checkers.Game.WithMaxPlies(60), kalah.Game} {
		played := randomGames(game)
		path := bookOf(t, game, played)
		for _, plain := range []string{"wpc,search=exact,depth=3", "wpc,search=selective,depth=3", "wpc,search=mcts,nodes=30"} {
			for _, option := range agents.OptionNames() {
				if option == "name" || option == "search" {
					continue // the one is a label, and the other is in each plain agent
				}
				t.Run(game.Name()+"/"+plain+"/"+option, func(t *testing.T) {
					if option == "tables" && game.EndingPieces() > 0 {
						must.BeThorough(t, "it builds the endgame table")
					}
					value := strings.Replace(otherValues[option], "BOOK", path, 1)
					checkEffect(t, game, played, plain, option, value)
				})
			}
		}
	}
}

func checkEffect(t *testing.T, game *games.Game, played []records.Record, plain, option, value string) {
	if value == "" {
		t.Fatal("otherValues lacks it")
	}
	switch {
	case option == "hash" && strings.Contains(plain, "mcts"):
		plain += ",nodes=15000" // which fill a megabyte
	case option == "solve" && strings.Contains(plain, "mcts"):
		plain += ",nodes=500" // of which the solver has half
	case option == "threads" && strings.Contains(plain, "selective"):
		plain += ",nodes=60" // of which each thread has a share
	case option == "tables" && game.EndingPieces() > 0:
		game = checkers.Game
		played = []records.Record{{Transcript: games.Transcript{Start: "W:WK18,K23:BK1,K3"}}}
		played[0].Moves = playRandomly(game, played[0].Transcript, 1).Moves
	}
	changed, err := agents.Catalog{}.Load(game, fmt.Sprintf("%s,%s=%s", plain, option, value), search.Options{})
	if err != nil {
		if !wayOut.MatchString(err.Error()) {
			t.Errorf("the refusal gives no way out: %v", err)
		}
		return
	}
	usual, c := must.Get(agents.Catalog{}.Load(game, plain, search.Options{})), game.NewCursor()
	for _, record := range played {
		must.Do(c.Replay(games.Transcript{Start: record.Start}))
		for ply, m := range record.Moves {
			if must.Get(usual.Choose(t.Context(), c, uint64(ply))) != must.Get(changed.Choose(t.Context(), c, uint64(ply))) {
				return
			}
			c.Push(m)
		}
	}
	t.Error("it is accepted, and changes no move")
}

func randomGames(game *games.Game) (played []records.Record) {
	for seed := range uint64(8) {
		played = append(played, records.Record{Transcript: playRandomly(game, games.Transcript{}, seed)})
	}
	return played
}

func playRandomly(game *games.Game, from games.Transcript, seed uint64) games.Transcript {
	c, rng := game.NewCursor(), random.New(seed)
	must.Do(c.Replay(from))
	for len(c.Moves()) > 0 {
		c.Push(c.Moves()[rng.IntN(len(c.Moves()))])
	}
	return c.Transcript()
}

func bookOf(t *testing.T, game *games.Game, played []records.Record) (path string) {
	path = filepath.Join(t.TempDir(), "book.json")
	must.Do(must.Get(book.FromRecords(t.Context(), game, slices.Values(played), 10, 1)).Save(path, false))
	return path
}

func TestAClockChoosesTheSearchByTheGamesBranching(t *testing.T) {
	wide, hex5 := games.Find(amazons.Games, "amazons-6"), games.Find(hex.Games, "hex-5")
	catalog := agents.Catalog{"learned": func(game *games.Game) (agents.Agent, error) {
		model := &models.Model{Game: game.Name(), Depth: 1, Inputs: models.NewInputs(game, models.NoBoard, game.Features())}
		model.MLP = must.Get(models.NewMLP(len(game.Features()), nil, models.Linear, 1))
		return *must.Get(agents.FromModel(game, "learned", model)), nil
	}}
	for _, test := range []struct {
		game *games.Game
		spec string
		want search.Kind
	}{
		{wide, "wpc,time=1s", search.MCTS}, {wide, "wpc,time=1s,depth=3", search.Exact}, {wide, "wpc", search.Exact},
		{kalah.Game, "wpc,time=1s", search.Selective}, {hex5, "wpc,time=1s", search.Selective},
		{hex5, "learned,time=1s", search.MCTS}, {hex5, "learned,nodes=100", search.Exact}, {kalah.Game, "learned,time=1s", search.Selective},
	} {
		agent := must.Get(catalog.Load(test.game, test.spec, search.Options{}))
		_, isTree := agent.NewPlayer(0).(*search.Tree)
		if agent.Kind() != test.want || isTree != (test.want == search.MCTS) {
			t.Errorf("in %s, %s searches by %s", test.game.Name(), test.spec, agent.Kind())
		}
	}
}
