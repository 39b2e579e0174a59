package tool

import "github.com/go-json-experiment/json/jsontext"

// A Catalog is what discovery found at an endpoint. Discovery is the step that lists an
// endpoint's tools, by asking an MCP server or reading an OpenAPI document.
type Catalog struct {
	Tools    []Discovered // with distinct names
	Warnings []Warning
}

// Discovered is one tool of an endpoint. Its JSON form is stored with the
// endpoint, and with each run that binds it.
type Discovered struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters,omitzero"` // a JSON Schema that stands alone
	ReadOnly    bool           `json:"read_only,omitzero"`
	Idempotent  bool           `json:"idempotent,omitzero"`
	Annotations jsontext.Value `json:"annotations,omitzero"` // the source's own hints, for people
	// OutputSchema is a JSON Schema of an object that its structured results fit, or nothing.
	OutputSchema jsontext.Value `json:"output_schema,omitzero"`
	// Route is all that the kind of endpoint needs to call the tool later,
	// without discovering it again.
	Route jsontext.Value `json:"route,omitzero"`
}

// A Warning is a flaw that discovery worked around. Its JSON form is stored.
type Warning struct {
	Kind     WarningKind `json:"kind,omitzero" enum:"other_server" doc:"Set where a program may want to act on the warning."`
	Location string      `json:"location" doc:"A JSON Pointer into the document, or a tool's name."`
	Message  string      `json:"message"`
}

// A WarningKind identifies a warning that code acts on. Most warnings are only for
// people to read, and have none.
type WarningKind string

// OtherServer says that an OpenAPI document names a server which calls do not go to.
const OtherServer WarningKind = "other_server"

// A Stage is one step of connecting to an endpoint and listing its tools. A failure names its
// stage, so that an admin knows which setting to look at.
type Stage string

// The stages, in order.
const (
	StageAddress   Stage = "address"
	StageTLS       Stage = "tls"
	StageSignIn    Stage = "sign_in"
	StageProtocol  Stage = "protocol"
	StageDiscovery Stage = "discovery"
	StageSandbox   Stage = "sandbox" // the only one of the built-in endpoint
)

// A StageError says where connecting to an endpoint failed, and what to try.
type StageError struct {
	Stage   Stage
	Message string
	Hint    string
	// NoToken says that a new OAuth token was needed and could not be fetched. The login
	// itself may be good.
	NoToken bool
}

func (e *StageError) Error() string { return e.Message + "; " + e.Hint }
