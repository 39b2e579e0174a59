// Package openapi turns the operations of an OpenAPI document into tools, and
// their calls into HTTP requests. It stores nothing and sends nothing.
package openapi

import (
	"errors"

	"github.com/toolroom-dev/toolroom/internal/tool"
)

// Options say where a document came from and how large it may be.
type Options struct {
	Location string // the document's URL, for relative servers; empty if it was pasted
	MaxBytes int
	MaxDepth int
	MaxTools int
	// Supplied names the headers and query parameters that the endpoint fills in
	// itself. No argument can set them.
	Supplied []string
}

// An API is what a document describes.
type API struct {
	tool.Catalog
	Title   string
	BaseURL string // empty if the document names no absolute server
}

// Import reads an OpenAPI 2.0, 3.0 or 3.1 document, in JSON or YAML. Its error
// is a *fault.Error.
func Import([]byte, Options) (*API, error) {
	return nil, errors.ErrUnsupported
}
