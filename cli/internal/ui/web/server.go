// Package web has the page on which people play agents. It serves that page, or writes it as a static site.
package web

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/ui/web/api"
	"github.com/spar/spar/games"
)

// Site is what a server offers.
type Site struct {
	api.Offer
	Host string // the name that it listens under
}

const maxRequestBytes = 256 << 10

//go:embed page
var page embed.FS

type server struct {
	Site
	service *api.Service
}

// Handler returns the site.
func (site Site) Handler() http.Handler {
	s, mux := &server{Site: site, service: api.New(site.Offer)}, http.NewServeMux()
	files, _ := fs.Sub(page, "page") // it is embedded
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("POST /api/{request...}", s.answer)
	mux.HandleFunc("GET /api/{request...}", s.answer)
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

func (s *server) answer(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	reply, err := s.reply(r)
	if err != nil {
		w.WriteHeader(statusOf(err))
		reply = api.Failure(err)
	}
	_, _ = w.Write(reply) // the client may have left
}

func (s *server) reply(r *http.Request) ([]byte, error) {
	prefix := fmt.Sprintf("/api/v%d/", api.Version)
	name, isOfVersion := strings.CutPrefix(r.URL.Path, prefix)
	if !isOfVersion || r.Method != http.MethodPost || r.URL.RawQuery != "" {
		return nil, fmt.Errorf("a request is a POST to %sNAME, with its keys as JSON in the body", prefix)
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	return s.service.Answer(r.Context(), name, body)
}

func statusOf(err error) int {
	_, isLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isLarge:
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, api.ErrBusy):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

func (s *server) game(name string) (*games.Game, error) {
	if game := games.Find(s.Games, name); game != nil {
		return game, nil
	}
	return nil, fmt.Errorf("there is no game %.40q here", name)
}
