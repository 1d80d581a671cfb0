package protocols

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/display"
	"github.com/spar/spar/internal/formats/records"
	"github.com/spar/spar/internal/play/engines"
	"github.com/spar/spar/search"
)

type gtp struct {
	*session
	undos  []moment    // before each move that can be taken back
	winner *games.Side // if the other side has resigned, until the board changes

	main, period time.Duration // of time_settings; with neither there is no clock
	stones       int           // the moves in a period
	clocks       [2]clock
}

// moment is a point in the game. HTP has moves that the rules lack, and each of those begins a new board.
type moment struct {
	board        games.Cursor
	plies        int
	isBeforeSwap bool
}

// clock is the time that a side has for some moves, or for all if they are 0.
type clock struct {
	left  time.Duration
	moves int
}

type gtpCommand func(ctx context.Context, rest string) (string, error)

var errSyntax = errors.New("syntax error")

func (g *gtp) commands() map[string]gtpCommand {
	fixed := func(reply string) gtpCommand {
		return func(context.Context, string) (string, error) { return reply, nil }
	}
	quiet := func(do func(string) error) gtpCommand {
		return func(_ context.Context, rest string) (string, error) { return "", do(rest) }
	}
	all := map[string]gtpCommand{
		"protocol_version": fixed("2"), "name": fixed("Spar"), "version": fixed(g.Version), "komi": fixed(""), "quit": fixed(""),
		"boardsize": quiet(g.boardSize), "clear_board": quiet(func(string) error { return g.begin(games.Transcript{}) }),
		"play": quiet(g.play), "genmove": g.genmove, "undo": quiet(g.undo), "final_score": g.finalScore,
		"set_position":  quiet(func(text string) error { return g.begin(games.Transcript{Start: text}) }),
		"time_settings": quiet(g.timeSettings), "time_left": quiet(g.timeLeft),
		"showboard": func(context.Context, string) (string, error) { return "\n" + display.Diagram(g.board, nil), nil },
	}
	if g.speaksHTP() {
		all["hexgui-analyze_commands"] = fixed(analyzeCommands)
	}
	family := g.Game.Family()
	all["list_games"], all["set_game"] = fixed(strings.ToUpper(family[:1])+family[1:]), quiet(g.setGame)
	all["known_command"] = func(_ context.Context, name string) (string, error) { return fmt.Sprint(all[name] != nil), nil }
	all["list_commands"] = func(context.Context, string) (string, error) {
		return strings.Join(slices.Sorted(maps.Keys(all)), "\n"), nil
	}
	return all
}

var (
	gtpLine    = regexp.MustCompile(`^\s*(\d*)([^#]*)`)
	blankLines = regexp.MustCompile(`\n\s*\n`)
)

func (g *gtp) hear(ctx context.Context, line string) bool {
	parts := gtpLine.FindStringSubmatch(line)
	name, rest := command(parts[2])
	if name == "" && parts[1] == "" {
		return true
	}
	reply, err := "", errors.New("unknown command")
	if do := g.commands()[name]; do != nil {
		reply, err = do(ctx, rest)
	}
	if err != nil {
		g.say("?"+parts[1], err.Error()+"\n")
	} else { // a blank line would end the reply
		g.say("="+parts[1], strings.TrimRight(blankLines.ReplaceAllString(reply, "\n"), "\n")+"\n")
	}
	return name != "quit"
}

func (*gtp) finish() {}

func (g *gtp) boardSize(text string) error {
	var side float64
	for _, cell := range g.Game.Board().Cells {
		side = max(side, cell.X+1, cell.Y+1)
	}
	size := fmt.Sprint(cmp.Or(float64(g.Game.Size()), side))
	if text != size && text != size+" "+size { // HTP gives the width and the height
		return errors.New("unacceptable size")
	}
	return g.begin(games.Transcript{})
}

func (g *gtp) begin(t games.Transcript) error {
	if err := g.setBoard(t); err != nil {
		return err
	}
	g.undos, g.winner, g.clocks = nil, nil, [2]clock{{left: g.main}, {left: g.main}}
	return nil
}

// setBoard keeps the board as it is if the game is illegal.
func (g *gtp) setBoard(t games.Transcript) error {
	board := g.board.Game().NewCursor()
	if err := board.Replay(t); err != nil {
		return err
	}
	g.board = board
	return nil
}

// setGame takes the name of the game, or in Othello a game of GGF.
func (g *gtp) setGame(text string) error {
	isOthello := g.Game.HasFormat(games.GGF)
	if strings.EqualFold(text, g.Game.Family()) || isOthello && strings.EqualFold(text, "reversi") {
		return nil
	}
	if !isOthello || !strings.Contains(text, "(;") {
		return errors.New("unsupported game")
	}
	c := g.board.Game().NewCursor()
	if _, err := records.ParseGGF(c, text); err != nil {
		return err
	}
	return g.begin(c.Transcript())
}

func (g *gtp) side(colour string) (games.Side, error) {
	for _, side := range []games.Side{games.First, games.Second} {
		name := engines.Colour(g.Game, side)
		if slices.Contains([]string{name, name[:1], strings.ToLower(g.Game.SideName(side))}, strings.ToLower(colour)) {
			return side, nil
		}
	}
	return 0, errSyntax
}

func (g *gtp) now() moment { return moment{board: g.board, plies: len(g.board.History())} }

func (g *gtp) rewind(to moment) {
	g.board = to.board
	for len(g.board.History()) > to.plies {
		g.board.Pop()
	}
}

