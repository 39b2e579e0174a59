// Package endpoint says what an endpoint is: an org's source of tools, which is an
// MCP server, an OpenAPI service or the built-in one. It stores nothing and contacts
// nobody.
//
// A user describes an endpoint with [Params] and changes it with a [Patch]. Once
// validated, that is a [Definition], which holds credentials and never leaves the
// server. An [Endpoint] is what may be shown of it, and a [Target] is what a run
// remembers of it.
//
// The packages below do the work. Each imports only those after it in this list:
//
//   - gallery lists well-known servers, and gives the Params of each.
//   - registry adds, changes and removes endpoints, for the API and the config file.
//   - search ranks tools for a query, by their words and their meaning.
//   - catalog keeps each endpoint's tools, tracks their changes, and selects them for a binding.
//   - connection talks to the servers: it discovers tools, calls them and diagnoses failures.
//   - login signs in by OAuth, keeps the tokens fresh, and keeps each person's own login or key.
//   - record stores definitions, and the report of how each endpoint has fared.
package endpoint

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
)

// An Endpoint is what may be shown of a source of tools. It holds no secret.
type Endpoint struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Kind        Kind              `json:"kind"     enum:"mcp,http,platform"`
	Source      Source            `json:"source"   enum:"api,config,built-in"`
	Active      bool              `json:"active"`
	URL         string            `json:"url"      doc:"Where calls go, with [redacted] for each key. Empty for a command."`
	URLFromSpec bool              `json:"url_from_spec,omitzero" doc:"The URL is the document's server, and not an admin's."`
	SpecURL     string            `json:"spec_url" doc:"Empty if the document was pasted."`
	Command     string            `json:"command"`
	Auth        AuthView          `json:"auth"`
	Headers     map[string]string `json:"headers"  doc:"Previews of the values, but for those that are marked plain."`
	Marks       secret.Marks      `json:"marks,omitzero"`
	Redacted    []string          `json:"redacted,omitzero" doc:"The places of url and spec_url that are kept secret, as in marks."`
	Rules
	Report
	LatestChange toolchange.Change `json:"latest_change,omitzero" doc:"The change of its tools that is held, or else the newest."`
	CreatedAt    time.Time         `json:"created_at"`

	ProjectIDs []string `json:"-"` // the ids of Projects, in the same order
}

// OnlyName returns an endpoint that matches the bindings that refer to e by name,
// and not those that refer to it by id. Those are the ones that a rename breaks.
func (e Endpoint) OnlyName() Endpoint { return Endpoint{Name: e.Name} }

// Changes returns the log of the changes to the endpoint's tools.
func (e Endpoint) Changes(orgID string) toolchange.Source {
	return toolchange.Source{OrgID: orgID, ID: e.ID, Name: e.Name}
}

// A Kind is a way to discover and call tools.
type Kind string

// The kinds of endpoint.
const (
	MCP      Kind = "mcp"      // an MCP server, at a URL or started as a command
	HTTP     Kind = "http"     // an API that an OpenAPI document describes
	Platform Kind = "platform" // the tools that are built into Toolroom
)

// A Source says who defines an endpoint, and so who may change it.
type Source string

// The sources of endpoints.
const (
	FromAPI    Source = "api"      // an admin, through the API
	FromConfig Source = "config"   // the config file; an admin can only switch it on and off
	BuiltIn    Source = "built-in" // Toolroom; an admin sets only its rules and its key
)

// Limits bound what an endpoint may hold and send. They are the same for the whole install.
type Limits struct {
	MaxTools       int
	MaxSpecBytes   int
	MaxReplyBytes  int
	MaxDepth       int
	ToolTimeout    time.Duration // for an endpoint that states no timeout
	MaxToolTimeout time.Duration // the longest that an endpoint may state
}
