package search

// Parts names what makes a search selective, for measuring what each is worth.
var Parts = map[string]part{
	"probcut": probCuts, "free-moves": freeMoves, "history": historyOrder,
	"kept-table": keptTable, "solving": solving,
}

// Without switches some of them off.
func (s *Searcher) Without(name string) { s.selective.without = Parts[name] }
