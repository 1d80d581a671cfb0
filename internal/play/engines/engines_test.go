package engines

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/breakthrough"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

// TestMain is also the mock engine, when it is called as: mock LOG ANSWER.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "mock" {
		runMock(os.Args[2], os.Args[3])
		return
	}
	m.Run()
}

// runMock speaks all three protocols, writes what it hears to a log, and has one answer when asked to move.
func runMock(path, answer string) {
	log := must.Get(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer log.Close()
	fmt.Fprintln(log, "started")
	replies := map[string]string{
		"known_command": "= false", "boardsize": "=", "clear_board": "=", "play": "=", "genmove": answer,
		"ping": "pong 1", "uci": "option name OwnBook type check\noption name UCI_Variant type combo var breakthrough\nuciok", "isready": "readyok", "go": answer,
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Fprintln(log, lines.Text())
		reply := replies[firstWord(lines.Text())]
		if reply == "crash" {
			fmt.Fprintln(os.Stderr, "out of memory")
			return
		}
		fmt.Println(reply)
	}
}

// ask returns the move of a mock engine, and all that it was told.
func ask(t *testing.T, protocol string, c games.Cursor, answer string, timeout time.Duration) (games.Move, string, error) {
	log := filepath.Join(t.TempDir(), "log")
	engine := must.Get(Find(c.Game(), fmt.Sprintf(`%s:"%s" mock "%s" "%s"`, protocol, must.Get(os.Executable()), log, answer)))
	player := engine.NewPlayer("mock", Limits{Depth: 3, Timeout: timeout})
	move, err := player.Move(t.Context(), c)
	must.Do(player.Close())
	EndIdle()
	heard, _ := os.ReadFile(log) // there is none if it was ended before it began
	return move, string(heard), err
}

func TestAnEngineIsToldTheGameAndItsMoveIsRead(t *testing.T) {
	for _, test := range []struct {
		protocol                   string
		game                       *games.Game
		played, answer, move, told string
	}{
		{"gtp", othello.Game, "f5", "= D6", "d6", "boardsize 8\nclear_board\nplay black f5\ngenmove white\n"},
		{"gtp", chess.Game, "e2e4", "= e7e5", "e7e5", "clear_board\nplay white e2e4\ngenmove black\n"},
		{"gtp", hex.Games[0], "c3", "= b4", "b4", "boardsize 5 5\nclear_board\nplay black c3\ngenmove white\n"},
		{
			"uci", games.Find(breakthrough.Games, "breakthrough"), "a2-a3", "bestmove h7g6", "h7-g6",
			"UCI_Variant value breakthrough\nucinewgame\nisready\nposition startpos moves a2a3\ngo depth 3\n",
		},
		{"nboard", othello.Game, "f5", "=== D6/0.5/1", "d6", "B[F5];)\ngo\n"},
		{
			"uci", chess.Game, "e2e4", "bestmove e7e5 ponder g1f3", "e7e5",
			"OwnBook value false\nucinewgame\nisready\nposition startpos moves e2e4\ngo depth 3\n",
		},
	} {
		c := test.game.NewCursor()
		must.Do(c.PushLine(test.played))
		move, heard, err := ask(t, test.protocol, c, test.answer, time.Minute)
		if err != nil || c.MoveText(move) != test.move || !strings.HasSuffix(heard, test.told) {
			t.Errorf("%s in %s: move %v, error %v, after:\n%s", test.protocol, test.game.Name(), move, err, heard)
		}
	}
}

func TestAFailingEngineGivesItsReason(t *testing.T) {
	for answer, want := range map[string]string{
		"= a1":   "illegal move at ply 1",
		"? busy": "it refused: busy",
		"crash":  "out of memory",
	} {
		_, _, err := ask(t, "gtp", othello.Game.NewCursor(), answer, time.Minute)
		must.Fail(t, err, want)
	}
	_, _, err := ask(t, "gtp", othello.Game.NewCursor(), "thinking", 50*time.Millisecond)
	must.Fail(t, err, "no answer in 50ms")
}

func TestAnEngineMayResignInEveryProtocol(t *testing.T) {
	for protocol, answer := range map[string]string{"gtp": "= RESIGN", "nboard": "=== resign", "uci": "bestmove resign"} {
		game := othello.Game
		if protocol == "uci" {
			game = chess.Game
		}
		if _, _, err := ask(t, protocol, game.NewCursor(), answer, time.Minute); !errors.Is(err, search.ErrResign) {
			t.Errorf("%s gives %v", protocol, err)
		}
	}
}

func TestAProcessServesGameAfterGameUntilAFault(t *testing.T) {
	defer EndIdle()
	log := filepath.Join(t.TempDir(), "log")
	engine := must.Get(Find(othello.Game, fmt.Sprintf(`gtp:"%s" mock "%s" "= d6"`, must.Get(os.Executable()), log)))
	for _, opening := range []string{"f5", "f5", "c4", "f5"} { // after c4 its move is illegal
		c, player := othello.Game.NewCursor(), engine.NewPlayer("mock", Limits{Timeout: time.Minute})
		must.Do(c.PushLine(opening))
		if _, err := player.Move(t.Context(), c); (err != nil) != (opening == "c4") {
			t.Errorf("after %s: %v", opening, err)
		}
		must.Do(player.Close())
	}
	game := func(opening string) string {
		return "boardsize 8\nclear_board\nplay black " + opening + "\ngenmove white\n"
	}
	if heard := string(must.Get(os.ReadFile(log))); heard != "started\n"+game("f5")+game("f5")+game("c4")+"started\n"+game("f5") {
		t.Errorf("it was told:\n%s", heard)
	}
}

func TestAGameSpeaksGTPAndWhatItDeclares(t *testing.T) {
	must.Do(Speaks("gtp", checkers.Game))
	must.Fail(t, Speaks("uci", checkers.Game), "does not declare it")

	namesake := games.Define(games.Spec[chess.Position]{Name: "chess", Board: chess.Game.Board()})
	must.Fail(t, Speaks("uci", namesake), "does not declare it")
}

func TestAnEngineThatTakesNoPositionIsToldTheMovesToIt(t *testing.T) {
	c := othello.Game.NewCursor()
	must.Do(c.PushLine("f5 d6 c3 d3 c4 f4 f6 f3"))
	must.Do(c.Load(c.Text()))
	_, heard, err := ask(t, "gtp", c, "= e6", time.Minute)
	must.Do(err)
	again := othello.Game.NewCursor()
	for line := range strings.Lines(heard) {
		if words := strings.Fields(line); words[0] == "play" {
			must.Do(again.PushLine(words[2]))
		}
	}
	if again.Text() != c.Text() {
		t.Errorf("it was told:\n%s", heard)
	}
}
