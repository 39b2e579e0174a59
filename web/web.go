// Package web owns the serving of the web app, which is built into dist.
package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed all:dist
var dist embed.FS

const (
	pageFile = "index.html"
	// noncePlaceholder stands in the page for the nonce that its style elements need.
	noncePlaceholder = "__CSP_NONCE__"
	policy           = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; " +
		"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

// isView reports whether the app has a view at a path. It goes by the first segment, so a new
// top-level route of the app must be added here, or its page is served with status 404.
func isView(urlPath string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(urlPath, "/"), "/")
	views := []string{"", "prompts", "tools", "toolsets", "runs", "suites", "scores", "pipelines", "inbox", "queue", "servers", "connections", "settings", "sign-in", "setup", "invitation", "connect"}
	return slices.Contains(views, first)
}

// A site serves the app's one page at every view's path, and its assets at their own.
type site struct {
	page   []byte
	assets map[string]func() asset // by URL path; each is prepared when first asked for
}

// Handler returns the handler of the app's pages and assets.
func Handler() (http.Handler, error) {
	files, err := fs.Sub(dist, "dist")
	if err != nil {
		return nil, err
	}
	return newSite(files)
}

func newSite(files fs.FS) (s *site, err error) {
	s = &site{assets: map[string]func() asset{}}
	if s.page, err = fs.ReadFile(files, pageFile); err != nil {
		return nil, err
	}
	return s, fs.WalkDir(files, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || name == pageFile {
			return err
		}
		content, err := fs.ReadFile(files, name)
		s.assets["/"+name] = sync.OnceValue(func() asset { return newAsset(name, content) })
		return err
	})
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin-allow-popups") // the app watches its OAuth popup

	prepared, isAsset := s.assets[r.URL.Path]
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		h.Set("Allow", "GET, HEAD")
		http.Error(w, "pages can only be read", http.StatusMethodNotAllowed)
	case isAsset:
		prepared().serve(w, r)
	case isView(r.URL.Path):
		s.servePage(w, http.StatusOK)
	default:
		s.servePage(w, http.StatusNotFound) // the app says so, and shows the way back
	}
}

// servePage sends the page with a new nonce, which is why it must not be cached.
func (s *site) servePage(w http.ResponseWriter, status int) {
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", policy+"; style-src 'self' 'nonce-"+nonce+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(bytes.ReplaceAll(s.page, []byte(noncePlaceholder), []byte(nonce))) // it fails only if the client has gone
}

// An asset is a file of the app. Its name stays the same from one release to the next, so
// browsers are told to revalidate it by its ETag on each use.
type asset struct {
	contentType    string
	digest         string
	plain, gzipped []byte
}

func newAsset(name string, content []byte) asset {
	var gzipped bytes.Buffer
	compressor := gzip.NewWriter(&gzipped)
	_, _ = compressor.Write(content) // a Buffer takes everything
	_ = compressor.Close()
	sum := sha256.Sum256(content)
	contentType := cmp.Or(mime.TypeByExtension(path.Ext(name)), http.DetectContentType(content))
	return asset{contentType: contentType, digest: fmt.Sprintf("%x", sum[:12]), plain: content, gzipped: gzipped.Bytes()}
}

func (a asset) serve(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	body, tag := a.plain, a.digest
	if len(a.gzipped) < len(a.plain) && acceptsGzip(r) {
		body, tag = a.gzipped, a.digest+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	h.Set("Content-Type", a.contentType)
	h.Set("ETag", strconv.Quote(tag))
	h.Set("Cache-Control", "no-cache")
	h.Set("Vary", "Accept-Encoding")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(r *http.Request) bool {
	for item := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if coding, parameters, _ := mime.ParseMediaType(item); coding == "gzip" {
			weight, err := strconv.ParseFloat(parameters["q"], 64)
			return err != nil || weight > 0 // only q=0 refuses it
		}
	}
	return false
}
