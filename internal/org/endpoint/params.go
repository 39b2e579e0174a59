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

// Params describe an endpoint as a user gives it, in a request or in the config file.
type Params struct {
	Name    string            `json:"name"`
	Kind    Kind              `json:"kind"              enum:"mcp,http"`
	URL     string            `json:"url,omitzero"      doc:"An MCP server's address. For http, it overrides the document's servers."`
	Spec    Spec              `json:"spec,omitzero"     doc:"For http: the text of an OpenAPI document, in JSON or YAML."`
	SpecURL string            `json:"spec_url,omitzero" doc:"For http: where to fetch the document, in place of spec."`
	Auth    Auth              `json:"auth,omitzero"`
	Headers map[string]string `json:"headers,omitzero"  doc:"Sent with every request, and kept secret."`
	Marks   secret.Marks      `json:"marks,omitzero" doc:"Says secret or plain of the value at headers.NAME, at query.NAME or path.N of url, or at spec_url.query.NAME or spec_url.path.N."`
	Rules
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

func (p Process) hasProcess() bool {
	return p.Command != "" || p.Args != nil || p.Env != nil || p.Dir != ""
}

// A Spec is the text of an OpenAPI document. In JSON it may also be the document itself.
type Spec string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Spec) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != 'n' {
		*s = Spec(document.AsText(data))
	}
	return nil
}

// Validate reports the first fault that can be seen without the database or the server.
func (p Params) Validate() error {
	_, err := p.Normalize()
	return err
}

// Normalize returns the params in the form that is stored, with their defaults filled
// in, and their first fault if they have one.
func (p Params) Normalize() (Params, error) {
	if p.Name == PlatformName {
		return p, fault.Invalid("name", "is that of the built-in endpoint")
	}
	p.Auth.Type = cmp.Or(p.Auth.Type, NoAuth)
	p.Auth.Secret = strings.TrimSpace(p.Auth.Secret)
	p.URL = strings.TrimSpace(p.URL)
	p.SpecURL = strings.TrimSpace(p.SpecURL)
	partsErr := p.validateParts() // while a key is still where the user wrote it
	p.moveKeyOutOfURL()
	return p, cmp.Or(
		document.ValidateName("name", p.Name),
		p.validateKind(),
		validateURL("url", p.URL),
		validateURL("spec_url", p.SpecURL),
		fault.Under("auth", p.Auth.validate()),
		p.validateRules(),
		validateHeaders(p.Headers),
		partsErr,
	)
}

// ValidateForAPI refuses what only a config file may declare.
func (p Params) ValidateForAPI() error {
	switch {
	case p.hasProcess():
		return fault.Invalid("command", "a server that runs as a command can only be declared with --config")
	case p.IncludeTools != nil || p.ExcludeTools != nil || p.ExcludeIfAny != nil:
		return fault.Invalid("", "include_tools and exclude_tools can only be declared with --config; choose the tools in a binding")
	default:
		return nil
	}
}

// validateKind requires the fields that the kind needs, and refuses those of other kinds.
func (p Params) validateKind() error {
	switch p.Kind {
	case MCP:
		return p.validateMCP()
	case HTTP:
		return p.validateHTTP()
	default:
		return fault.Invalid("kind", "must be mcp or http")
	}
}

func (p Params) validateMCP() error {
	hasHTTPFields := p.URL != "" || p.Auth.Type != NoAuth || len(p.Headers) > 0
	switch {
	case p.Spec != "" || p.SpecURL != "":
		return fault.Invalid("kind", "must be http for an OpenAPI document")
	case p.hasProcess() && p.Command == "":
		return fault.Invalid("command", "is required with args, env and cwd")
	case p.Command != "" && hasHTTPFields:
		return fault.Invalid("command", "cannot be given with url, auth or headers")
	case p.Command == "" && p.URL == "":
		return fault.Invalid("url", "is required")
	default:
		return nil
	}
}

// documentName matches a URL or a file name that was given in place of a document's text.
var documentName = regexp.MustCompile(`(?i)^\s*(https?://\S+|[^\n{]+\.(json|ya?ml))\s*$`)

func (p Params) validateHTTP() error {
	hasOneDocument := (p.Spec == "") != (p.SpecURL == "")
	switch {
	case p.hasProcess():
		return fault.Invalid("kind", "must be mcp for a command")
	case !hasOneDocument:
		return fault.Invalid("spec", "give either spec or spec_url")
	case documentName.MatchString(string(p.Spec)):
		return fault.Invalid("spec", "must be the document's text; give an address as spec_url or, in a config file, a file as ${file:PATH}")
	default:
		return nil
	}
}

func validateURL(field, address string) error {
	if address == "" {
		return nil
	}
	if _, err := egress.ParseURL(address); err != nil {
		return fault.Invalid(field, "%v", err)
	}
	return nil
}

func validateHeaders(headers map[string]string) error {
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return fault.Invalid("headers", "has a name that is empty or holds a character that HTTP does not allow there")
		}
		if seen[strings.ToLower(name)] {
			return fault.Invalid("headers."+name, "is given twice, as letter case does not count")
		}
		seen[strings.ToLower(name)] = true
		if err := secret.ValidateValue("headers."+name, headers[name]); err != nil {
			return err
		}
	}
	return nil
}

// ValidateNoOverlap refuses a header or a query parameter that the credential would
// replace in every request. The params must be normalized. This is not part of
// Normalize, because an endpoint that is already stored so must stay editable.
func (p Params) ValidateNoOverlap() error {
	if p.Auth.Type == NoAuth {
		return nil
	}
	for _, part := range p.parts() {
		sameParameter := p.Auth.Query != "" && part.Place == "query."+p.Auth.Query
		sameHeader := p.Auth.Query == "" && isHeader(part) && strings.EqualFold(part.Name, p.Auth.fieldName())
		if sameParameter || sameHeader {
			return fault.Invalid(fieldOf(part), "gives %s, which auth would replace; give only one of the two", part.Name)
		}
	}
	return nil
}

// moveKeyOutOfURL turns a key in the URL's query into the endpoint's credential, as
// some vendors hand keys out that way. A key that the user has marked stays where it is.
func (p *Params) moveKeyOutOfURL() {
	name, value := credentialIn(p.URL)
	hasOtherCredential := p.Auth.PerPerson || (p.Auth.Type != NoAuth && p.Auth.Query != name)
	if name == "" || hasOtherCredential || p.Marks["query."+name] != "" {
		return
	}
	p.Auth = Auth{Scheme: Scheme{Type: APIKey, Query: name}, Secret: value}
	address, query, _ := strings.Cut(p.URL, "?")
	p.URL = strings.TrimSuffix(address+"?"+withParameter(query, name, ""), "?")
}

// credentialIn returns the first query parameter of a URL whose name says that it is
// a credential. The name is empty if there is none.
func credentialIn(address string) (name, value string) {
	u, err := egress.ParseURL(address)
	if err != nil {
		return "", ""
	}
	query := u.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if secret.IsCredentialName(name) && query.Get(name) != "" {
			return name, query.Get(name)
		}
	}
	return "", ""
}
