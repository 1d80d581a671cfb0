package checkers

import (
	"github.com/spar/spar/games/internal/pdn"
)

const howToPlay = "A man steps diagonally forward, and captures by jumping forward over a piece next to it. " +
	"A capture is compulsory, and goes on while it can. On the far row a man becomes a king, which also goes backwards. " +
	"The side that cannot move loses. The game is drawn after 40 moves each with no capture and no man moved, or after 100 moves each."

func prompt(p Position, part int) string { return pdn.Prompt(p.legalRoutes(), part) }

func refusal(p Position, cells []int) string {
	own, _, _ := p.sides()
	if own>>p.cell(cells[0])&1 == 0 {
		return ""
	}
	return pdn.Refusal(p.legalRoutes(), cells, pdn.ErrCompulsory, "a man steps diagonally forward to an empty square, and a king either way")
}
