package bridge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

// This file keeps a stream of notices open. A client on stdio does not expect one to end, so
// the bridge opens it again, however long the server is away.

// refusedPause is the wait after the server has refused a stream, as at its limit of them.
const refusedPause = 10 * time.Second

// listen passes on the notices of a session that began with initialize, in the background.
// A new stream begins with a notice if the tools are no longer those that the session began with.
func (b *bridge) listen(ctx context.Context) {
	b.stopListening()
	ctx, b.stopListening = context.WithCancel(ctx)
	header := http.Header{sessionHeader: {b.session}}
	b.working.Go(func() {
		for {
			err := b.gateway.Listen(ctx, header, func(notice string) { b.out.write(notice) })
			if !pauseAfter(ctx, err) {
				return
			}
		}
	})
}

// subscribe passes on a subscriptions/listen. The client gets only the first acknowledgement. In
// place of each later one it is told that the tools have changed, as they may have meanwhile.
func (b *bridge) subscribe(ctx context.Context, r *request) {
	changed := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed","params":{"_meta":{%q:%s}}}`, sdk.MetaKeySubscriptionID, r.id)
	var isSubscribed, isOver bool
	for {
		_, err := b.gateway.Post(ctx, r.header, r.text, func(message string) {
			method := gjson.Get(message, "method").Str
			isAcknowledgement := method == "notifications/subscriptions/acknowledged"
			switch {
			case isAcknowledgement && isSubscribed:
				b.out.write(changed)
			case isAcknowledgement:
				isSubscribed = gjson.Get(message, "params.notifications.toolsListChanged").Bool()
				b.out.write(message)
			case method != "":
				b.out.write(message)
			case !isSubscribed: // or else it is the response of a server that stops
				isOver = true
				b.out.write(r.withID(message))
			}
		})
		if _, isRefused := errors.AsType[*client.RPCRefusal](err); isRefused && !isSubscribed {
			b.out.write(r.failure(err))
			return
		}
		if isOver || !pauseAfter(ctx, err) {
			return
		}
	}
}

// pauseAfter waits until a stream that has ended with err is to be opened again. It returns false if ctx is done.
func pauseAfter(ctx context.Context, err error) bool {
	if _, isRefused := errors.AsType[*client.RPCRefusal](err); isRefused {
		return pause(ctx, refusedPause)
	}
	return pause(ctx, 2*retryEvery)
}
