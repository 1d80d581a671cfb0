package protocols

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/breakthrough"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

// whitePasses is a position in which White has no move, and Black can end the game on c1.
var whitePasses = "XO" + strings.Repeat("-", 62) + " O"

// sixEmpties is FForum's endgame 20, which H5 wins by 6.
const sixEmpties = "***O****O*******OO******OOO*****OOO**OO-OOOOO---OOOOOOO-OOOOOOO-"

var conversations = []struct {
	protocol    string
	game        *games.Game
	said, reply string
}{
	{"gtp", othello.Game, "1 name\n\nboardsize 9 # no\nplay B F5\nplay b d6\nundo\nundo\nknown_command play\nx\nquit\nname",
		`^=1 Spar\n\n\? unacceptable size\n\n= \n\n\? illegal move.*\n\n= \n\n\? cannot undo\n\n= true\n\n\? unknown command\n\n= \n\n$`},
	{"gtp", othello.Game, "set_position " + whitePasses + "\ngenmove black\nfinal_score\nundo\ngenmove white\nplay black c1\ngenmove white",
		`= c1\n\n= B\+64\n\n= \n\n= pass\n\n= \n\n= pass\n\n$`},
	{"gtp", othello.Game, "play b f5\nplay w resign\nfinal_score\nundo\nfinal_score", `= B\+R\n\n= \n\n\? cannot score\n\n$`},
	{"gtp", hex.Games[0], "boardsize 5 6\nplay b a2\nplay w swap-pieces\nplay b b1\nplay b a2\nplay w swap-pieces\nundo\nundo\nplay w b1",
		`^\? unacceptable size\n\n(= \n\n){2}\? .*b1 is taken.*\n\n= \n\n\? .*second move.*\n\n(= \n\n){3}$`},
	{"gtp", hex.Games[0], "play b a2\nplay w swap-pieces\nplay w b1\nplay b a2", `^(= \n\n){3}\? .*a2 is taken`},
	{"gtp", hex.Games[0], "play w a1\nplay w b1\nplay w c1\nplay w d1\ngenmove w\nplay b c3\nplay w c3\ngenmove w\nfinal_score\nundo\nundo\nfinal_score",
		`= e1\n\n= \n\n\? .*not an empty cell\n\n= resign\n\n= W\+1\n\n(= \n\n){2}\? cannot score`},
	{"uci", games.Find(breakthrough.Games, "breakthrough"), "uci\nposition fen 8/8/8/8/8/1p5P/8/8 b - - 0 1 moves b3b2 h3h4\ngo depth 1",
		`(?s)var breakthrough.*bestmove b2[abc]1\n$`},
	{"gtp", checkers.Game, "time_settings 1 0 0\ntime_left black 0 0\ngenmove black\nshowboard", `= \d+-\d+\n\n= \n(.+\n)+\n$`},
	{"nboard", othello.Game, "nboard 2\nset depth 3\nset game (;GM[Othello]TI[5:00]B[F5//2.5];)\nmove D6/0/1\nhint 2\ngo\nping 7\nlearn\nwhat",
		`^set myname Spar\n(search ([A-H]\d){2,3} \S+ 0 3\n){2}=== [A-H]\d/-?[\d.]+/[\d.]+\npong 7\nlearned\n$`},
	{"uci", chess.Game, "uci\nisready\nposition startpos moves f2f3 e7e5 g2g4\ngo wtime 9000 btime 9000\nquit", `uciok\nreadyok\n.*score mate 1 .*pv d8h4\nbestmove d8h4\n$`},
	{"nboard", othello.Game, "set depth 6\nset game (;GM[Othello]TI[0.001]BO[8 " + sixEmpties + " *];)\nhint 1", `^search H5 6.00 0 100%\n$`},
	{"nboard", othello.Game, "set depth 60\nset game (;GM[Othello]TI[5:00]BO[8 " + sixEmpties + " *];)\nhint 2", `100%\nsearch G6 -2.00 0 100%\n$`},
	{"uci", chess.Game, "uci\nsetoption name Threads value 2\nsetoption name Hash value 1\ngo movetime 20", `(?s)name Threads.*depth 2 .*bestmove [a-h]`},
	{"nboard", othello.Game, "set depth 40\nhint 1\nmove f5\nping 1", `pong 1\n$`},
	{"nboard", othello.Game, "set game (;B[F5];)\nset game (;B[A1];)\ngo\nhint 1\nset game (;B[F5];)\ngo", `^status ply 1.*\n(status there is no game.*\n){2}=== `},
	{"nboard", othello.Game, "set game (;BO[8 " + whitePasses + "]W[PA]B[C1];)\nanalyze", `^analysis 2 64.00\nanalysis 1 64.00\nanalysis 0 64.00\n$`},
	{"gtp", othello.Game, "list_games\nset_game Othello\nset_game Go", `^= Othello\n\n= \n\n\? unsupported game`},
	{"gtp", othello.Game, "set_position " + whitePasses + "\nplay black c1\nplay white pass\nundo\nfinal_score", `= B\+64\n\n$`},
	{"uci", chess.Game, "position fen 7k/8/8/8/8/8/6q1/7K w - - 0 1\ngo wtime 900", `^info depth \d+ score cp .*\nbestmove h1g2\n$`},
	{"uci", chess.Game, "setoption name Ponder value true\ngo ponder depth 5\nponderhit", `info depth 5 .*\nbestmove \w+ ponder \w+\n$`},
	{"uci", chess.Game, "go infinite\nisready\nstop\nposition startpos moves e2e5\ngo", `(?s)readyok.*bestmove [a-h].*e2e5.*bestmove 0000\n$`},
	{"uci", chess.Game, "position startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8\ngo depth 1", `bestmove [a-h]`},
}

