package api

import (
	"context"
	"html/template"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// The paths that authorization servers and their visitors come to, with no token.
const (
	CallbackPath       = "/oauth/callback"
	ClientDocumentPath = "/oauth/client.json"
)

// callbackPage tells an admin how their sign-in has ended. It takes a callbackOutcome.
var callbackPage = template.Must(template.New("callback").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>{{.Title}} · Toolroom</title>
<style>body { font: 15px/1.5 system-ui, sans-serif; max-width: 28em; margin: 20vh auto; padding: 0 1em } h1 { font-size: 1.3em }
p::first-letter { text-transform: uppercase }</style>
<h1>{{.Title}}</h1>
<p>{{.Text}}</p>
`))

type callbackOutcome struct{ Title, Text string }

func (s *server) addOAuthRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"POST /endpoints/{ref}/oauth/start", admins, "startEndpointSignIn", "Begin an OAuth sign-in", http.StatusOK},
		inOrgByRef(s.Logins.BeginSignIn))
	handleNoContent(g, route{"DELETE /endpoints/{ref}/oauth", admins, "signOutEndpoint", "Forget an endpoint's OAuth tokens", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Endpoints.SignOut(ctx, scope.OrgID, p.Ref)
		})

	s.mux.HandleFunc("GET "+CallbackPath, s.finishSignIn)
	s.mux.HandleFunc("GET "+ClientDocumentPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = writeJSON(w, s.Logins.OAuth.Document()) // it fails only if the client has gone
	})
}

// finishSignIn takes the browser that an authorization server sends back. It asks for no
// session: the callback's state is proof enough, as only the admin who began was given it.
func (s *server) finishSignIn(w http.ResponseWriter, r *http.Request) {
	e, err := s.Endpoints.FinishSignIn(r.Context(), r.URL.Query())
	status := http.StatusOK
	outcome := callbackOutcome{Title: "Connected", Text: "Toolroom can now use " + e.Name + ". You can close this window."}
	if err != nil {
		problem := s.problem(r, err)
		status = problem.Status
		outcome = callbackOutcome{Title: "Not connected", Text: problem.Detail}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = callbackPage.Execute(w, outcome) // it fails only if the client has gone
}
