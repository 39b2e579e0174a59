package provider

import "github.com/toolroom-dev/toolroom/internal/base/fault"

const (
	minContextWindow = 100 // a smaller number was surely meant in thousands
	maxContextWindow = 1_000_000_000
)

// Capabilities are what a user says that one model takes. Each one that is set wins over the
// built-in table.
type Capabilities struct {
	ContextWindow int   `json:"context_window,omitzero" doc:"In tokens, for a request and its reply together."`
	Images        *bool `json:"images,omitzero"         doc:"Whether the model takes images."`
}

func (c Capabilities) validate() error {
	if c.ContextWindow == 0 {
		return nil
	}
	return fault.Between("context_window", c.ContextWindow, minContextWindow, maxContextWindow)
}