// step carries out a command that undo takes back. If it fails, it changes nothing.
func (g *gtp) step(do func() error) error {
	before := g.now()
	if err := do(); err != nil {
		g.rewind(before)
		return err
	}
	g.undos, g.winner = append(g.undos, before), nil
	return nil
}

// giveTurn makes it a side's turn: by a pass that was left out, or in HTP for the asking.
func (g *gtp) giveTurn(side games.Side) error {
	if g.speaksHTP() {
		return g.giveTurnHTP(side)
	}
	if side != g.board.Turn() && games.MustPass(g.board) {
		g.board.Push(games.Pass)
	}
	if side != g.board.Turn() {
		return fmt.Errorf("it is %s's turn", engines.Colour(g.Game, side.Other()))
	}
	return nil
}

func (g *gtp) isOver() bool { return len(g.board.Moves()) == 0 }

func (g *gtp) play(rest string) error {
	colour, text, _ := strings.Cut(rest, " ")
	side, err := g.side(colour)
	if err != nil {
		return err
	}
	switch swap := records.SwapIn(g.Game, text); {
	case records.IsResignation(text):
		g.resign(side)
	case swap != "":
		err = g.swap(swap)
	default:
		err = g.step(func() error { return g.move(side, text) })
	}
	if err != nil {
		return fmt.Errorf("illegal move: %w", err)
	}
	return nil
}

func (g *gtp) move(side games.Side, text string) error {
	switch {
	case g.isOver() && strings.EqualFold(text, "pass"):
		return nil
	case g.isOver() && g.speaksHTP():
		return g.addStone(side, text)
	}
	if err := g.giveTurn(side); err != nil {
		return err
	}
	m, err := g.board.ParseMove(text)
	if err == nil {
		g.board.Push(m)
	}
	return err
}

// resign changes only the score. It is no move for undo to take back.
func (g *gtp) resign(side games.Side) { g.winner = new(side.Other()) }

func (g *gtp) genmove(ctx context.Context, colour string) (text string, err error) {
	side, err := g.side(colour)
	switch {
	case err != nil:
		return "", err
	case g.isOver() && g.speaksHTP():
		return "resign", nil
	case g.isOver():
		return "pass", g.play(colour + " pass")
	}
	err = g.step(func() error {
		if err := g.giveTurn(side); err != nil {
			return fmt.Errorf("illegal move: %w", err)
		}
		m, err := g.chooseOnClock(ctx)
		if err == nil {
			text = g.board.MoveText(m)
			g.board.Push(m)
		}
		return err
	})
	if errors.Is(err, search.ErrResign) {
		g.resign(side)
		return "resign", nil
	}
	return text, err
}

func (g *gtp) chooseOnClock(ctx context.Context) (games.Move, error) {
	agent, clock, began := g.Agent, &g.clocks[g.board.Turn()], time.Now()
	if clock.left <= 0 && g.period > 0 {
		clock.left, clock.moves = g.period, g.stones
	}
	if g.main > 0 || clock.left > 0 {
		agent = g.timed(g.share(clock.left, 0, clock.moves))
	}
	m, err := g.choose(ctx, agent, g.position())
	clock.left -= time.Since(began)
	if clock.moves == 1 {
		clock.left = 0
	}
	clock.moves = max(clock.moves-1, 0)
	return m, err
}

func (g *gtp) undo(string) error {
	last := len(g.undos) - 1
	if last < 0 {
		return errors.New("cannot undo")
	}
	g.rewind(g.undos[last])
	g.undos, g.winner = g.undos[:last], nil
	return nil
}

func (g *gtp) finalScore(context.Context, string) (string, error) {
	initial := func(side games.Side) string { return strings.ToUpper(engines.Colour(g.Game, side)[:1]) }
	if !g.isOver() && g.winner != nil {
		return initial(*g.winner) + "+R", nil
	}
	if !g.isOver() {
		return "", errors.New("cannot score")
	}
	winner := g.board.Result().Winner
	if winner == games.Nobody {
		return "0", nil
	}
	_, margin := g.board.Result().For(winner)
	return fmt.Sprintf("%s+%d", initial(winner), max(margin, 1)), nil
}

// numbers reads just so many, none negative or absurd.
func numbers(words []string, count int) ([]float64, error) {
	all := make([]float64, len(words))
	for i, word := range words {
		x, err := strconv.ParseFloat(word, 64)
		all[i] = x
		if err != nil || math.IsNaN(x) || x < 0 || x > 1e9 {
			return nil, errSyntax
		}
	}
	if len(all) != count {
		return nil, errSyntax
	}
	return all, nil
}

func seconds(x float64) time.Duration { return time.Duration(x * float64(time.Second)) }

func (g *gtp) timeSettings(rest string) error {
	n, err := numbers(strings.Fields(rest), 3)
	if err != nil {
		return err
	}
	g.main, g.period, g.stones = seconds(n[0]), seconds(n[1]), int(n[2])
	if g.period > 0 && g.stones == 0 {
		g.main, g.period = 0, 0 // GTP's way to say that there is no clock
	}
	g.clocks = [2]clock{{left: g.main}, {left: g.main}}
	return nil
}

func (g *gtp) timeLeft(rest string) error {
	colour, rest, _ := strings.Cut(rest, " ")
	side, err := g.side(colour)
	if err != nil {
		return err
	}
	n, err := numbers(strings.Fields(rest), 2)
	if err != nil {
		return err
	}
	g.clocks[side] = clock{left: max(seconds(n[0]), time.Millisecond), moves: int(n[1])}
	if n[0] == 0 && n[1] == 0 && g.period > 0 { // the main time is over
		g.clocks[side] = clock{left: g.period, moves: g.stones}
	}
	return nil
}
