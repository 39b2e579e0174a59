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
// session, although its answer did not plainly say so. Servers word this in too many ways to
// list, so a ping tells it from a fault of the one request. That request may have had its
// effect, and is not sent again.
func (c *Client) isLost(ctx context.Context, s *session, failure error) bool {
	status, answered := errors.AsType[*statusError](failure)
	isServerError := answered && status.resp.StatusCode >= http.StatusInternalServerError
	if isServerError && aboutSession.Match(status.body) {
		return true
	}
	if s.sdk.ID() == "" || !mayBeAboutSession(failure) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeouts.probe)
	defer cancel()
	_, err := s.do(ctx, &request{}, func(ctx context.Context) error { return s.sdk.Ping(ctx, nil) })
	return mayBeAboutSession(err)
}

// mayBeAboutSession reports whether err is the server's own answer, and gives no other
// reason. An outage of a gateway does not count: the session outlives it, and so does the
// state that the session holds.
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
