package mcptool

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

// failureOf says what an error means for a call: above all, whether it may have had its effect.
func failureOf(ctx context.Context, err error) *tool.Failure {
	failure := baseFailure(ctx, err)
	if is[*startError](err) {
		failure.Kind = tool.Refused
	}
	if is[*openError](err) {
		failure.AccessRefused = true
		if failure.Kind == tool.Faulted || failure.Kind == tool.Unanswered {
			failure.Kind = tool.NotTaken // only the handshake was sent
		}
	}
	failure.Message = strings.ToValidUTF8(failure.Message, "\uFFFD")
	return failure
}

// baseFailure classifies an error by what the server answered, if it did.
func baseFailure(ctx context.Context, err error) *tool.Failure {
	opening := is[*openError](err)
	if tooLarge, ok := errors.AsType[tooLargeError](err); ok {
		if mayBeAnotherCalls := tooLarge.shared && !opening; !mayBeAnotherCalls {
			return &tool.Failure{Kind: tool.Refused, Message: tooLarge.Error()}
		}
	}
	if refusal, ok := errors.AsType[rpcError](err); ok {
		return &tool.Failure{Kind: refusal.failureKind(), Message: refusal.Error()}
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		failure := httptool.StatusFailure(status.resp, status.body)
		// Every call goes to the one URL, so a bare HTTP error would meet the other calls too.
		failure.AccessRefused = status.refusal == nil
		if status.refusal != nil {
			failure.Message = rpcError{status.refusal}.Error()
		}
		return failure
	}
	sent := !opening && !is[*unsentError](err)
	return httptool.ConnectionFailure(ctx, cause(err), sent)
}

func (e rpcError) failureKind() tool.FailureKind {
	switch {
	case e.isTimeout():
		return tool.Unanswered
	case e.wire.Code == jsonrpc.CodeInternalError:
		return tool.Faulted
	default:
		return tool.Refused
	}
}

// codeRequestTimeout is what the TypeScript SDK gives a request that it has stopped
// waiting for. Others use the same code for other things.
const codeRequestTimeout = -32001

// isTimeout reports whether the error is a proxy's, whose own server has not answered.
func (e rpcError) isTimeout() bool {
	return e.wire.Code == codeRequestTimeout && strings.Contains(e.wire.Message, "timed out")
}

// diagnose names the stage at which discovery failed.
func (c *Client) diagnose(err error) *tool.StageError {
	if diagnosis, ok := errors.AsType[*tool.StageError](err); ok {
		return diagnosis
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		diagnosis := httptool.DiagnoseStatus(status.resp.StatusCode)
		if status.refusal != nil {
			diagnosis.Message += ": " + rpcError{status.refusal}.Error()
		}
		return diagnosis
	}
	diagnosis := &tool.StageError{Stage: tool.StageDiscovery, Message: cause(err).Error(), Hint: "look at the server's log"}
	if is[*openError](err) {
		diagnosis.Stage = tool.StageProtocol
	}
	switch {
	case is[*startError](err):
		diagnosis.Stage = tool.StageAddress
		diagnosis.Hint = "check the URL, or the command and its folder"
	case is[tooLargeError](err):
		diagnosis.Hint = "raise the limit, if the server is sound"
	case is[notMCPError](err):
		diagnosis.Hint = "check that the URL or the command is that of an MCP server"
	case is[*exitError](err):
		diagnosis.Hint = "check the command's arguments and variables"
	case errors.Is(err, context.DeadlineExceeded):
		diagnosis.Message = withOutput("the server did not answer in time", c.output.String())
		diagnosis.Hint = "check that it is a healthy MCP server, and that no firewall drops the connection"
	case is[*url.Error](err):
		return httptool.Diagnose(err)
	}
	return diagnosis
}
