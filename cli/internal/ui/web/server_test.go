package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/ui/web/api"
	"github.com/spar/spar/games"
	"github.com/spar/spar/games/othello"
	"github.com/spar/spar/internal/dev/must"
	"github.com/spar/spar/search"
)

// stuck is a player that says when it begins and ends, and never moves.
type stuck struct{ events chan string }

func (s stuck) Move(ctx context.Context, _ games.Cursor) (games.Move, error) {
	s.events <- "began"
	<-ctx.Done()
	s.events <- "ended"
	return 0, ctx.Err()
}

func serve(t *testing.T, patience time.Duration) (url string, events chan string) {
	events = make(chan string, 4)
	offered := []*agents.Agent{
		must.Get(agents.Catalog{}.Load(othello.Game, "wpc", search.Options{})),
		{Name: "stuck", Player: func(uint64) search.Player { return stuck{events} }},
	}
	site := Site{Offer: api.Offer{Games: []*games.Game{othello.Game}, Patience: patience, Searches: 1}}
	site.Agents = func(*games.Game) []*agents.Agent { return offered }
	server := httptest.NewServer(site.Handler())
	t.Cleanup(server.Close)
	return server.URL, events
}

func post(ctx context.Context, url, body string, change func(*http.Request)) (status int, reply string) {
	request := must.Get(http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body)))
	if change != nil {
		change(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { must.Do(response.Body.Close()) }()
	return response.StatusCode, string(must.Get(io.ReadAll(response.Body)))
}

func TestWhatTheServerRefuses(t *testing.T) {
	url, _ := serve(t, 200*time.Millisecond)
	const start = `{"game": "othello"`
	get := func(r *http.Request) { r.Method = http.MethodGet }
	for name, test := range map[string]struct {
		path, body string
		change     func(*http.Request)
		status     int
	}{
		"nothing":          {"/api/v1/position", start + "}", func(r *http.Request) { r.Header.Set("Origin", url) }, 200},
		"a foreign host":   {"/api/v1/position", start + "}", func(r *http.Request) { r.Host = "example.test" }, 403},
		"a foreign origin": {"/api/v1/position", start + "}", func(r *http.Request) { r.Header.Set("Origin", "http://example.test") }, 403},
		"a path":           {"/api/v1/move", start + `, "agent": "./champion.json"}`, nil, 400},
		"a command":        {"/api/v1/move", start + `, "agent": "gtp:true"}`, nil, 400},
		"an option":        {"/api/v1/move", start + `, "agent": "wpc,book=x"}`, nil, 400},
		"another version":  {"/api/v2/position", start + "}", nil, 400},
		"keys in a query":  {"/api/v1/position?game=hex", "", nil, 400},
		"another run":      {"/runs/1", "", get, 404},
		"an illegal move":  {"/api/v1/position", start + `, "moves": ["f5", "a1"]}`, nil, 400},
		"a large request":  {"/api/v1/position", start + strings.Repeat(" ", maxRequestBytes) + "}", nil, 413},
		"an endless depth": {"/api/v1/move", start + `, "agent": "wpc", "depth": 64}`, nil, 200},
	} {
		if status, reply := post(t.Context(), url+test.path, test.body, test.change); status != test.status {
			t.Errorf("%s: got %d, %s", name, status, reply)
		}
	}
}

const askStuck = `{"game": "othello", "agent": "stuck"}`

func TestASearchStopsWhenItsClientLeaves(t *testing.T) {
	url, events := serve(t, time.Hour)
	ctx, leave := context.WithCancel(t.Context())
	go post(ctx, url+"/api/v1/move", askStuck, nil)
	<-events
	leave()
	select {
	case <-events:
	case <-time.After(time.Minute):
		t.Fatal("it goes on")
	}
}

func TestSearchesTakeTurns(t *testing.T) {
	url, events := serve(t, 100*time.Millisecond)
	var clients sync.WaitGroup
	for range 2 {
		clients.Go(func() { post(t.Context(), url+"/api/v1/move", askStuck, nil) })
	}
	clients.Wait()
	if first, second := <-events, <-events; first != "began" || second != "ended" {
		t.Errorf("one %s, and then one %s", first, second)
	}
}
