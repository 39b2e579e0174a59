package httptool

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Preview returns the request that a call would send, for the person who is to approve it.
// Each secret is shown as its reference, and none is read.
func (t Target) Preview(ctx context.Context, call tool.Call) (tool.Preview, error) {
	// No escaping changes a stand-in, and no argument can imitate one.
	nonce := rand.Text()
	standIn := func(name string) string { return nonce + name + nonce }
	req, err := t.request(ctx, call, standIn)
	if err != nil {
		return tool.Preview{}, err
	}
	preview, err := tool.PreviewOf(req)
	for _, name := range t.SecretNames() {
		preview.URL = strings.ReplaceAll(preview.URL, standIn(name), secret.Reference(name))
		for header, value := range preview.Headers {
			preview.Headers[header] = strings.ReplaceAll(value, standIn(name), secret.Reference(name))
		}
	}
	return preview, err
}
