package oauthtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// Guard is middleware for a whole plain-HTTP origin. It serves the metadata of
// each resource there, and lets a request through only with a live access token
// that has the required scopes and was not issued for another resource.
func (s *Server) Guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := "http://" + r.Host
		token, required := s.lookUp(r)
		challenge := func(status int, code string) {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q, scope=%q, error=%q",
				origin+resourceMetadataPath+r.URL.Path, strings.Join(required, " "), code))
			w.WriteHeader(status)
		}
		switch path, isMetadata := strings.CutPrefix(r.URL.Path, resourceMetadataPath); {
		case isMetadata:
			reply(w, http.StatusOK, map[string]any{
				"resource":              origin + path,
				"authorization_servers": []string{s.URL},
				"scopes_supported":      required,
			})
		case r.Header.Get("Authorization") == "":
			challenge(http.StatusUnauthorized, "")
		case token == nil || !strings.HasPrefix(origin+r.URL.Path, token.resource):
			challenge(http.StatusUnauthorized, "invalid_token")
		case slices.ContainsFunc(required, func(scope string) bool { return !slices.Contains(token.scopes, scope) }):
			challenge(http.StatusForbidden, "insufficient_scope")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// PersonOf returns whose access token a request has, or "" if it has no live one.
func (s *Server) PersonOf(r *http.Request) string {
	if token, _ := s.lookUp(r); token != nil {
		return token.person
	}
	return ""
}

// lookUp returns the login behind a request's token, or nil if it is not live.
func (s *Server) lookUp(r *http.Request) (_ *login, requiredScopes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	token, known := s.accessTokens[value]
	if !isBearer || !known || token.revoked || time.Now().After(token.expiry) {
		return nil, s.scopes
	}
	return token.login, s.scopes
}
