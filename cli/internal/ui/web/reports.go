package web

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spar/spar/agents"
	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
	"github.com/spar/spar/games"
	"github.com/spar/spar/internal/base/files"
)

// A run's report is drawn as the run stands. A study keeps its own up to date, so that is read from its folder.

// folder returns the one that a request names by its number, or "".
func (s *server) folder(r *http.Request) string {
	number, err := strconv.Atoi(r.PathValue("number"))
	if err != nil || number < 1 || number > len(s.Runs) {
		return ""
	}
	return s.Runs[number-1]
}

// report sends a page that asks now and then whether it is still current.
func (s *server) report(w http.ResponseWriter, r *http.Request) {
	dir := s.folder(r)
	if dir == "" {
		http.NotFound(w, r)
		return
	}
	stamp := stampOf(dir)
	w.Header().Set("ETag", stamp)
	if r.Header.Get("If-None-Match") == stamp {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	html, err := s.draw(dir)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	// Users' text has its quotes and brackets escaped, so these are the page's own.
	html = bytes.ReplaceAll(html, []byte(`<a href="`+report.Folder), []byte(`<a href="`+r.PathValue("number")+"/"+report.Folder))
	html = bytes.Replace(html, []byte("default-src 'none';"), []byte("default-src 'none'; script-src 'self'; connect-src 'self';"), 1)
	html = bytes.Replace(html, []byte("</head>"), []byte(`<script type="module" src="../follow.js"></script></head>`), 1)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(html) // the client may have left
}

// stampOf changes whenever a file at the top of a folder does, and when its work begins or stops.
func stampOf(dir string) string {
	var latest int64
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is named when it is drawn
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			latest = max(latest, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf(`"%x-%t"`, latest, files.InUse(dir))
}

func (s *server) draw(dir string) ([]byte, error) {
	if study.Is(dir) {
		return drawStudy(dir)
	}
	page, err := s.pageOf(dir)
	if err != nil {
		return nil, err
	}
	return page.HTML()
}

// drawStudy adds to a study's page whether it is going on, which no file can know.
func drawStudy(dir string) ([]byte, error) {
	html, err := os.ReadFile(filepath.Join(dir, report.File))
	if errors.Is(err, fs.ErrNotExist) {
		waiting := &report.Page{Title: dir}
		waiting.Warn("This study has nothing to report yet.")
		html, err = waiting.HTML()
	}
	state := "This study is not running now."
	if files.InUse(dir) {
		state = "This study is going on."
	}
	return bytes.Replace(html, []byte("</h1>"), []byte("</h1><p>"+state+"</p>"), 1), err
}

func (s *server) pageOf(dir string) (*report.Page, error) {
	run, err := runs.Read(dir)
	if err != nil {
		return nil, err
	}
	game, err := s.game(run.Info.Game)
	if err != nil {
		return nil, err
	}
	return pages.Served(run, game, s.opponents(dir, game))
}

// opponents gives the addresses of the board, against those of a run's agents that the site offers.
func (s *server) opponents(dir string, game *games.Game) pages.Opponents {
	offered := s.Agents(game)
	return func(agent string) string {
		name := filepath.Join(dir, filepath.FromSlash(agent))
		if agent == runs.ChampionFile {
			name = dir
		}
		if !slices.ContainsFunc(offered, func(a *agents.Agent) bool { return a.Name == name }) {
			return ""
		}
		return "../?" + url.Values{"game": {game.Name()}, "agent": {name}}.Encode()
	}
}

func (s *server) reportFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	data, err := s.readFile(s.folder(r), name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	kind := "text/plain; charset=utf-8"
	if extension := path.Ext(name); extension == ".svg" || extension == ".pdf" {
		kind = mime.TypeByExtension(extension)
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data) // the client may have left
}

func (s *server) readFile(dir, name string) ([]byte, error) {
	if dir == "" {
		return nil, fs.ErrNotExist
	}
	if !study.Is(dir) {
		page, err := s.pageOf(dir)
		if err != nil {
			return nil, err
		}
		return page.File(name)
	}
	root, err := os.OpenRoot(filepath.Join(dir, report.Folder))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}
