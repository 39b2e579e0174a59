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

// withoutResend returns a copy of a request marked by Once that net/http will not repeat, and any other
// request as it is. The transport repeats only a request whose body it can rewind, so the copy gets a body
// that cannot be rewound. The http.Client still holds the original, and can follow a 307 with it.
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
		once.Header = lowerIdempotencyKeys(req.Header)
	default:
		once.Body = io.NopCloser(strings.NewReader(""))
	}
	return &once
}

// lowerIdempotencyKeys returns a copy of header with the names of idempotency keys in lower case. The
// server reads them as before, but net/http no longer finds them, and so does not take the request for one
// that is safe to repeat.
func lowerIdempotencyKeys(header http.Header) http.Header {
	header = header.Clone()
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := header[name]; ok {
			delete(header, name)
			header[strings.ToLower(name)] = values
		}
	}
	return header
}
