package othello

const howToPlay = "Place a disc so that it traps a straight line of opposing discs between itself and another of yours. " +
	"Those discs flip to your colour. If you cannot flip any, you pass. When neither side can move, the one with more discs wins."

const prompt = "Place a disc on a marked square."

func refusal(isTaken bool) string {
	if isTaken {
		return errTaken.Error()
	}
	return errNoFlips.Error()
}
