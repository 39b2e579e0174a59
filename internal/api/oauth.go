package api

import (
	"context"
	"html/template"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
)

// The paths that authorization servers and their visitors come to, with no token.
const (
	CallbackPath       = "/oauth/callback"
	ClientDocumentPath = "/oauth/client.json"
)

// callbackPage tells a person how their sign-in has ended. It takes a callbackOutcome.
var callbackPage = template.Must(template.New("callback").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{{.Title}} · Toolroom</title>
<style>body { font: 15px/1.5 system-ui, sans-serif; max-width: 28em; margin: 20vh auto; padding: 0 1em } h1 { font-size: 1.3em }
p::first-letter { text-transform: uppercase }</style>
<h1>{{.Title}}</h1>
<p{{if .Failed}} role="alert"{{end}}>{{.Text}}</p>
`))

type callbackOutcome struct {
	Title, Text string
	Failed      bool // the web app reads the alert from its popup
}

func (s *server) addOAuthRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"POST /endpoints/{ref}/oauth/start", admins, "startEndpointSignIn", "Begin an OAuth sign-in", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (login.SignIn, error) {
			r, err := s.Endpoints.Records.LookUp(ctx, scope.OrgID, p.Ref)
			if err != nil {
				return login.SignIn{}, err
			}
			return s.Logins.BeginSignIn(ctx, r, s.markVisitor(requestOf(ctx)))
		})
	handleNoContent(g, route{"DELETE /endpoints/{ref}/oauth", admins, "signOutEndpoint", "Forget an endpoint's OAuth tokens, or everyone's own logins", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Endpoints.SignOut(ctx, scope.OrgID, p.Ref)
		})

	s.mux.HandleFunc("GET "+CallbackPath, s.finishSignIn)
	s.mux.HandleFunc("GET "+ClientDocumentPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = writeJSON(w, s.Logins.OAuth.Document()) // it fails only if the client has gone
	})
}

// finishSignIn takes the browser that an authorization server sends back.
func (s *server) finishSignIn(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	finished, err := s.storeSignIn(r)
	if err == nil && finished.RedirectURL != "" {
		http.Redirect(w, r, finished.RedirectURL, http.StatusSeeOther)
		return
	}
	status := http.StatusOK
	outcome := callbackOutcome{Title: "Connected", Text: "Toolroom can now use " + finished.Record.Name + ". You can close this window."}
	if err != nil {
		problem := s.problem(r, err)
		status = problem.Status
		outcome = callbackOutcome{Title: "Not connected", Text: problem.Detail, Failed: true}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	w.WriteHeader(status)
	_ = callbackPage.Execute(w, outcome) // it fails only if the client has gone
}

func (s *server) storeSignIn(r *http.Request) (login.Outcome, error) {
	member, err := s.signedInMember(r)
	if err != nil {
		return login.Outcome{}, err
	}
	ctx := r.Context()
	if member.IsPerson() {
		ctx = audit.By(ctx, member.Actor())
	}
	outcome, err := s.Logins.FinishSignIn(ctx, r.URL.Query(), login.Visitor{MemberID: member.ID, Browser: cookieValue(r, s.site.browserCookie())})
	if err != nil || outcome.RedirectURL != "" {
		return outcome, err
	}
	return outcome, s.Endpoints.DiscoverWithNewLogin(r.Context(), outcome.Record, member)
}
