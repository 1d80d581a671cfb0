//go:build !amd64 || purego

package kernel

// SumRows writes the sum of some rows of a table, of which there is at least one.
func SumRows(sum, table []int16, rows []uint32) {
	sumRowsGo(sum, table, rows)
}

// ExchangeRows turns the sum of one list of rows into that of another. It reads only the rows that differ.
func ExchangeRows(sum, table []int16, before, after []uint32) {
	exchangeRowsGo(sum, table, before, after)
}

// Offset turns unsigned indices into rows: each is held to its last, and added to its start.
func Offset(rows []uint32, indices []int16, starts, lasts []uint32) {
	offsetGo(rows, indices, starts, lasts)
}

// Head adds biases to a sum of rows, and applies ReLU to all lanes but the first. It writes that to
// hidden, and returns its weighted sum.
func Head(hidden []float32, sum []int16, biases, weights []float32) float32 {
	return headGo(hidden, sum, biases, weights)
}

// Nudge takes at least one step in the exact form of a table, and rounds the rows that moved into the table.
func Nudge(exact []float32, table []int16, slopes []float32, width int, steps []Step) {
	nudgeGo(exact, table, slopes, width, steps)
}

// Pick turns the first few bytes of each word of a position into rows, of which each byte has 256. It may write
// 7 more. It returns the bits that are set.
func Pick(picks []uint32, planes []uint64, stride int, wordBytes []uint32) (pieces int) {
	return pickGo(picks, planes, stride, wordBytes)
}

// Bin writes the row that each of some features chooses, of which there is at least one.
func Bin(rows []uint32, features []float32, stride int, binnings []Binning) {
	binGo(rows, features, stride, binnings)
}
