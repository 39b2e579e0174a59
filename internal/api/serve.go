package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// An exchange is a request that has passed the door, for its handler to use.
type exchange struct {
	w     http.ResponseWriter
	r     *http.Request
	orgID string
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// ServeHTTP authenticates before it routes, so that no route can forget to.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	x := &exchange{w: w, r: r}
	if err := s.admit(x); err != nil {
		s.writeError(w, r, err)
		return
	}
	if handler, pattern := s.mux.Handler(r); pattern == "" {
		handler.ServeHTTP(&unrouted{ResponseWriter: w, r: r}, r)
		return
	}
	s.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x)))
}

func (s *server) admit(x *exchange) (err error) {
	if strings.HasPrefix(x.r.URL.Path, "/api/") {
		x.w.Header().Set("Cache-Control", "no-store")
		if x.orgID, err = s.authenticate(x.r); err != nil {
			return err
		}
	}
	query, err := url.QueryUnescape(x.r.URL.RawQuery)
	if text := x.r.URL.Path + query; err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fault.New(fault.KindMalformed, "the URL must be percent-encoded UTF-8, with no NUL")
	}
	return nil
}

func (s *server) authenticate(r *http.Request) (orgID string, err error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || token == "" {
		return "", fault.New(fault.KindUnauthorized, "send a token in the header Authorization: Bearer TOKEN")
	}
	return s.Auth.Authenticate(r.Context(), token)
}

// scope returns where a request to a route of that level acts.
func (s *server) scope(x *exchange, level level) (auth.Scope, error) {
	if level != inProject {
		return auth.Scope{OrgID: x.orgID}, nil
	}
	name := x.r.URL.Query().Get("project")
	if name == "" {
		name = auth.DefaultProject
	}
	project, err := s.Auth.Project(x.r.Context(), x.orgID, name)
	return auth.Scope{OrgID: x.orgID, ProjectID: project.ID}, err
}

// unrouted turns the mux's own 404 and 405 into problems.
type unrouted struct {
	http.ResponseWriter
	r *http.Request
}

func (u *unrouted) WriteHeader(status int) {
	writeProblem(u.ResponseWriter, newProblem(status, "there is no route "+u.r.Method+" "+u.r.URL.Path+"; /openapi.json lists the routes"))
}

func (u *unrouted) Write(text []byte) (int, error) { return len(text), nil }
