package protocols

import (
	"fmt"

	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/formats/records"
)

// HTP is GTP as HexGui and benzene speak it. Stones come in any order, and even after the end of the game.

// analyzeCommands are those that HexGui offers in a menu, each as type/label/command.
const analyzeCommands = "string/Show Board/showboard\nstring/Final Score/final_score"

func (g *gtp) speaksHTP() bool { return g.Game.HasProtocol(games.HTP) }

func (g *gtp) setStones(stones records.Stones) error {
	return g.setBoard(games.Transcript{Start: string(stones)})
}

func (g *gtp) swap(kind string) error {
	swapped, err := records.Swapped(g.board, kind)
	if err == nil {
		err = g.step(func() error { return g.setBoard(swapped) })
	}
	if err == nil {
		g.undos[len(g.undos)-1].isBeforeSwap = true
	}
	return err
}

func (g *gtp) giveTurnHTP(side games.Side) error {
	if side == g.board.Turn() {
		return nil
	}
	// If the side that swapped moves again, then the other program has left the board as it was, as benzene does.
	if last := len(g.undos) - 1; last >= 0 && g.undos[last].isBeforeSwap && side == games.Second {
		return g.setBoard(g.undos[last].board.Transcript())
	}
	stones := records.StonesOf(g.board)
	stones.SetTurn(side)
	return g.setStones(stones)
}

// addStone puts a stone on the board of a finished game.
func (g *gtp) addStone(side games.Side, name string) error {
	stones, cell := records.StonesOf(g.board), records.CellNamed(g.Game, name)
	if cell < 0 || stones.At(cell) != games.Nobody {
		return fmt.Errorf("%.20q is not an empty cell", name)
	}
	stones.Put(cell, side)
	return g.setStones(stones)
}
