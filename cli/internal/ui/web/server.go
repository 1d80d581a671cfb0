// Package web serves the page on which people play agents. The page keeps each game, and sends all its
// moves with every request, so the server keeps nothing.
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/games"
)

// Site is all that a request can name.
type Site struct {
	Games []*games.Game
	// Agents returns those of a game. A run's champion joins them when the run finishes.
	Agents func(*games.Game) []*agents.Agent
	Runs   []string // folders of runs and of studies
	Host   string   // the name that it listens under

	Patience time.Duration // the longest that a request searches, or waits for its turn to
	Searches int           // the most at once
}

const maxRequestBytes = 256 << 10

//go:embed page
var page embed.FS

type server struct {
	Site
	searching chan struct{}

	mutex    sync.Mutex
	versions map[string]version // by game and name
}

// Handler returns the site.
func (site Site) Handler() http.Handler {
	s, mux := &server{Site: site, searching: make(chan struct{}, site.Searches), versions: map[string]version{}}, http.NewServeMux()
	files, _ := fs.Sub(page, "page") // it is embedded
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /api/site", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, s.describe()) })
	mux.Handle("POST /api/position", endpoint(s, s.position))
	mux.Handle("POST /api/think", endpoint(s, s.think))
	mux.Handle("POST /api/record", endpoint(s, s.record))
	mux.Handle("POST /api/open", endpoint(s, s.open))
	mux.Handle("POST /api/review", endpoint(s, s.review))
	mux.Handle("POST /api/explain", endpoint(s, s.explain))
	mux.HandleFunc("GET /runs/{number}", s.report)
	mux.HandleFunc("GET /runs/{number}/"+report.Folder+"/{file}", s.reportFile)
	return s.guard(mux)
}

// guard keeps out other sites: their scripts by the Origin, and their names, pointed at this machine, by the Host.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); !s.isOwn(r) || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "this page is served only under its own address", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
		next.ServeHTTP(w, r)
	})
}

func (s *server) isOwn(r *http.Request) bool {
	host := strings.Trim(r.Host, "[]")
	if name, _, err := net.SplitHostPort(r.Host); err == nil {
		host = name
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return host == "localhost" || host != "" && strings.EqualFold(host, s.Host) || local != nil && local.IP.Equal(net.ParseIP(host))
}

func send[T any](w http.ResponseWriter, status int, reply T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // the client may have left
}

type failure struct {
	Error string `json:"error"`
	Legal *int   `json:"legal,omitempty"` // the plies of an illegal game that can be played; -1 if its first position is at fault
}

var errBusy = errors.New("too many searches are going on: try again")

// endpoint replays the game that a request gives, and has answer reply to it.
func endpoint[T any](s *server, answer func(*http.Request, request, games.Cursor) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked request
		var c games.Cursor
		var reply T
		err := json.NewDecoder(r.Body).Decode(&asked)
		if err == nil {
			c, err = s.replay(asked)
		}
		if err == nil {
			reply, err = answer(r, asked, c)
		}
		status := http.StatusBadRequest
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			status = http.StatusRequestEntityTooLarge
		} else if errors.Is(err, errBusy) {
			status = http.StatusServiceUnavailable
		}
		if err != nil {
			refusal := failure{Error: err.Error()}
			if illegal, is := errors.AsType[illegalAt](err); is {
				refusal.Legal = &illegal.plies
			}
			send(w, status, refusal)
		} else {
			send(w, http.StatusOK, reply)
		}
	})
}

func (s *server) game(name string) (*games.Game, error) {
	if game := games.Find(s.Games, name); game != nil {
		return game, nil
	}
	return nil, fmt.Errorf("there is no game %.40q here", name)
}
