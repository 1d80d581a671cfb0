package runs

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"

	"github.com/spar/spar/arena"
)

// Row is what is known of one generation or round.
type Row struct {
	Step, Games int
	CPUSeconds  float64
	Tally       arena.Tally     // of its training games
	HeldOut     *arena.Estimate // the leader's score against the yardstick, at about 20 steps of a run
	LeaderSize  int
	Values      []float64 // of the learner's own metrics
}

var sharedColumns = []string{
	"step", "games", "cpu_seconds", "wins", "draws", "losses", "held_out_score", "held_out_low", "held_out_high", "leader_size",
}

func metricsCSV(columns []string, rows []Row) ([]byte, error) {
	records := [][]string{slices.Concat(sharedColumns, columns)}
	for _, row := range rows {
		var heldOut [3]string
		if e := row.HeldOut; e != nil {
			heldOut = [3]string{number(e.Value), number(e.Low), number(e.High)}
		}
		record := []string{
			strconv.Itoa(row.Step), strconv.Itoa(row.Games), number(row.CPUSeconds),
			strconv.Itoa(row.Tally.Wins), strconv.Itoa(row.Tally.Draws), strconv.Itoa(row.Tally.Losses),
			heldOut[0], heldOut[1], heldOut[2], strconv.Itoa(row.LeaderSize),
		}
		for _, value := range row.Values {
			record = append(record, number(value))
		}
		records = append(records, record)
	}
	var text bytes.Buffer
	err := csv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

// number leaves blank what does not apply.
func number(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}
