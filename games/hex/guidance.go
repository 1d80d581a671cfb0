package hex

const howToPlay = "Take turns to place a stone on any empty cell. Stones never move. Black wins with an unbroken chain from the top edge " +
	"to the bottom, and White with one from the left edge to the right. Each edge has its side's colour. There are no draws."

func refusal(Position, []int) string { return "the cell is taken" }
