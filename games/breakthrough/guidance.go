package breakthrough

const howToPlay = "A pawn steps one square forward, straight or diagonally. It captures only diagonally, and need not. " +
	"The first side to reach the far row, or to take every pawn, wins."

func refusal(p Position, cells []int) string {
	if p.mine>>p.cell(cells[0])&1 == 0 || len(cells) == 1 {
		return ""
	}
	return errStep.Error()
}
