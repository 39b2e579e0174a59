package openapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

// NewRequest builds the request for a call of the tool that has this route. It
// goes to baseURL's origin whatever the arguments are, and carries the call's id
// as its Idempotency-Key. The error is a *tool.Failure, in words for the model.
func NewRequest(ctx context.Context, baseURL string, route jsontext.Value, call tool.Call) (*http.Request, error) {
	req, err := newRequest(ctx, baseURL, route, call)
	if err != nil {
		return nil, &tool.Failure{Kind: tool.Refused, Message: err.Error()}
	}
	return req, nil
}

// A builder puts one call's arguments where a route says.
type builder struct {
	route
	arguments *node
}

func newRequest(ctx context.Context, baseURL string, stored jsontext.Value, call tool.Call) (*http.Request, error) {
	var b builder
	err := json.Unmarshal(stored, &b.route)
	if err != nil || b.Method == "" {
		return nil, errors.New("the tool's route cannot be read; refresh the endpoint's tools")
	}
	// The arguments have passed the tool's schema, which has applied the limits already.
	unlimited := parser{limits: document.Limits{MaxBytes: math.MaxInt, MaxDepth: math.MaxInt}}
	b.arguments, err = unlimited.parse(call.Arguments)
	if err != nil || !b.arguments.is('{') {
		return nil, errors.New("the arguments must be a JSON object")
	}
	target, err := b.url(baseURL)
	if err != nil {
		return nil, err
	}
	header, err := b.header()
	if err != nil {
		return nil, err
	}
	content, err := b.payload()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, b.Method, target.String(), bytes.NewReader(content.data))
	if err != nil {
		return nil, err
	}
	req.Header = header
	own := map[string]string{"Accept": b.Accept, "Content-Type": content.mediaType, "Idempotency-Key": call.ID, "User-Agent": about.UserAgent()}
	for name, value := range own {
		if value != "" {
			header.Set(name, value)
		}
	}
	return req, nil
}

func (b *builder) parametersIn(in location) []parameter {
	return slices.DeleteFunc(slices.Clone(b.Parameters), func(p parameter) bool { return p.In != in })
}

func argumentError(name string, err error) error {
	return fmt.Errorf("the argument %q %w", name, err)
}

// url returns the base URL with the route's path and query added to its own.
func (b *builder) url(baseURL string) (*url.URL, error) {
	u, err := egress.ParseURL(baseURL)
	if err != nil {
		return nil, fmt.Errorf("the endpoint's url %w", err)
	}
	prefix := strings.TrimRight(u.EscapedPath(), "/")
	if b.Rebase != nil && strings.HasSuffix(prefix, b.Rebase.From) {
		prefix = strings.TrimSuffix(prefix, b.Rebase.From) + b.Rebase.To
	}
	path, err := b.path()
	if err != nil {
		return nil, err
	}
	u.RawPath = prefix + path
	u.Path = unescaped(u.RawPath)
	u.Fragment = ""
	// net/url ignores a RawPath that is not fully escaped, as when a placeholder is left in it.
	// It would then send the slashes in a value unescaped.
	if u.EscapedPath() != u.RawPath {
		return nil, errors.New("the tool's path has a parameter that no argument fills")
	}
	u.RawQuery, err = b.query(joinQueries(u.RawQuery, b.Query))
	return u, err
}

// path returns the route's path, escaped, with the arguments in its placeholders.
func (b *builder) path() (string, error) {
	var replacements []string
	for _, p := range b.parametersIn(inPath) {
		value := b.arguments.get(p.Argument)
		if value.isAbsent() {
			return "", argumentError(p.Argument, errors.New("is part of the path, and must have a value"))
		}
		text := p.pathSegment(p.Name, value)
		if err := httptool.ValidateSegment(text); err != nil {
			return "", argumentError(p.Argument, err)
		}
		replacements = append(replacements, "{"+p.Name+"}", text)
	}
	return strings.NewReplacer(replacements...).Replace(b.Path), nil
}

// query adds the arguments to a fixed query, whose keys they cannot set again.
func (b *builder) query(fixed string) (string, error) {
	given, _ := url.ParseQuery(fixed) // what does not parse cannot clash
	parameters := slices.DeleteFunc(b.parametersIn(inQuery), func(p parameter) bool { return given.Has(p.Name) })
	pairs, err := b.pairs(parameters, slices.AppendSeq(b.Supplied, maps.Keys(given)))
	return joinQueries(fixed, joinPairs(pairs, "&")), err
}

func joinQueries(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "&" + second
}

// pairs writes the arguments of a query or of cookies. An exploded object may set neither a
// reserved name nor that of another parameter.
func (b *builder) pairs(parameters []parameter, reserved []string) ([]pair, error) {
	var list pairList
	list.reserve(reserved...)
	for _, p := range parameters {
		list.reserve(p.Name)
	}
	for _, p := range parameters {
		if err := list.add(p.Name, b.arguments.get(p.Argument), p.encoding, p.escapeURL); err != nil {
			return nil, argumentError(p.Argument, err)
		}
	}
	return list.pairs, nil
}

// header returns the headers that arguments set, with the cookies.
func (b *builder) header() (http.Header, error) {
	header := http.Header{}
	for _, p := range b.parametersIn(inHeader) {
		value := b.arguments.get(p.Argument)
		if value.isAbsent() {
			continue
		}
		text := p.joined(value, verbatim)
		if hasControl(text) {
			return nil, argumentError(p.Argument, errors.New("is a header, and must not have line breaks or control characters"))
		}
		header.Set(p.Name, text)
	}
	cookies, err := b.pairs(b.parametersIn(inCookie), nil)
	if len(cookies) > 0 {
		header.Set("Cookie", joinPairs(cookies, "; "))
	}
	return header, err
}
