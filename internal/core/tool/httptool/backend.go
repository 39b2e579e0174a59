// Package httptool executes tool calls as HTTP requests.
//
// A [Backend] builds the request for a tool that a user has described by a [Target], with
// the project's secrets filled in. A [Sender] sends any request, also one that package
// openapi has built, and turns the reply into a result or a tool.Failure. The failure's kind
// says whether the call may have had an effect, and so decides whether it is tried again.
// [Diagnose] and [DiagnoseStatus] explain a failure to an admin who is setting an endpoint
// up.
package httptool

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Backend sends a tool's arguments to its Target. Those that have no place in its path
// go as query parameters for GET, and as a JSON body otherwise.
type Backend struct {
	Target   Target
	ReadOnly bool
	Sender   Sender
	// Secrets is called for each attempt, so a rotated value is used at once.
	// All that it returns is redacted, not only what this target sends.
	Secrets func(context.Context) (map[string]secret.Grant, error)
}

// Call implements tool.Backend. It sends nothing if a secret is missing or may not go to the
// target.
func (b *Backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	secrets, err := b.Secrets(ctx)
	if err != nil {
		return tool.Result{}, &tool.Failure{Kind: tool.NotTaken, Message: "the tool's secrets could not be read: " + err.Error()}
	}
	if err := b.Target.ValidateSecrets(secrets); err != nil {
		return tool.Result{}, err
	}
	req, err := b.Target.request(ctx, call, func(name string) string { return secrets[name].Value })
	if err != nil {
		return tool.Result{}, err
	}
	var values []string
	for _, grant := range secrets {
		values = append(values, grant.Value)
	}
	return b.Sender.Send(req, b.ReadOnly, secret.NewRedactor(values...))
}
