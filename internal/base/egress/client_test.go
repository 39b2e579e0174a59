package egress_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func unreachable(t *testing.T) string {
	return serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a refused request arrived") })
}

func redirecting(t *testing.T, to string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) })
}

func byName(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

// send makes a request without a body, and with credentials of several kinds.
func send(ctx context.Context, client *http.Client, method, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"Accept", "Authorization", "Cookie", "Idempotency-Key", "X-Api-Key"} {
		req.Header.Set(name, "x")
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func TestPolicyIsAppliedToWhatIsDialled(t *testing.T) {
	open, closed := serve(t, func(http.ResponseWriter, *http.Request) {}), unreachable(t)
	named := newPolicy(t, false, "localhost")
	for name, test := range map[string]struct {
		policy       egress.Policy
		url, refusal string
	}{
		"an address":       {egress.Policy{}, closed, "--allow-net 127.0.0.1"},
		"a name":           {egress.Policy{}, byName(closed), "--allow-net localhost"},
		"a redirect":       {named, byName(redirecting(t, closed)), "--allow-net 127.0.0.1"},
		"an allowed name":  {named, byName(open), ""},
		"an allowed range": {newPolicy(t, false, "127.0.0.0/8"), byName(open), ""},
	} {
		_, err := send(t.Context(), egress.NewClient(test.policy, nil), http.MethodGet, test.url)
		wantDecision(t, name, err, test.refusal)
	}
}

func TestBuiltInHostLeadsOnlyToItsListener(t *testing.T) {
	sample := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "sample") })
	client := egress.NewClient(egress.Policy{}, map[string]string{"localhost": strings.TrimPrefix(sample, "http://")})
	if got, err := send(t.Context(), client, http.MethodGet, byName(unreachable(t))); got != "sample" {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := send(t.Context(), client, http.MethodGet, sample)
	wantDecision(t, "the listener by its address", err, "--allow-net")
}

func TestOnlyHarmlessHeadersCrossOrigins(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hop" { // net/http copies the first request's headers anew for each hop
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		fmt.Fprint(w, slices.Sorted(maps.Keys(r.Header)))
	})
	const harmless = "[Accept Accept-Encoding Idempotency-Key User-Agent]"
	for url, want := range map[string]string{
		other + "/hop":               "[Accept Accept-Encoding Authorization Cookie Idempotency-Key User-Agent X-Api-Key]",
		redirecting(t, other):        harmless,
		redirecting(t, other+"/hop"): harmless,
	} {
		if got, err := send(t.Context(), egress.NewClient(newPolicy(t, true), nil), http.MethodGet, url); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestRedirectCannotCarryASecretAway(t *testing.T) {
	ctx := egress.WithSecrets(t.Context(), secret.NewRedactor("open/sesame"))
	closed := unreachable(t)
	for _, to := range []string{closed + "/open/sesame", closed + "?k=open%2Fsesame", strings.Replace(closed, "//", "//me:open%2Fsesame@", 1)} {
		_, err := send(ctx, egress.NewClient(newPolicy(t, true), nil), http.MethodGet, redirecting(t, to))
		wantDecision(t, to, err, "would pass a secret to "+closed)
	}
}

func TestWriteWithoutABodyGoesOutOnceAndUnchanged(t *testing.T) {
	for _, method := range []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"} {
		var requests atomic.Int32
		url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if r.ContentLength != 0 || r.Header.Get("Idempotency-Key") != "x" { // many servers refuse a chunked body
				t.Errorf("%s came with the length %d and %v", method, r.ContentLength, r.Header)
			}
			if requests.Add(1) > 1 {
				panic(http.ErrAbortHandler)
			}
		})
		client, ctx := egress.NewClient(newPolicy(t, true), nil), egress.Once(t.Context())
		_, first := send(ctx, client, method, url) // leaves a connection to reuse
		_, second := send(ctx, client, method, url)
		if first != nil || second == nil || requests.Load() != 2 {
			t.Errorf("two of %s gave %v and %v, and arrived %d times", method, first, second, requests.Load())
		}
	}
}

func TestWriteToAMovedAddressDoesNotBecomeARead(t *testing.T) {
	for _, test := range []struct {
		method      string
		status      int
		to, arrives string // nothing arrives if it is refused
	}{
		{"POST", http.StatusMovedPermanently, "/v2/orders", ""},
		{"DELETE", http.StatusMovedPermanently, "/orders/", ""},
		{"POST", http.StatusFound, "/orders/", ""},
		{"POST", http.StatusFound, "/receipt", "GET"},
		{"POST", http.StatusSeeOther, "/orders/", "GET"},
		{"POST", http.StatusPermanentRedirect, "/v2/orders", "POST"},
		{"GET", http.StatusMovedPermanently, "/v2/orders", "GET"},
	} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/orders" {
				http.Redirect(w, r, test.to, test.status)
			} else {
				fmt.Fprint(w, r.Method)
			}
		})
		got, err := send(t.Context(), egress.NewClient(newPolicy(t, true), nil), test.method, url+"/orders")
		if got != test.arrives || got == "" && !strings.Contains(fmt.Sprint(err), "has moved") {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}
