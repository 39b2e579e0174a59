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
	marked  bool // by an owner, as secret
	known   bool // it was a secret before
}

// Captured returns what was taken out of the document's tools when it was admitted.
func (d Document) Captured() (captured []Capture) {
	for _, t := range d.Tools {
		captured = append(captured, t.captured...)
	}
	return captured
}

// captureCredentials returns a checked tool in which every literal key has become
// a reference to a secret, so that none is stored or shown in clear, and every
// value that is marked plain is written out.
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

// CaptureKeys gives the tool a request in which each literal key is a reference
// to the secret that store has made of it.
func (t *Tool) CaptureKeys(store func(vault.Literal) (name string, err error)) error {
	if t.Request == nil {
		return nil
	}
	origins, failure := t.Request.target().Origins()
	if failure != nil {
		return failure
	}
	request := t.Request.edit(func(part secret.Part) string {
		if part.Place == "headers."+part.Name && httptool.IsHost(part.Name) {
			return part.Written
		}
		return replaceKeys(part, t.Request.Marks, func(value string, guessed bool) string {
			label := strings.TrimPrefix(t.Name()+"_"+cmp.Or(part.Name, part.Place), "_")
			literal := vault.Literal{Label: label, Value: value, Origins: origins, Guessed: guessed}
			name, err := store(literal)
			failure = cmp.Or(failure, err)
			marked := t.Request.Marks[part.Place] == secret.Secret
			t.captured = append(t.captured, Capture{Tool: t.Name(), Place: part.Place, Secret: name, literal: literal, marked: marked})
			return secret.Reference(name)
		})
	})
	t.Request = &request
	return failure
}

var authScheme = regexp.MustCompile(`(?i)^\s*((bearer|basic|token|bot|key|apikey|api-key)\s+)?`)

// replaceKeys returns a part as it is written with each key replaced, other than one for
// which replace returns nothing. A key is guessed if only its look says that it is one.
func replaceKeys(part secret.Part, marks secret.Marks, replace func(value string, guessed bool) string) string {
	marked, refers := marks[part.Place] == secret.Secret, len(secret.Names(part.Written)) > 0
	if !marks.Hides(part) {
		return part.Written
	}
	guessed := !marked && !part.IsCredential()
	scheme := authScheme.FindString(part.Written)
	return scheme + secret.EditLiterals(strings.TrimSpace(part.Written[len(scheme):]), func(literal string) string {
		part.Written = literal
		// A reference is the credential that a name speaks of, but a key may stand beside it.
		if strings.TrimSpace(part.Value()) == "" || refers && !marked && !part.LooksLikeKey() {
			return literal
		}
		return cmp.Or(replace(part.Value(), guessed), literal)
	})
}

// withPlainValues returns the request with the secrets written out that stand in
// places which are marked plain.
func (r Request) withPlainValues(disclose func(name string) (string, error)) (_ Request, failure error) {
	r = r.edit(func(part secret.Part) string {
		if r.Marks[part.Place] != secret.Plain {
			return part.Written
		}
		return secret.Expand(part.Written, func(name string) string {
			value, err := disclose(name)
			failure = cmp.Or(failure, fault.Under("marks."+part.Place, err))
			return part.Escape(value)
		})
	})
	return r, failure
}

// edit returns a copy of the request in which each part is written as change returns it.
func (r Request) edit(change func(secret.Part) string) Request {
	r.URL = secret.EditURL(r.URL, change)
	r.Headers, r.Query = maps.Clone(r.Headers), maps.Clone(r.Query)
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		r.Headers[name] = change(secret.Header(name, r.Headers[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		r.Query[name] = change(secret.Parameter(name, r.Query[name]))
	}
	return r
}

func (r Request) parts() (parts []secret.Part) {
	r.edit(func(part secret.Part) string {
		parts = append(parts, part)
		return part.Written
	})
	return parts
}
