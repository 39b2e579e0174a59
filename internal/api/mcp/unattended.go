package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
)

// turnDown answers a call that needs a person where there is none. One that has not been sent is
// cancelled, or it could be approved long after its client was told that it would not be. One
// that may have acted stays open, so that its repeats join it and are not sent.
func (c *call) turnDown(ctx context.Context, waiting loop.Call) (*sdk.CallToolResult, error) {
	const nobody = ", and there is nobody to ask, as this toolset is served with no Toolroom server. " +
		"Tell the user that such calls need `toolroom serve`, and `toolroom mcp` with --server."
	var text string
	switch waiting.Status {
	case loop.OutcomeUnknown:
		text = "got no answer, and may or may not have taken effect. The same call will not be sent again. Ask the user to find out what became of it."
	case loop.NeedsApproval:
		text = "has not been sent, and will not be. It needs a person's approval" + nobody
	case loop.NeedsLogin:
		text = "has not been sent, and will not be. It needs a person to connect " + waiting.Endpoint + nobody
	default:
		text = "needs a person to answer it" + nobody
	}
	if waiting.Status != loop.OutcomeUnknown {
		if err := c.cancelRun(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
	}
	return errorResult(subjectOf(waiting) + " " + text), nil
}
