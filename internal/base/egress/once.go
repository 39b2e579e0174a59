package egress

import (
	"context"
	"io"
	"net/http"
	"strings"
)

type onceKey struct{}

// Once marks the requests of ctx as writes, which must go out at most once.
// Left alone, net/http silently sends a GET, or anything with an
// Idempotency-Key, again when a reused connection drops before the reply.
func Once(ctx context.Context) context.Context {
	return context.WithValue(ctx, onceKey{}, true)
}

// withoutResend gives a marked request a body that cannot be rewound, which
// stops the transport from repeating it. The client above still holds the
// original, and can follow a 307 with it.
func withoutResend(req *http.Request) *http.Request {
	if req.Context().Value(onceKey{}) == nil {
		return req
	}
	once := *req
	once.GetBody = nil
	if once.Body != nil && once.Body != http.NoBody {
		return &once
	}
	switch req.Method {
	case http.MethodPost, http.MethodPut, http.MethodPatch:
		// A stand-in body would go out chunked, which many servers refuse.
		once.Header = withHiddenKeys(req.Header)
	default:
		once.Body = io.NopCloser(strings.NewReader(""))
	}
	return &once
}

// withHiddenKeys puts the headers that make the transport repeat a POST in lower
// case, where only the server sees them.
func withHiddenKeys(header http.Header) http.Header {
	header = header.Clone()
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := header[name]; ok {
			delete(header, name)
			header[strings.ToLower(name)] = values
		}
	}
	return header
}
