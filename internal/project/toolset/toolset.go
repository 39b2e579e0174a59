// Package toolset owns toolsets: tools and bindings with no model, which other agents call.
//
// A toolset is saved in versions, as a prompt is (saved.go), and package prompt has the rules
// of its tools. What a version offers depends on its endpoints too, and is worked out again
// when one of them changes (served.go). Package api/mcp serves it, and each call is a run.
package toolset

import (
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service keeps the toolsets of projects. It is safe for concurrent use, and must not be
// copied after its first.
type Service struct {
	DB      *db.DB
	Prompts *prompt.Service

	mu     sync.Mutex
	served map[versionKey]*Served
}

// A Toolset is a toolset as people write it. Its JSON form is stored.
type Toolset struct {
	Name        string           `json:"name"`
	Description string           `json:"description,omitzero" doc:"Clients get it as the server's instructions."`
	Tools       []prompt.Tool    `json:"tools,omitzero"`
	Bindings    []prompt.Binding `json:"bindings,omitzero"`
}

// validate reports the faults that a prompt's tools and bindings could not have.
func (t Toolset) validate() error {
	if err := document.ValidateName("name", t.Name); err != nil {
		return err
	}
	for i, binding := range t.Bindings {
		if binding.MaxToolRounds != nil {
			return fault.At("bindings", i, fault.Invalid("max_tool_rounds", "has no effect in a toolset, whose client decides how often it calls; leave it out"))
		}
	}
	return nil
}
