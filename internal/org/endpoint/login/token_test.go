package login

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
)

func withTokenEndpoint(t *testing.T, handler http.HandlerFunc) (s *Service, tokenURL string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &Service{Cluster: &cluster.Cluster{}, OAuth: oauth.Agent{HTTP: server.Client()}}, server.URL
}

func TestAGoodTokenServesWhileItsRenewalFails(t *testing.T) {
	t.Parallel()
	s, tokenURL := withTokenEndpoint(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	for _, test := range []struct {
		left           time.Duration
		rejected, want string
	}{
		{time.Hour, "", "held"},
		{time.Hour, "held", ""},
		{-time.Second, "", ""},
	} {
		grant := oauth.Grant{AccessToken: "held", RefreshToken: "next", TokenURL: tokenURL, RefreshAt: time.Now(), Expiry: time.Now().Add(test.left)}
		tokens := tokenSource{service: s, store: &memoryStore{login: login{Grant: grant}}}
		got, err := tokens.grant(t.Context(), test.rejected)
		endsRight := err == nil
		if test.want == "" {
			endsRight = err != nil && strings.Contains(err.Error(), "503")
		}
		if got.AccessToken != test.want || !endsRight {
			t.Errorf("%+v: got %q, %v", test, got.AccessToken, err)
		}
	}
}

func TestRevisionsWithOtherClientsShareNoToken(t *testing.T) {
	t.Parallel()
	asked, answer := make(chan struct{}), make(chan struct{})
	s, tokenURL := withTokenEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		client, _, _ := r.BasicAuth()
		if client == "old" {
			close(asked)
			<-answer
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer"}`, client)
	})
	defer close(answer)
	revision := func(client string) tokenSource {
		r := record.Record{ID: "ep"}
		r.Auth = endpoint.Auth{Scheme: endpoint.Scheme{Type: endpoint.OAuth, Grant: "client_credentials", ClientID: client, TokenURL: tokenURL}, Secret: "secret"}
		return tokenSource{service: s, record: r, store: new(memoryStore)}
	}
	go func() { _, _ = revision("old").grant(t.Context(), "") }()
	<-asked
	if got, err := revision("new").grant(t.Context(), ""); got.AccessToken != "new" {
		t.Errorf("got %q, %v", got.AccessToken, err)
	}
}
