package kalah

const howToPlay = "Each side has a row of six pits, and a store to its right. Empty one of your pits, and sow its seeds one by one " +
	"anticlockwise, into your store too but not your opponent's. If the last seed lands in your store, you move again. " +
	"If it lands in an empty pit of yours with seeds opposite, it and they go to your store. " +
	"When either row is empty, each side stores what it has left, and the fuller store wins."

func refusal(p Position, cells []int) string {
	side, place := cells[0]/len(row{}), cells[0]%len(row{})
	switch {
	case place == store:
		return "seeds stay in a store"
	case side != int(p.turn):
		return sides[p.turn] + " sows only from its own row"
	}
	return "the pit is empty"
}
