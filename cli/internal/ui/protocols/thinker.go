package protocols

import (
	"context"
	"time"

	"github.com/spar/spar/search"
)

// thinker runs one search at a time, while commands are still heard.
type thinker struct {
	cancel context.CancelCauseFunc
	done   chan struct{}
}

func (t *thinker) think(ctx context.Context, work func(context.Context)) {
	ctx, t.cancel = context.WithCancelCause(ctx)
	t.done = make(chan struct{})
	go func(done chan struct{}) {
		defer close(done)
		work(ctx)
	}(t.done)
}

// stop makes the search answer with what it has.
func (t *thinker) stop() {
	if t.done != nil {
		t.cancel(search.ErrStop)
	}
}

// hurry ends the search, but first gives it a moment, so that a script which sends all its commands at
// once still gets whole answers.
func (t *thinker) hurry() {
	if t.done != nil {
		select {
		case <-t.done:
		case <-time.After(time.Second):
		}
	}
	t.stop()
	t.finish()
}

func (t *thinker) finish() {
	if t.done != nil {
		<-t.done
		t.stop()
	}
}
