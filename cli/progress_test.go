package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/spar/spar/cli/internal/lab/runs"
)

func TestMeasuringThatLastsShowsItsProgress(t *testing.T) {
	var shown strings.Builder
	m := &runMeter{learning: &meter{w: &shown}}
	m.show(runs.Status{Measuring: "at other depths"})
	m.measuring.began = time.Now().Add(-time.Minute)
	m.show(runs.Status{Measuring: "at other depths", Games: 1200})
	if !strings.HasSuffix(shown.String(), " s  measuring the champion at other depths, 1,200 games\n") {
		t.Errorf("it shows %q", shown.String())
	}
}
