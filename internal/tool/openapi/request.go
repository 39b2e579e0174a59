package openapi

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/tool"
)

// NewRequest builds the request for a call of the tool that has this route. Its
// error is a *tool.Failure, in words for the model.
func NewRequest(ctx context.Context, baseURL string, route jsontext.Value, call tool.Call) (*http.Request, error) {
	return nil, errors.ErrUnsupported
}
