package draughts

import (
	"github.com/spar/spar/games/internal/pdn"
)

const howToPlay = "A man steps diagonally forward, and captures by jumping over a piece next to it, backwards too. " +
	"A capture is compulsory, and must take the most pieces. A man that ends its move on the far row becomes a king, " +
	"which moves and captures at any distance along a diagonal. The side that cannot move loses. " +
	"A third repetition is a draw, and so is a long run of kings' moves with no capture, or a game of 200 moves each."

func prompt(p Position, part int) string { return pdn.Prompt(p.legalRoutes(), part) }

func refusal(p Position, cells []int) string {
	if p.cells(p.mine)>>cells[0]&1 == 0 {
		return ""
	}
	const steps = "a man steps diagonally forward to an empty square, and a king slides along an empty diagonal"
	return pdn.Refusal(p.legalRoutes(), cells, p.compulsion(), steps)
}
