package endpoint

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
)

func withTokenEndpoint(t *testing.T, handler http.HandlerFunc) (s *Service, tokenURL string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return NewService(Config{Cluster: &cluster.Cluster{}, Client: server.Client(), OAuth: oauth.Agent{HTTP: server.Client()}}), server.URL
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
		c := s.connect(record{}, &draftLogin{login: login{Grant: grant}})
		if got, err := c.accessToken(t.Context(), test.rejected); got != test.want || (got == "") != (err != nil) {
			t.Errorf("%+v: got %q, %v", test, got, err)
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
	revision := func(client string) *connection {
		r := record{id: "ep"}
		r.Auth = Auth{Scheme: Scheme{Type: OAuth, Grant: byClientCredentials, ClientID: client, TokenURL: tokenURL}, Secret: "secret"}
		return s.connect(r, new(draftLogin))
	}
	go func() { _, _ = revision("old").accessToken(t.Context(), "") }()
	<-asked
	if got, err := revision("new").accessToken(t.Context(), ""); got != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
