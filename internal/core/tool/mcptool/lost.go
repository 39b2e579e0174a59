package mcptool

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

var aboutSession = regexp.MustCompile(`(?i)session|not initiali[sz]ed`)

// isLost reports whether a request has failed because the server no longer knows the
// session, though its answer did not disown that. Servers say this in too many ways to
// list, so a ping tells it from a fault of the one request. That request may have had its effect.
func (c *Client) isLost(ctx context.Context, s *session, failure error) bool {
	if status, ok := errors.AsType[*statusError](failure); ok && status.resp.StatusCode >= http.StatusInternalServerError && aboutSession.Match(status.body) {
		return true
	}
	if s.sdk.ID() == "" || !mayBeAboutSession(failure) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeouts.probe)
	defer cancel()
	_, err := s.do(ctx, &exchange{}, func(ctx context.Context) error { return s.sdk.Ping(ctx, nil) })
	return mayBeAboutSession(err)
}

// mayBeAboutSession reports whether err is the server's own answer, and gives no other
// reason. A session outlives an outage of the gateway, and with it the state that it holds.
func mayBeAboutSession(err error) bool {
	if refusal := refusalIn(err); refusal != nil {
		return refusal.Code != jsonrpc.CodeMethodNotFound
	}
	status, answered := errors.AsType[*statusError](err)
	if !answered {
		return is[notMCPError](err)
	}
	code := status.resp.StatusCode
	return code <= http.StatusInternalServerError && code != http.StatusRequestTimeout && code != http.StatusTooManyRequests
}
