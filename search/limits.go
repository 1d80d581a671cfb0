package search

import (
	"cmp"
	"context"
	"math"
	"time"
)

// limits end a search. It pays for each position before it makes or values it, so it never passes its nodes.
type limits struct {
	ctx      context.Context // nil while there are no limits
	maxNodes int             // 0 for any number
	maxTime  time.Duration   // 0 for any time

	nodes   int
	granted int // the nodes up to which it need not look at the limits
	began   time.Time
	stopped bool // a limit was reached, and every score since then is meaningless
}

// pollEvery is the nodes between two looks at the time and the context, which cost as much as several nodes.
const pollEvery = 64

func (l *limits) impose(ctx context.Context, maxNodes int, maxTime time.Duration) {
	l.ctx, l.maxNodes, l.maxTime = ctx, maxNodes, maxTime
	l.granted = -1
}

func (l *limits) lift() { l.ctx, l.stopped = nil, false }

// spend counts some nodes, if the limits allow them.
func (l *limits) spend(nodes int) bool {
	l.nodes += nodes
	return l.nodes <= l.granted || l.poll(nodes)
}

// poll grants more nodes, or stops the search and takes back the latest.
func (l *limits) poll(latest int) bool {
	if l.ctx == nil {
		l.granted = math.MaxInt
		return true
	}
	maxNodes := cmp.Or(l.maxNodes, math.MaxInt)
	l.stopped = l.stopped || l.nodes > maxNodes || l.ctx.Err() != nil || l.maxTime > 0 && time.Since(l.began) >= l.maxTime
	if l.stopped {
		l.nodes -= latest
		l.granted = -1
		return false
	}
	l.granted = min(l.nodes+pollEvery, maxNodes)
	return true
}
