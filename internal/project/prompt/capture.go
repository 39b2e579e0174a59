package prompt

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
)

// A Capture says that a save took a value out of a tool's request, and made a secret of it.
type Capture struct {
	Tool   string `json:"tool"`
	Place  string `json:"place"  doc:"As in the request's marks."`
	Secret string `json:"secret" doc:"The name that now stands there, as {{secrets.NAME}}."`

	literal vault.Literal
	marked  bool // an owner has marked the value secret; it was not only recognised as a key
	known   bool // the project had the value as a secret before this save
}

// Captured returns what was taken out of the document's tools when it was admitted.
func (d Document) Captured() (captured []Capture) {
	for _, t := range d.Tools {
		captured = append(captured, t.captured...)
	}
	return captured
}

// captureCredentials takes a valid tool, and returns it with every literal key replaced by
// a reference to a secret, so that no key is stored or shown in clear. In the other
// direction, it writes out each secret in a place that is marked plain. It stores the
// secrets at once, even if the save later fails.
func (s *Service) captureCredentials(ctx context.Context, scope auth.Scope, t Tool) (Tool, error) {
	if t.Request == nil {
		return t, nil
	}
	disclosed, err := t.Request.withPlainValues(func(name string) (string, error) { return s.Vault.Disclose(ctx, scope, name) })
	if err != nil {
		return t, fault.Under("request", err)
	}
	t.Request = &disclosed
	confirmed, err := s.confirmMarked(ctx, scope, t)
	if err != nil {
		return t, err
	}
	isNew := map[string]bool{}
	err = t.CaptureKeys(func(key vault.Literal) (string, error) {
		name, known, err := s.Vault.Capture(ctx, scope, key)
		isNew[name] = isNew[name] || !known
		return name, err
	})
	for i, c := range t.captured {
		t.captured[i].known = !isNew[c.Secret]
	}
	t.captured = append(t.captured, confirmed...)
	return t, fault.Under("request", err)
}

// CaptureKeys replaces each literal key in the tool's request by a reference to a secret.
// store makes that secret and returns its name. The request is copied first, so other
// copies of the tool keep theirs.
func (t *Tool) CaptureKeys(store func(vault.Literal) (name string, err error)) error {
	if t.Request == nil {
		return nil
	}
	origins, firstErr := t.Request.target().Origins()
	if firstErr != nil {
		return firstErr
	}
	request := t.Request.edit(func(part secret.Part) string {
		isHeader := part.Place == "headers."+part.Name
		if isHeader && httptool.IsHost(part.Name) {
			return part.Written // it says where secrets may go, and so cannot be one
		}
		return replaceKeys(part, t.Request.Marks, func(value string, guessed bool) string {
			label := strings.TrimPrefix(t.Name()+"_"+cmp.Or(part.Name, part.Place), "_")
			literal := vault.Literal{Label: label, Value: value, Origins: origins, Guessed: guessed}
			name, err := store(literal)
			firstErr = cmp.Or(firstErr, err)
			marked := t.Request.Marks[part.Place] == secret.Secret
			t.captured = append(t.captured, Capture{Tool: t.Name(), Place: part.Place, Secret: name, literal: literal, marked: marked})
			return secret.Reference(name)
		})
	})
	t.Request = &request
	return firstErr
}

// authScheme matches the word before the key in a value such as "Bearer abc". That word
// stays in clear.
var authScheme = regexp.MustCompile(`(?i)^\s*((bearer|basic|token|bot|key|apikey|api-key)\s+)?`)

// replaceKeys returns the text of a part with each key in it replaced. A key for which
// replace returns nothing stays. A key is guessed if only its look says that it is one,
// and neither a mark nor the part's name does.
func replaceKeys(part secret.Part, marks secret.Marks, replace func(value string, guessed bool) string) string {
	if !marks.Hides(part) {
		return part.Written
	}
	marked := marks[part.Place] == secret.Secret
	guessed := !marked && !part.IsCredential()
	// Text beside a reference to a secret, or beside an argument's place, is a key only if
	// it is marked, or looks like one by itself.
	hasArguments := part.InPath() && httptool.Placeholders(part.Written) != nil
	mustLookLikeKey := !marked && (hasArguments || len(secret.Names(part.Written)) > 0)

	replaceLiteral := func(literal string) string {
		part.Written = literal
		if strings.TrimSpace(part.Value()) == "" {
			return literal
		}
		if mustLookLikeKey && !part.LooksLikeKey() {
			return literal
		}
		return cmp.Or(replace(part.Value(), guessed), literal)
	}
	if hasArguments {
		return httptool.EditSegment(part.Written, replaceLiteral, func(name string) string { return "{" + name + "}" })
	}
	scheme := authScheme.FindString(part.Written)
	return scheme + secret.EditLiterals(strings.TrimSpace(part.Written[len(scheme):]), replaceLiteral)
}

// withPlainValues returns the request with the value of each secret written out where the
// place is marked plain. disclose returns a secret's value, or refuses to.
func (r Request) withPlainValues(disclose func(name string) (string, error)) (_ Request, firstErr error) {
	r = r.edit(func(part secret.Part) string {
		if r.Marks[part.Place] != secret.Plain {
			return part.Written
		}
		return secret.Expand(part.Written, func(name string) string {
			value, err := disclose(name)
			firstErr = cmp.Or(firstErr, fault.Under("marks."+part.Place, err))
			return part.Escape(value)
		})
	})
	return r, firstErr
}

// edit returns a copy of the request in which each part is written as change returns it.
func (r Request) edit(change func(secret.Part) string) Request {
	r.URL = secret.EditURL(r.URL, change)
	r.Headers = maps.Clone(r.Headers)
	r.Query = maps.Clone(r.Query)
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		r.Headers[name] = change(secret.Header(name, r.Headers[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		r.Query[name] = change(secret.Parameter(name, r.Query[name]))
	}
	return r
}

// parts returns the values of the request that could hold a key: those in its URL, its
// headers and its query.
func (r Request) parts() (parts []secret.Part) {
	r.edit(func(part secret.Part) string {
		parts = append(parts, part)
		return part.Written
	})
	return parts
}
