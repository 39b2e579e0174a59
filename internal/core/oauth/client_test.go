package oauth_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
)

func TestTheKindsOfClientInOrderOfPreference(t *testing.T) {
	var w *world
	install := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		_ = json.MarshalWrite(out, w.Document())
	}))
	defer install.Close()
	w = newWorld(t, oauthtest.Options{Documents: install.Client()})
	server := w.discover()
	check := func(kind oauth.ClientKind, known ...oauth.Client) oauth.Client {
		grant := w.signIn(server, known...)
		expect.Equal(t, "kind", grant.Client.Kind, kind)
		w.wantStatus(stored(w.Refresh(t.Context(), grant))(t), http.StatusOK)
		return grant.Client
	}

	dynamic := check(oauth.Dynamic, oauth.Client{})
	check(oauth.Dynamic, dynamic)
	w.DocumentURL = install.URL + "/client.json"
	check(oauth.Dynamic, dynamic) // as that address is private
	check(oauth.Preregistered, dynamic, preregistered)

	public := w.Agent
	public.DocumentURL = "https://203.0.113.7/client.json" // named, never contacted
	expect.Equal(t, "client", stored(public.ChooseClient(t.Context(), server, dynamic))(t).ID, public.DocumentURL)
	server.RegistrationURL = ""
	check(oauth.ByDocument)
	expect.Equal(t, "registrations", w.issuer.Registrations(), 1)
}

func TestARegistrationThatNoLongerFitsIsReplaced(t *testing.T) {
	for name, change := range map[string]func(*world, *oauth.Server, *oauth.Client){
		"redirect URL": func(w *world, _ *oauth.Server, _ *oauth.Client) { w.RedirectURL = "https://toolroom.example/callback" },
		"scopes":       func(_ *world, s *oauth.Server, _ *oauth.Client) { s.Scopes = []string{"more"} },
		"issuer":       func(_ *world, _ *oauth.Server, c *oauth.Client) { c.Issuer = "https://old.example" },
		"expiry":       func(_ *world, _ *oauth.Server, c *oauth.Client) { c.Expiry = time.Now() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, oauthtest.Options{})
			server := w.discover()
			client := w.signIn(server).Client
			change(w, &server, &client)
			w.wantStatus(w.signIn(server, client), http.StatusOK)
			expect.Equal(t, "registrations", w.issuer.Registrations(), 2)
		})
	}
}

func TestAServerWithoutPublicClientsGivesASecret(t *testing.T) {
	w := newWorld(t, oauthtest.Options{})
	server := w.discover()
	server.AuthMethods = []string{"client_secret_post"}
	grant := w.signIn(server)
	expect.Equal(t, "it has a secret", grant.Client.Secret != "", true)
	w.wantStatus(stored(w.Refresh(t.Context(), grant))(t), http.StatusOK)
}

func TestASecretStaysWithItsServer(t *testing.T) {
	w := newWorld(t, oauthtest.Options{})
	server := w.discover()
	grant := w.signIn(server, preregistered)
	other := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was reached") }))

	moved, renamed := server, server
	moved.TokenURL, renamed.Issuer = other+"/token", other
	for _, server := range []oauth.Server{moved, renamed} {
		_, err := w.ChooseClient(t.Context(), server, grant.Client)
		expect.Error(t, err, "give its credentials again")
		_, err = w.ClientCredentials(t.Context(), server, grant.Client)
		expect.Error(t, err, "give its credentials again")
	}
	grant.TokenURL = moved.TokenURL
	_, err := w.Refresh(t.Context(), grant)
	expect.Error(t, err, "give its credentials again")
}

func TestWithoutARegistrationTheAdminIsToldWhatToDo(t *testing.T) {
	w := newWorld(t, oauthtest.Options{NoRegistration: true})
	server := w.discover()
	origin := listen(t, site{"/odd": `{"name":"x"}`})
	for address, text := range map[string]string{"": w.RedirectURL, origin + "/absent": w.RedirectURL, origin + "/odd": "names no client"} {
		server.RegistrationURL = address
		_, err := w.ChooseClient(t.Context(), server)
		expect.Error(t, err, text)
	}
}

func TestOnlyALoopbackInstallIsANativeApplication(t *testing.T) {
	for redirectURL, want := range map[string]string{
		"http://localhost:7420/callback":    "native",
		"http://[::1]:7420/callback":        "native",
		"https://toolroom.example/callback": "web",
	} {
		expect.Equal(t, redirectURL, oauth.Agent{RedirectURL: redirectURL}.Document().ApplicationType, want)
	}
}
