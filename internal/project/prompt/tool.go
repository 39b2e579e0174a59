package prompt

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

const maxToolNameBytes = 256

// A Tool is one of a prompt's own tools, in one of three forms. A definition says what the
// model is told and what executes the calls. A bare link names a project tool, which each
// save looks up. A link with a definition beside it is a copy of a project tool as it once
// was.
type Tool struct {
	Link       string     `json:"link,omitzero" doc:"A project tool: name, name@3 or name@label. With a definition beside it, it is a copy of that tool, and runs as it is written."`
	Type       string     `json:"type,omitzero" enum:"function"`
	Definition Definition `json:"definition,omitzero"`
	Execution

	written  writtenPaths
	captured []Capture // the keys that were taken out when it was admitted
}

// A Definition is what a model is told about a tool.
type Definition struct {
	Schema Function `json:"schema"`
}

// A Function is a name, a description and a JSON Schema.
type Function struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters,omitzero" doc:"A JSON Schema of an object."`
	Strict      bool           `json:"strict,omitzero"     doc:"Ask the provider to enforce the schema too."`
}

// Execution says what becomes of a tool's calls.
type Execution struct {
	Request    *Request `json:"request,omitzero"    doc:"Without it, a person supplies the response."`
	TimeoutMS  *int     `json:"timeout_ms,omitzero" doc:"For each attempt."`
	ReadOnly   *bool    `json:"read_only,omitzero"  doc:"By default, only a GET is."`
	Idempotent bool     `json:"idempotent,omitzero" doc:"Sending a call twice does no more than sending it once."`
	Approval   bool     `json:"approval,omitzero"   doc:"Each call waits for a person's decision."`

	MaxResultBytes *int `json:"max_result_bytes,omitzero" doc:"How much of a result the model is shown at first."`
}

// Name returns the name that the model calls the tool by.
func (t Tool) Name() string {
	return cmp.Or(t.Definition.Schema.Name, versions.ParseRef(t.Link).Name)
}

// nameField returns the path at which the author wrote the tool's name, for faults.
func (t Tool) nameField() string {
	if t.Link != "" {
		return "link"
	}
	return fault.Join(t.written.function, "name")
}

// IsToolName reports whether a text is short and plain enough to name a tool.
func IsToolName(name string) bool {
	return len(name) <= maxToolNameBytes && !strings.ContainsFunc(name, unicode.IsControl)
}

// validateTool reports the first fault of a tool that has a definition.
func (s *Service) validateTool(t Tool) error {
	function := t.Definition.Schema
	switch {
	case strings.TrimSpace(function.Name) == "":
		return fault.Invalid(t.nameField(), "is required")
	case !IsToolName(function.Name):
		return fault.Invalid(t.nameField(), "must be at most %d bytes, with no control characters", maxToolNameBytes)
	case strings.TrimSpace(function.Description) == "":
		return fault.Invalid(fault.Join(t.written.function, "description"), "is required; the model reads it to decide when to call the tool")
	case t.TimeoutMS != nil && !s.Limits.allowTimeout(*t.TimeoutMS):
		return fault.Invalid("timeout_ms", "must be from 1 to %d (--max-tool-timeout)", s.Limits.MaxToolTimeout.Milliseconds())
	}
	if err := validateResultBytes(t.MaxResultBytes); err != nil {
		return err
	}
	if err := s.validateParameters(function.Parameters); err != nil {
		return fault.Under(fault.Join(t.written.function, t.written.parameters), err)
	}
	if t.Request == nil {
		return nil
	}
	return fault.Under("request", cmp.Or(t.Request.validate(), t.Request.validateArguments(function.Parameters)))
}

// validateParameters accepts a JSON Schema of an object, or none.
func (s *Service) validateParameters(schema jsontext.Value) error {
	var root struct {
		Type jsontext.Value `json:"type"`
	}
	if schema != nil && json.Unmarshal(schema, &root) != nil {
		return document.Expected("a JSON Schema object", schema)
	}
	if _, err := s.Schemas.Compile(schema); err != nil {
		return fault.Invalid("", "%v", err)
	}
	if root.Type != nil && !bytes.Contains(root.Type, []byte(`"object"`)) {
		return fault.Invalid("type", "must be object, because a call's arguments always are")
	}
	return nil
}

// policy returns how the loop treats the tool's calls, with the defaults filled in.
func (e Execution) policy(defaultTimeout time.Duration) tool.Policy {
	policy := tool.Policy{
		Idempotent: e.Idempotent,
		Approval:   e.Approval,
		TimeoutMS:  cmp.Or(valueOf(e.TimeoutMS), int(defaultTimeout.Milliseconds())),

		MaxResultBytes: valueOf(e.MaxResultBytes),
	}
	if e.Request != nil {
		policy.ReadOnly = strings.EqualFold(e.Request.Method, http.MethodGet)
		policy.Retry = e.Request.Retry.schedule()
	}
	if e.ReadOnly != nil {
		policy.ReadOnly = *e.ReadOnly
	}
	return policy
}
