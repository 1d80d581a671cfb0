package api

import (
	"context"
	"syscall/js"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/games"
)

// ServeWorker takes the bundle from the object "spar" that worker.js has made, and hands that a function
// from a request's name and body to its reply. It returns when ctx ends.
func ServeWorker(ctx context.Context, all []*games.Game, catalog agents.Catalog) {
	worker := js.Global().Get("spar")
	bundle := make([]byte, worker.Get("bundle").Length())
	js.CopyBytesToGo(bundle, worker.Get("bundle"))
	service, unusable := Unbundle(bundle, all, catalog)
	worker.Call("begin", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if unusable != nil {
			return string(Failure(unusable))
		}
		reply, err := service.Answer(ctx, args[0].String(), []byte(args[1].String()))
		if err != nil {
			return string(Failure(err))
		}
		return string(reply)
	}))
	<-ctx.Done()
}
