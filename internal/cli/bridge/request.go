package bridge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

const (
	methodCall   = "tools/call"
	methodListen = "subscriptions/listen"
)

// A request that cannot be sent waits for the server, though for less than the minute that most clients give it.
const (
	retryEvery = 250 * time.Millisecond
	retryFor   = 20 * time.Second
)

// cancelTime is how long the server has to hear of a cancellation and end the call.
const cancelTime = 2 * time.Second

var errNoResponse = errors.New("the connection ended early")

// A request is one of the client's messages.
type request struct {
	text       []byte
	fields     gjson.Result
	id, method string // the id is JSON, and empty for what needs no response
	header     http.Header

	hangUp      context.CancelFunc // closes its connection
	done        chan struct{}      // is closed once it has none
	isCancelled atomic.Bool        // the client wants no more of it
}

func (b *bridge) newRequest(text []byte) *request {
	r := &request{text: text, fields: gjson.ParseBytes(text), done: make(chan struct{})}
	if r.method = r.fields.Get("method").Str; r.method != "" {
		r.id = r.fields.Get("id").Raw
	}
	r.header = b.headerFor(r)
	return r
}

// exchange sends a request and gives the client its response, or one that says why there is none.
// It returns the server's response with its header, if there was one.
func (b *bridge) exchange(ctx context.Context, r *request) (string, http.Header) {
	response, header, err := b.sendWhenPossible(ctx, r)
	_, isRefused := errors.AsType[*client.RPCRefusal](err)
	mayHaveActed := r.method == methodCall && !isRefused && !isUnsent(err)
	switch {
	case r.isCancelled.Load():
	case err == nil && ctx.Err() == nil && b.out.write(response):
	default:
		if mayHaveActed {
			b.reportLost(ctx, r)
		}
		if ctx.Err() == nil {
			b.out.write(r.failure(err))
		}
	}
	return response, header
}

// sendWhenPossible is send that outlasts a restart of the server. It tries a call again only if
// no connection could be made, or the server has refused it for its headers.
func (b *bridge) sendWhenPossible(ctx context.Context, r *request) (response string, header http.Header, err error) {
	var hasRelisted bool
	for giveUp := time.Now().Add(retryFor); ; {
		response, header, err = b.send(ctx, r)
		refusal, isRefused := errors.AsType[*client.RPCRefusal](err)
		if isRefused && !hasRelisted && r.method == methodCall && gjson.GetBytes(refusal.Object, "code").Int() == sdk.CodeHeaderMismatch {
			hasRelisted = true
			b.learnParamHeaders(ctx, r)
			continue
		}
		canRetry := err != nil && !isRefused && (r.method != methodCall || isUnsent(err))
		if !canRetry || time.Now().After(giveUp) || !pause(ctx, retryEvery) || r.isCancelled.Load() {
			return response, header, err
		}
	}
}

// send posts a request once, and passes on the notifications that come before its response.
func (b *bridge) send(ctx context.Context, r *request) (response string, _ http.Header, _ error) {
	header := r.header.Clone()
	b.params.add(header, r)
	header, err := b.gateway.Post(ctx, header, r.text, func(message string) {
		if !gjson.Get(message, "method").Exists() {
			response = message
		} else if !r.isCancelled.Load() {
			b.out.write(message)
		}
	})
	switch {
	case response != "":
		return r.withID(response), header, nil
	case err == nil:
		err = errNoResponse
	}
	return "", nil, err
}

// withID gives a response the request's id as the client wrote it. The SDK rounds a large one.
func (r *request) withID(response string) string {
	id := gjson.Get(response, "id")
	if id.Raw == r.id || !id.Exists() {
		return response
	}
	return response[:id.Index] + r.id + response[id.Index+len(id.Raw):]
}

// isUnsent reports whether an error shows that no part of a request has left.
func isUnsent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

// failure returns the response to a request that has got none from the server. For a call it is
// a result, as that is what clients pass on to their models.
func (r *request) failure(err error) string {
	refusal, isRefused := errors.AsType[*client.RPCRefusal](err)
	switch {
	case isRefused && len(refusal.Object) > 0:
		return response(r.id, "error", string(refusal.Object))
	case isRefused && strings.Contains(err.Error(), "not handled"): // the SDK's words
		return errorResponse(r.id, jsonrpc.CodeMethodNotFound, err.Error())
	case isRefused:
		return errorResponse(r.id, jsonrpc.CodeInvalidRequest, err.Error())
	case r.method != methodCall:
		return errorResponse(r.id, jsonrpc.CodeInternalError, "the Toolroom server gave no answer: "+err.Error())
	}
	text := fmt.Sprintf("This call has no outcome yet, as the Toolroom server gave no answer (%v). "+
		"To get its outcome, make the same call again with the same arguments. That does not send it twice.", err)
	if isUnsent(err) {
		text = fmt.Sprintf("This call has not been sent, as the Toolroom server cannot be reached (%v). Make the same call again later.", err)
	}
	var resultType string
	if r.ownRevision() != "" {
		resultType = `,"resultType":"complete"`
	}
	return response(r.id, "result", fmt.Sprintf(`{"content":[{"type":"text","text":%s}],"isError":true%s}`, rawjson.Quote(text), resultType))
}

// reportLost tells the server that a call's outcome has not reached the client, which it may
// think that it has. A repeat then joins the call. The server goes by the word "timed out".
func (b *bridge) reportLost(ctx context.Context, r *request) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	notice := fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s,"reason":"timed out"}}`, r.id)
	b.notify(ctx, r, notice)
}

// cancel passes on a cancellation, and returns once the server has ended the request. So the
// client's next message, which may repeat that call, cannot overtake it.
func (b *bridge) cancel(ctx context.Context, notice *request) {
	ctx, stop := context.WithTimeout(ctx, cancelTime)
	defer stop()
	b.mu.Lock()
	r := b.inFlight[notice.fields.Get("params.requestId").Raw]
	b.mu.Unlock()
	if r != nil {
		r.isCancelled.Store(true)
		defer r.hangUp()
		if r.method != methodCall {
			return
		}
		// The notice has its own connection, and so may arrive before the call does.
		for isOpen := true; isOpen && b.notify(ctx, notice, notice.text); {
			select {
			case <-r.done:
				isOpen = false
			case <-time.After(retryEvery):
			}
		}
	}
	b.notify(ctx, notice, notice.text) // for an outcome that has crossed it
}

// notify sends a notification in the session of a request, and reports whether it has arrived.
func (b *bridge) notify(ctx context.Context, in *request, text []byte) bool {
	_, err := b.gateway.Post(ctx, http.Header{sessionHeader: in.header.Values(sessionHeader)}, text, func(string) {})
	return err == nil
}

// pause waits, and returns false if ctx is done first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
