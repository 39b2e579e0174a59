package api

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A request is an HTTP request with what ServeHTTP has found out about it. Its handler gets
// it from the context.
type request struct {
	w       http.ResponseWriter
	r       *http.Request
	caller  auth.Caller  // zero on a route for anyone
	project auth.Project // zero on a route of the org
	scope   auth.Scope
	rule    rule
	body    jsontext.Value // once readBody has read it
}

type requestKey struct{}

// context returns the context of the request's handler, whose changes are audited as the caller's.
func (req *request) context() context.Context {
	ctx := context.WithValue(req.r.Context(), requestKey{}, req)
	if req.caller.ID == "" {
		return ctx
	}
	return audit.By(ctx, req.caller.Actor())
}

// requestOf returns the request whose handler was given ctx.
func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

func callerOf(ctx context.Context) auth.Caller { return requestOf(ctx).caller }

// ServeHTTP takes every request. It checks a route's rule before the route sees the
// request, so that no route can forget to. Paths outside the API go to the web app.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	req := &request{w: w, r: r}
	handler, pattern := s.match(r)
	if err := s.admit(req, pattern); err != nil {
		s.writeError(w, r, err)
		return
	}
	switch {
	case pattern != "":
		req.r = r.WithContext(req.context())
		req.rule = s.rules[pattern]
		s.mux.ServeHTTP(w, req.r)
	case underAPI(r):
		handler.ServeHTTP(&unrouted{ResponseWriter: w, r: r}, r)
	default:
		s.Pages.ServeHTTP(w, r)
	}
}

// match is the mux's Handler, except that a fixed path such as /assignments/next
// is never taken for /assignments/{id}, whatever the method.
func (s *server) match(r *http.Request) (_ http.Handler, pattern string) {
	handler, pattern := s.mux.Handler(r)
	methods, isFixed := s.methods[r.URL.Path]
	if !isFixed || strings.HasSuffix(pattern, r.URL.Path) {
		return handler, pattern
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Allow", strings.Replace(strings.Join(methods, ", "), "GET", "GET, HEAD", 1))
		w.WriteHeader(http.StatusMethodNotAllowed)
	}), ""
}

func underAPI(r *http.Request) bool {
	return r.URL.Path == "/api" || strings.HasPrefix(r.URL.Path, "/api/") || isServed(r.URL.Path) || isMCP(r.URL.Path)
}

// admit refuses a request that may not reach the route with the pattern, which is empty if
// there is none. Within the API, only a caller who has signed in learns which routes exist.
func (s *server) admit(req *request, pattern string) (err error) {
	switch {
	case req.r.URL.Path == healthPath, req.r.URL.Path == readinessPath:
		return nil // a prober knows the server by any name
	case pattern == metricsPattern:
		return s.admitScraper(req.r)
	case !underAPI(req.r):
		return s.site.admit(req.r)
	}
	req.w.Header().Set("Cache-Control", "no-store")
	rule, declared := s.rules[pattern]
	if rule.who == anyone {
		if err := s.site.admit(req.r); err != nil {
			return err
		}
		return s.refuseIgnoredInput(req, rule)
	}
	if req.caller, err = s.authenticate(req.r); err != nil {
		return err
	}
	switch {
	case !isStorable(req.r.URL):
		return fault.New(fault.KindMalformed, "the URL must be percent-encoded UTF-8, with no NUL")
	case pattern == "":
		return nil
	case !declared:
		return fault.Forbidden("nobody may use this route")
	}
	if err := s.authorize(req, rule); err != nil {
		return err
	}
	return s.refuseIgnoredInput(req, rule)
}

// isStorable reports whether a URL's path and query decode to text that any database takes.
func isStorable(u *url.URL) bool {
	query, err := url.QueryUnescape(u.RawQuery)
	if err != nil {
		return false
	}
	text := u.Path + query
	return utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

// refuseIgnoredInput refuses the parts of a request that its route would pass over.
func (s *server) refuseIgnoredInput(req *request, r rule) error {
	if err := r.parameters.validate(req.r); err != nil {
		return err
	}
	if isServed(req.r.URL.Path) {
		if err := validateServedQuery(req.r, r.parameters); err != nil {
			return err
		}
	}
	if r.operation.RequestBody == nil {
		return s.refuseBody(req)
	}
	return nil
}

// authenticate returns who has sent a request. A token counts wherever the request comes
// from, as no other site's page has one. A browser sends the session's cookie for any page,
// so that counts only if the site admits the request.
func (s *server) authenticate(r *http.Request) (auth.Caller, error) {
	if token := tokenOf(r); token != "" {
		return s.Auth.ByToken(r.Context(), token)
	}
	if isMCP(r.URL.Path) {
		return auth.Caller{}, fault.New(fault.KindUnauthorized, "a toolset is served to a token; send one in the header Authorization: Bearer TOKEN")
	}
	cookie, err := r.Cookie(s.site.cookieName())
	if err != nil {
		return auth.Caller{}, fault.New(fault.KindUnauthorized, "sign in, or send a token in the header Authorization: Bearer TOKEN")
	}
	if err := s.site.admit(r); err != nil {
		return auth.Caller{}, err
	}
	return s.Auth.BySession(r.Context(), cookie.Value)
}

// tokenOf returns the token that a request has, or nothing. The served routes also take it
// from where Anthropic's clients put it.
func tokenOf(r *http.Request) string {
	if token := bearerToken(r); token != "" || !isServed(r.URL.Path) {
		return token
	}
	return strings.TrimSpace(r.Header.Get(apiKeyHeader))
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// unrouted turns the mux's own 404 and 405 into problems.
type unrouted struct {
	http.ResponseWriter
	r *http.Request
}

func (u *unrouted) WriteHeader(status int) {
	writeProblem(u.ResponseWriter, u.r, newProblem(status, "there is no route "+u.r.Method+" "+u.r.URL.Path+"; /openapi.json lists the routes"))
}

// Write drops the mux's own text.
func (u *unrouted) Write(text []byte) (int, error) { return len(text), nil }
