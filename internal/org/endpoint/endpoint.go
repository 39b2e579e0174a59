// Package endpoint owns an org's sources of tools: MCP servers, OpenAPI services
// and the built-in one, their credentials and logins, and the tools of each.
package endpoint

import (
	"cmp"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
)

// An Endpoint is what may be shown of a source of tools.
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
	Terms
	Report
	LatestChange toolchange.Change `json:"latest_change,omitzero" doc:"The change of its tools that is held, or else the newest."`
	CreatedAt    time.Time         `json:"created_at"`

	ProjectIDs []string `json:"-"` // of Projects, in their order
}

// OnlyName returns an endpoint that matches the bindings of e's name, and not those of its id.
func (e Endpoint) OnlyName() Endpoint { return Endpoint{Name: e.Name} }

// A Kind is a way to discover and call tools.
type Kind string

// The kinds.
const (
	MCP      Kind = "mcp"
	HTTP     Kind = "http" // described by an OpenAPI document
	Platform Kind = "platform"
)

// A Source says who defines an endpoint.
type Source string

// The sources.
const (
	FromAPI    Source = "api"
	FromConfig Source = "config"
	BuiltIn    Source = "built-in"
)

// Terms say who may use an endpoint, and how.
type Terms struct {
	Projects          []string        `json:"projects,omitzero"            doc:"The projects that may bind it. By default, or if empty, all may."`
	Approval          Approval        `json:"approval,omitzero"            enum:"none,writes,all" doc:"The least that a binding gets."`
	HoldChanges       bool            `json:"hold_changes,omitzero"        doc:"Changes of its tools take effect only once an admin has accepted them."`
	ReadOnly          map[string]bool `json:"read_only,omitzero"           doc:"By tool: in place of what discovery found."`
	TimeoutMS         int             `json:"timeout_ms,omitzero"          doc:"For each attempt at a call."`
	MaxConcurrency    int             `json:"max_concurrency,omitzero"     doc:"The most calls at once. 0 is no limit."`
	RequestsPerMinute int             `json:"requests_per_minute,omitzero" doc:"0 is no limit."`
}

const maxQuota = 1_000_000

func (t Terms) checkTerms() error {
	return cmp.Or(
		t.Approval.Check(),
		fault.Between("max_concurrency", t.MaxConcurrency, 0, maxQuota),
		fault.Between("requests_per_minute", t.RequestsPerMinute, 0, maxQuota),
	)
}

// An Approval says which calls wait for a person's decision.
type Approval string

// The approvals. The zero value means ApproveNone.
const (
	ApproveNone   Approval = "none"
	ApproveWrites Approval = "writes"
	ApproveAll    Approval = "all"
)

// Check reports an unknown value as a fault of the field approval.
func (a Approval) Check() error {
	if !slices.Contains([]Approval{"", ApproveNone, ApproveWrites, ApproveAll}, a) {
		return fault.Invalid("approval", "must be none, writes or all")
	}
	return nil
}

// Holds reports whether a call of such a tool waits.
func (a Approval) Holds(readOnly bool) bool {
	return a == ApproveAll || a == ApproveWrites && !readOnly
}

// A Report is what came of discovery, and how the endpoint has fared since. Its JSON form is stored.
type Report struct {
	Title       string         `json:"title"                 doc:"From the OpenAPI document."`
	ToolCount   int            `json:"tool_count"`
	Warnings    []tool.Warning `json:"warnings"`
	RefreshedAt time.Time      `json:"refreshed_at,omitzero" doc:"When discovery last succeeded."`
	Failure
}
