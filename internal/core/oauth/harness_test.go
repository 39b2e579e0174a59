package oauth_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
)

var preregistered = oauth.Client{Kind: oauth.Preregistered, ID: oauthtest.ClientID, Secret: oauthtest.ClientSecret}

func newAgent() oauth.Agent {
	policy, _ := egress.NewPolicy(false, []string{"127.0.0.1"})
	return oauth.Agent{HTTP: egress.NewClient(policy, nil), RedirectURL: "http://127.0.0.1:7420/callback"}
}

func listen(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// site answers each of its paths with a text, in which ORIGIN stands for its own.
type site map[string]string

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	text, ok := s[r.URL.Path]
	if !ok {
		http.NotFound(w, r)
		return
	}
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, strings.ReplaceAll(text, "ORIGIN", origin))
}

// A world is an agent, an authorization server and a resource that it guards.
type world struct {
	oauth.Agent
	t        *testing.T
	issuer   *oauthtest.Server
	resource string
}

func newWorld(t *testing.T, options oauthtest.Options) *world {
	issuer := oauthtest.Start(t, options)
	return &world{newAgent(), t, issuer, listen(t, issuer.Guard(site{"/mcp": "{}"})) + "/mcp"}
}

func (w *world) discover() oauth.Server {
	w.t.Helper()
	return stored(w.Discover(w.t.Context(), w.resource, oauth.Challenge{}))(w.t)
}

func (w *world) begin(server oauth.Server, known ...oauth.Client) (address string, _ oauth.Pending) {
	w.t.Helper()
	address, pending, err := w.Begin(server, stored(w.ChooseClient(w.t.Context(), server, known...))(w.t))
	return address, stored(pending, err)(w.t)
}

func (w *world) signIn(server oauth.Server, known ...oauth.Client) oauth.Grant {
	w.t.Helper()
	address, pending := w.begin(server, known...)
	return stored(w.Finish(w.t.Context(), pending, w.issuer.SignIn(w.t, address).Query()))(w.t)
}

// wantStatus presents a grant to the resource, and returns its challenge.
func (w *world) wantStatus(grant oauth.Grant, status int) oauth.Challenge {
	w.t.Helper()
	req, _ := http.NewRequestWithContext(w.t.Context(), http.MethodGet, w.resource, nil)
	req.Header.Set("Authorization", "Bearer "+grant.AccessToken)
	resp, err := w.HTTP.Do(req)
	if err != nil {
		w.t.Fatal(err)
	}
	defer resp.Body.Close()
	expect.Equal(w.t, "the resource's status", resp.StatusCode, status)
	return oauth.ReadChallenge(resp.Header)
}

// stored requires a step to succeed, and passes its result through JSON, as the
// database would.
func stored[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) (again T) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(text, &again)
		}
		if err != nil {
			t.Fatal(err)
		}
		return again
	}
}
