package web

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/spar/spar/cli/internal/lab/pages"
	"github.com/spar/spar/cli/internal/lab/report"
	"github.com/spar/spar/cli/internal/lab/runs"
	"github.com/spar/spar/cli/internal/lab/study"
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

// stampOf changes whenever a file at the top of a folder does.
func stampOf(dir string) string {
	var latest int64
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is named when it is drawn
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			latest = max(latest, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf(`"%x"`, latest)
}

func (s *server) draw(dir string) ([]byte, error) {
	if study.Is(dir) {
		html, err := os.ReadFile(filepath.Join(dir, report.File))
		if !errors.Is(err, fs.ErrNotExist) {
			return html, err
		}
		waiting := &report.Page{Title: dir}
		waiting.Warn("This study has nothing to report yet.")
		return waiting.HTML()
	}
	page, err := s.pageOf(dir)
	if err != nil {
		return nil, err
	}
	return page.HTML()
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
	return pages.Run(run, game)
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
