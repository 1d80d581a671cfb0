package settings

import (
	"strconv"
	"time"
)

// ParseSeconds reads a time such as 90s or 1.5m. A bare number is seconds.
func ParseSeconds(text string) (float64, error) {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return seconds, nil
	}
	duration, err := time.ParseDuration(text)
	return duration.Seconds(), err
}
