package httptool

import (
	"context"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Preview returns the request that a call would send, for the person who is to approve it.
// Each secret is shown as its reference, and none is read.
func (t Target) Preview(ctx context.Context, call tool.Call) (tool.Preview, error) {
	req, err := t.request(ctx, call, secret.Reference)
	if err != nil {
		return tool.Preview{}, err
	}
	preview, err := tool.PreviewOf(req)
	for _, name := range t.SecretNames() {
		reference := secret.Reference(name)
		preview.URL = strings.ReplaceAll(preview.URL, secret.QueryEscape(reference), reference) // a path escapes it alike
	}
	return preview, err
}
