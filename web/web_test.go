package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var script = strings.Repeat("console.log(1);\n", 100)

func send(t *testing.T, script, request string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	site, err := newSite(fstest.MapFS{
		"index.html":    {Data: []byte(`<meta nonce="__CSP_NONCE__"><style nonce="__CSP_NONCE__"></style>`)},
		"assets/app.js": {Data: []byte(script)},
	})
	if err != nil {
		t.Fatal(err)
	}
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	site.ServeHTTP(w, r)
	return w
}

func TestEachViewGetsThePageWithANonceOfItsOwn(t *testing.T) {
	seen, styles := map[string]bool{}, regexp.MustCompile(`^default-src 'self';.*frame-ancestors 'none'; style-src 'self' 'nonce-(\w{20,})'$`)
	for path, status := range map[string]int{
		"/": 200, "/prompts": 200, "/prompts/v1.2": 200, "/tools/x": 200, "/runs/run_1": 200, "/servers/": 200,
		"/settings/people": 200, "/sign-in": 200, "/setup": 200, "/invitation": 200,
		"/pipelines/replies/builder": 200, "/queue": 200,
		"/promptsx": 404, "/index.html": 404, "/assets/": 404, "/assets/missing.js": 404, "/assets/../../web.go": 404,
	} {
		w := send(t, script, "GET "+path)
		policy := w.Header().Get("Content-Security-Policy")
		found := styles.FindStringSubmatch(policy)
		if found == nil || strings.Contains(policy, "unsafe") {
			t.Fatalf("%s: the policy is %s", path, policy)
		}
		if w.Code != status || seen[found[1]] || strings.Count(w.Body.String(), found[1]) != 2 {
			t.Errorf("%s: %d with the nonce %s: %s", path, w.Code, found[1], w.Body)
		}
		if w.Header().Get("Cache-Control") != "no-store" || w.Header().Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: the headers are %v", path, w.Header())
		}
		seen[found[1]] = true
	}
	if w := send(t, script, "POST /prompts"); w.Code != http.StatusMethodNotAllowed {
		t.Errorf("a POST gave %d", w.Code)
	}
}

func TestAssetsAreZippedForThoseWhoAsk(t *testing.T) {
	for accepted, zipped := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "br, gzip": true, "GZIP; q=0.5": true} {
		w := send(t, script, "GET /assets/app.js", "Accept-Encoding: "+accepted)
		if h := w.Header(); (h.Get("Content-Encoding") == "gzip") != zipped || h.Get("Vary") != "Accept-Encoding" || !strings.Contains(h.Get("Content-Type"), "javascript") {
			t.Fatalf("for %q the headers are %v", accepted, h)
		}
		var body io.Reader = w.Body
		if zipped {
			var err error
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := io.ReadAll(body); string(got) != script {
			t.Errorf("for %q the body is %q, %v", accepted, got, err)
		}
	}
}

func TestAnAssetIsSentAgainOnlyOnceItHasChanged(t *testing.T) {
	first := send(t, script, "GET /assets/app.js").Header()
	if first.Get("Cache-Control") != "no-cache" {
		t.Errorf("the headers are %v", first)
	}
	for content, status := range map[string]int{script: http.StatusNotModified, script + "changed": http.StatusOK} {
		if w := send(t, content, "GET /assets/app.js", "If-None-Match: "+first.Get("ETag")); w.Code != status {
			t.Errorf("got %d, want %d", w.Code, status)
		}
	}
}
