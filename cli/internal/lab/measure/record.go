package measure

import "github.com/spar/spar/arena"

// Record is the result of a match, with 95% intervals.
type Record struct {
	arena.Tally
	Score       float64 `json:"score"`
	ScoreLow    float64 `json:"score_low"`
	ScoreHigh   float64 `json:"score_high"`
	WinRate     float64 `json:"win_rate"`
	WinRateLow  float64 `json:"win_rate_low"`
	WinRateHigh float64 `json:"win_rate_high"`
	Distinct    int     `json:"distinct_games"`
}

// RecordOf sums up some games.
func RecordOf(games arena.Outcomes) Record {
	score, wins := games.Score(), games.WinRate()
	return Record{games.Tally(), score.Value, score.Low, score.High, wins.Value, wins.Low, wins.High, games.Distinct()}
}

// ScoreEstimate returns the score with its interval.
func (r Record) ScoreEstimate() arena.Estimate {
	return arena.Estimate{Value: r.Score, Low: r.ScoreLow, High: r.ScoreHigh}
}

// WinEstimate returns the win rate with its interval.
func (r Record) WinEstimate() arena.Estimate {
	return arena.Estimate{Value: r.WinRate, Low: r.WinRateLow, High: r.WinRateHigh}
}

// FewestToPlot is the games below which a score says next to nothing: its interval spans most of the scale.
const FewestToPlot = 10

// Repetitive reports whether most of the games repeat another.
func (r Record) Repetitive() bool { return 2*r.Distinct < r.Games }
