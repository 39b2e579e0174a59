package prompt

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

// A Request is the HTTP request that executes a tool's calls.
type Request struct {
	Type    string            `json:"type,omitzero"    enum:"http"`
	Method  string            `json:"method"           doc:"GET sends the arguments that are not in the path as a query; POST, PUT, PATCH and DELETE as JSON."`
	URL     string            `json:"url"              doc:"Its path may hold arguments, as {NAME}. Its path and its query may hold {{secrets.NAME}}."`
	Headers map[string]string `json:"headers,omitzero" doc:"Values may hold {{secrets.NAME}}."`
	Query   map[string]string `json:"query,omitzero"   doc:"Values may hold {{secrets.NAME}}. The model cannot override them."`
	Marks   secret.Marks      `json:"marks,omitzero"   doc:"Says secret or plain of the value at headers.NAME, query.NAME or path.N, whatever its name and look."`
	Retry   *Retry            `json:"retry,omitzero"   doc:"With this, a write is tried again after a 408 or 5xx. One that got no answer is tried again only if it is idempotent."`
}

// Retry says how often a call that has failed is sent again, and after how long. A field
// that is absent has the value of tool.DefaultRetry.
type Retry struct {
	MaxAttempts       *int     `json:"maxAttempts,omitzero"       doc:"Counts the first attempt too: 1 to 10, and 3 by default."`
	InitialDelay      *float64 `json:"initialDelay,omitzero"      doc:"In milliseconds; 1000 by default."`
	ExponentialFactor *float64 `json:"exponentialFactor,omitzero" doc:"2 by default."`
}

// validate reports the request's first fault. Headers and query parameters are taken in
// order of name, so that the fault is always the same.
func (r *Request) validate() error {
	methods := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	switch {
	case r.Type != "" && r.Type != "http":
		return fault.Invalid("type", "must be http")
	case !slices.Contains(methods, strings.ToUpper(r.Method)):
		return fault.Invalid("method", "must be get, post, put, patch or delete")
	}
	err := cmp.Or(validateURL(r.URL), fault.Under("retry", r.Retry.validate()))
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		err = cmp.Or(err, validateHeader(name, r.Headers[name]), r.validateHost(name))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		err = cmp.Or(err, validateOnlySecrets("query."+name, r.Query[name]))
	}
	return cmp.Or(err, r.Marks.Validate(r.parts()))
}

func validateHeader(name, value string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return fault.Invalid("headers", "has a name that is empty or holds a character that HTTP does not allow there")
	case !httpguts.ValidHeaderFieldValue(value):
		return fault.Invalid("headers."+name, "must not contain line breaks or other control characters")
	default:
		return validateOnlySecrets("headers."+name, value)
	}
}

// validateHost refuses a secret in the Host header. That header is part of the origin
// which the tool's secrets are tied to, and origins are shown to people.
func (r *Request) validateHost(header string) error {
	part := secret.Header(header, r.Headers[header])
	isSecret := secret.Names(part.Written) != nil || r.Marks[part.Place] == secret.Secret
	if httptool.IsHost(header) && isSecret {
		return fault.Invalid(part.Place, "cannot be a secret, as it says where the tool's secrets go")
	}
	return nil
}

// validateOnlySecrets refuses a variable. A request has none, so it would be sent with its
// braces.
func validateOnlySecrets(field, text string) error {
	if hasVariables(secret.Expand(text, func(string) string { return "" })) {
		return fault.Invalid(field, `can hold {{secrets.NAME}}, but no variables; to send braces as text, put a backslash before them`)
	}
	return nil
}

// target returns the request as httptool sends it, with its escapes undone and its
// references to secrets still in place. It returns nil for a nil request.
func (r *Request) target() *httptool.Target {
	if r == nil {
		return nil
	}
	sent := r.mapTags(func(t tag) string { return t.filled(func(string) string { return t.text }) })
	return &httptool.Target{Method: strings.ToUpper(r.Method), URL: sent.URL, Headers: sent.Headers, Query: sent.Query}
}

// mapTags returns a copy of the request in which each tag is replaced, other than a
// reference to a secret: that is filled in at each call, and has no escape.
func (r Request) mapTags(replace func(tag) string) *Request {
	inText := func(text string) string {
		return replaceTags(text, func(t tag) string {
			if t.isSecret() {
				return strings.Repeat(`\`, t.backslashes) + t.text
			}
			return replace(t)
		})
	}
	r.URL = inText(r.URL)
	r.Headers = maps.Clone(r.Headers)
	r.Query = maps.Clone(r.Query)
	for _, values := range []map[string]string{r.Headers, r.Query} {
		for name, value := range values {
			values[name] = inText(value)
		}
	}
	return &r
}

func (r *Retry) validate() error {
	schedule := r.schedule()
	if schedule == nil {
		return nil
	}
	return cmp.Or(
		fault.Between("maxAttempts", schedule.MaxAttempts, 1, 10),
		fault.Between("initialDelay", schedule.InitialDelayMS, 0, 3_600_000),
		fault.Between("exponentialFactor", schedule.Factor, 1, 1000),
	)
}

// schedule returns the Retry with its defaults filled in, or nil for a nil Retry.
func (r *Retry) schedule() *tool.Retry {
	if r == nil {
		return nil
	}
	defaults := tool.DefaultRetry()
	return &tool.Retry{
		MaxAttempts:    *cmp.Or(r.MaxAttempts, &defaults.MaxAttempts),
		InitialDelayMS: *cmp.Or(r.InitialDelay, &defaults.InitialDelayMS),
		Factor:         *cmp.Or(r.ExponentialFactor, &defaults.Factor),
	}
}

// SecretOrigins returns the secrets that the document's own tools refer to, each
// with the origins that they would send it to.
func (d Document) SecretOrigins() map[string][]string {
	origins := map[string][]string{}
	for _, t := range d.Tools {
		target := valueOf(t.Request.target())
		recipients, _ := target.Origins() // none if its URL is faulty, which validation reports
		for _, name := range target.SecretNames() {
			origins[name] = append(origins[name], recipients...)
		}
	}
	return origins
}
