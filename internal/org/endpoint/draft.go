package endpoint

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Draft describes a new endpoint.
type Draft struct {
	Name    string            `json:"name"`
	Kind    Kind              `json:"kind"              enum:"mcp,http"`
	URL     string            `json:"url,omitzero"      doc:"An MCP server's address. For http, it overrides the document's servers."`
	Spec    Spec              `json:"spec,omitzero"     doc:"For http: the text of an OpenAPI document, in JSON or YAML."`
	SpecURL string            `json:"spec_url,omitzero" doc:"For http: where to fetch the document, in place of spec."`
	Auth    Auth              `json:"auth,omitzero"`
	Headers map[string]string `json:"headers,omitzero"  doc:"Sent with every request, and kept secret."`
	Marks   secret.Marks      `json:"marks,omitzero" doc:"Says secret or plain of the value at headers.NAME, at query.NAME or path.N of url, or at spec_url.query.NAME or spec_url.path.N."`
	Terms
	Process
	Filter
}

// A Process is an MCP server that speaks on its standard streams. As it runs
// with Toolroom's own rights, only a config file may declare one.
type Process struct {
	Command string            `json:"command,omitzero" hidden:"true"`
	Args    []string          `json:"args,omitzero"    hidden:"true"`
	Env     map[string]string `json:"env,omitzero"     hidden:"true"`
	Dir     string            `json:"cwd,omitzero"     hidden:"true"`
}

func (p Process) given() bool { return p.Command != "" || p.Args != nil || p.Env != nil || p.Dir != "" }

// A Spec is the text of an OpenAPI document. In JSON it may also be the document itself.
type Spec string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Spec) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != 'n' {
		*s = Spec(document.AsText(data))
	}
	return nil
}

// Check reports the draft's first fault.
func (d Draft) Check() error {
	_, err := d.checked()
	return err
}

// checked returns the draft with its defaults filled in.
func (d Draft) checked() (Draft, error) {
	d.Auth.Type = cmp.Or(d.Auth.Type, NoAuth)
	d.Auth.Secret = strings.TrimSpace(d.Auth.Secret)
	d.URL, d.SpecURL = strings.TrimSpace(d.URL), strings.TrimSpace(d.SpecURL)
	partsErr := d.checkParts()
	d.moveKeyOutOfURL()
	err := cmp.Or(
		document.CheckName("name", d.Name),
		d.checkLocation(),
		checkURL("url", d.URL),
		checkURL("spec_url", d.SpecURL),
		fault.Under("auth", d.Auth.check()),
		d.checkTerms(),
		checkHeaders(d.Headers),
		partsErr,
	)
	if d.Name == PlatformName {
		err = fault.Invalid("name", "is that of the built-in endpoint")
	}
	return d, err
}

func checkHeaders(headers map[string]string) error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return fault.Invalid("headers", "has a name that is empty or holds a character that HTTP does not allow there")
		}
		if seen[strings.ToLower(name)] {
			return fault.Invalid("headers."+name, "is given twice, as letter case does not count")
		}
		seen[strings.ToLower(name)] = true
		if err := secret.CheckValue("headers."+name, headers[name]); err != nil {
			return err
		}
	}
	return nil
}

var onlyAName = regexp.MustCompile(`(?i)^\s*(https?://\S+|[^\n{]+\.(json|ya?ml))\s*$`)

func (d Draft) checkLocation() error {
	switch d.Kind {
	case MCP:
		switch {
		case d.Spec != "" || d.SpecURL != "":
			return fault.Invalid("kind", "must be http for an OpenAPI document")
		case d.given() && d.Command == "":
			return fault.Invalid("command", "is required with args, env and cwd")
		case d.Command != "" && (d.URL != "" || d.Auth.Type != NoAuth || len(d.Headers) > 0):
			return fault.Invalid("command", "cannot be given with url, auth or headers")
		case d.Command == "" && d.URL == "":
			return fault.Invalid("url", "is required")
		}
	case HTTP:
		switch {
		case d.given():
			return fault.Invalid("kind", "must be mcp for a command")
		case (d.Spec == "") == (d.SpecURL == ""):
			return fault.Invalid("spec", "give either spec or spec_url")
		case onlyAName.MatchString(string(d.Spec)):
			return fault.Invalid("spec", "must be the document's text; give an address as spec_url or, in a config file, a file as ${file:PATH}")
		}
	default:
		return fault.Invalid("kind", "must be mcp or http")
	}
	return nil
}

// moveKeyOutOfURL treats a key in the URL's query, as some vendors hand them
// out, as the credential that it is.
func (d *Draft) moveKeyOutOfURL() {
	name, value := credentialIn(d.URL)
	hasOtherCredential := d.Auth.Type != NoAuth && d.Auth.Query != name
	if name == "" || hasOtherCredential || d.Marks["query."+name] != "" {
		return
	}
	d.Auth = Auth{Scheme: Scheme{Type: APIKey, Query: name}, Secret: value}
	address, query, _ := strings.Cut(d.URL, "?")
	d.URL = strings.TrimSuffix(address+"?"+withParameter(query, name, ""), "?")
}

func credentialIn(address string) (name, value string) {
	if u, err := egress.ParseURL(address); err == nil {
		query := u.Query()
		for _, name := range slices.Sorted(maps.Keys(query)) {
			if secret.IsCredentialName(name) && query.Get(name) != "" {
				return name, query.Get(name)
			}
		}
	}
	return "", ""
}

// checkNothingIsOverridden refuses a header or a parameter of a checked draft that its
// credential would replace.
func (d Draft) checkNothingIsOverridden() error {
	if d.Auth.Type == NoAuth {
		return nil
	}
	for _, part := range d.parts() {
		sameParameter := d.Auth.Query != "" && part.Place == "query."+d.Auth.Query
		sameHeader := d.Auth.Query == "" && isHeader(part) && strings.EqualFold(part.Name, d.Auth.carrier())
		if sameParameter || sameHeader {
			return fault.Invalid(fieldOf(part), "gives %s, which auth would replace; give only one of the two", part.Name)
		}
	}
	return nil
}

func checkURL(field, address string) error {
	if _, err := egress.ParseURL(address); address != "" && err != nil {
		return fault.Invalid(field, "%v", err)
	}
	return nil
}

func isCallable(address string) bool { return originOf(address) != "" }

// originOf returns nothing for an address that is empty.
func originOf(address string) string {
	if u, err := egress.ParseURL(address); err == nil {
		return egress.Origin(u)
	}
	return ""
}
