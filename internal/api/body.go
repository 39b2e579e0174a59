package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

const (
	bodyTimeout = 2 * time.Minute
	// maxAnonymousBody is for the routes that need no sign-in, whose bodies are a few short texts.
	maxAnonymousBody = 16 << 10
)

// readBody decodes a JSON or YAML body into v as files are decoded, so that a document gets
// the same answer wherever it comes from. An empty body leaves v as it is.
//
// locate is never nil. For YAML, it adds the line to an error about one of the body's fields.
func (s *server) readBody(req *request, v any) (locate func(error) error, err error) {
	locate = func(err error) error { return err }
	limits := s.limitsFor(v)
	data, err := readAll(req, limits.MaxBytes+1) // the parser refuses that one byte more
	if err != nil {
		return locate, err
	}
	if len(bytes.TrimSpace(data)) == 0 && len(data) <= limits.MaxBytes {
		return locate, nil
	}
	isYAML := strings.Contains(req.r.Header.Get("Content-Type"), "yaml")
	var source *document.Source
	if isYAML {
		source, err = document.Parse(data, limits)
	} else {
		source, err = document.ParseJSON(bytes.TrimPrefix(data, []byte("\ufeff")), limits)
	}
	if err != nil {
		return locate, err
	}
	if isYAML {
		locate = source.Locate
	}
	req.body = source.JSON
	return locate, document.Decode(source.JSON, v)
}

// limitsFor leaves room for an OpenAPI document, which doubles at most when it is
// written as a JSON string, in the bodies that can hold one.
func (s *server) limitsFor(body any) document.Limits {
	limits := s.BodyLimits
	switch body.(type) {
	case *endpoint.Params, *endpoint.Patch:
		limits.MaxBytes += 2 * s.Endpoints.Limits.MaxSpecBytes
	}
	return limits
}

// readAll reads a body up to a limit, within bodyTimeout. Its errors are faults.
func readAll(req *request, limit int) ([]byte, error) {
	if req.caller.ID == "" {
		req.r.Body = http.MaxBytesReader(req.w, req.r.Body, maxAnonymousBody)
	}
	conn := http.NewResponseController(req.w)
	if err := conn.SetReadDeadline(time.Now().Add(bodyTimeout)); err != nil {
		return nil, unreadableBody(err)
	}
	data, err := io.ReadAll(io.LimitReader(req.r.Body, int64(limit)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.KindTooLarge, "the body is larger than the limit of %d bytes for a request without a sign-in", maxAnonymousBody)
	}
	if err != nil {
		return nil, unreadableBody(err)
	}
	// Left in place, the deadline would cancel a request that waits for its run.
	if err := conn.SetReadDeadline(time.Time{}); err != nil {
		return nil, unreadableBody(err)
	}
	return data, nil
}

func unreadableBody(err error) error {
	return fault.New(fault.KindMalformed, "the request's body could not be read: %v", err)
}
