// Package anthropic adapts its maker's API to llm.Model.
package anthropic

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/llm"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 128

// A Model reaches the models of one server. It cannot send requests yet.
type Model struct{}

// New returns a Model for conn.
func New(llm.Connection) (*Model, error) { return &Model{}, nil }

// Check implements llm.Model.
func (*Model) Check(req llm.Request) error { return req.CheckTools(MaxTools) }

// Generate implements llm.Model.
func (*Model) Generate(context.Context, llm.Request, func(llm.Delta)) (llm.Reply, error) {
	return llm.Reply{}, errors.ErrUnsupported
}

// ListModels returns the ids of the server's models.
func (*Model) ListModels(context.Context) ([]string, error) { return nil, errors.ErrUnsupported }