func converse(ctx context.Context, protocol string, game *games.Game, said string) (string, error) {
	var reply strings.Builder
	agent := must.Get(agents.Catalog{}.Load(game, "wpc", search.Options{}))
	err := Engine{Game: game, Agent: agent, Deepest: search.MaxDepth}.Serve(ctx, protocol, strings.NewReader(said), &reply)
	return reply.String(), err
}

func TestConversations(t *testing.T) {
	for _, c := range conversations {
		if reply := must.Get(converse(t.Context(), c.protocol, c.game, c.said)); !regexp.MustCompile(c.reply).MatchString(reply) {
			t.Errorf("%q got %q", c.said, reply)
		}
	}
}

func TestAMoveNeverTakesTheWholeClock(t *testing.T) {
	for _, left := range []time.Duration{time.Second, time.Hour} {
		if took := new(session).share(left, time.Hour, 1); took <= 0 || took >= left {
			t.Errorf("of %v it takes %v", left, took)
		}
	}
}

func FuzzServe(f *testing.F) {
	for i, c := range conversations {
		f.Add(uint8(i), c.said)
	}
	f.Fuzz(func(t *testing.T, n uint8, said string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		c := conversations[int(n)%len(conversations)]
		if reply, _ := converse(ctx, c.protocol, c.game, said); c.protocol == "gtp" && !regexp.MustCompile(`^([=?](.+\n)+\n)*$`).MatchString(reply) {
			t.Fatalf("%q is not GTP", reply)
		}
	})
}

func TestAWholeGamesClockIsSpentAndKept(t *testing.T) {
	const clock = time.Minute
	s, left := &session{board: othello.Game.NewCursor()}, clock
	for ; len(s.board.Moves()) > 0; s.board.Push(s.board.Moves()[0]) {
		if s.board.Turn() == games.First {
			left -= s.share(left, 0, 0)
		}
	}
	if left <= 0 || left > clock/20 {
		t.Errorf("of %v it leaves %v", clock, left)
	}
}

func TestAGameOfGGFGivesEachSideItsClock(t *testing.T) {
	const ms = time.Millisecond
	for game, want := range map[string][2]time.Duration{
		"TI[1:00]B[F5//59.500000001]W[D6/-1.5/1.0E-3]": {500 * ms, 59999 * ms},
		"TI[1.5]":                              {1500 * ms, 1500 * ms},
		"TI[5:00]TW[1:00:00//02:00]":           {5 * time.Minute, time.Hour},
		"TB[10/2]TW[0:20/0:01.5]B[F5//3]W[D6]": {9 * time.Second, 21500 * ms},
	} {
		if got := clocksOf(game); got[0].left.Round(ms) != want[0] || got[1].left.Round(ms) != want[1] || !got[0].runs {
			t.Errorf("%s leaves %+v, want %v", game, got, want)
		}
	}
}

func TestNoMainTimeLeftMeansAPeriod(t *testing.T) {
	g := &gtp{session: &session{Engine: Engine{Game: othello.Game}}}
	must.Do(g.timeSettings("60 10 2"))
	must.Do(g.timeLeft("b 0 0"))
	if got := g.clocks[games.First]; got != (clock{left: 10 * time.Second, moves: 2}) {
		t.Errorf("it has %+v", got)
	}
}
