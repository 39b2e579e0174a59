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
	// maxOpenBody is for the routes that need no sign-in, whose bodies are a few short texts.
	maxOpenBody = 16 << 10
)

// readBody decodes a JSON or YAML body as files are decoded, so that a document
// gets the same answer wherever it comes from. For YAML, locate adds the line
// to an error about one of its fields. None of the filters may be empty.
func (s *server) readBody(x *exchange, v any, filters ...filterPath) (locate func(error) error, err error) {
	locate = func(err error) error { return err }
	limits := s.limitsFor(v)
	if x.caller.ID == "" {
		x.r.Body = http.MaxBytesReader(x.w, x.r.Body, maxOpenBody)
	}
	data, err := readAll(x, limits.MaxBytes+1)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return locate, fault.New(fault.KindTooLarge, "the body is larger than the limit of %d bytes for a request without a sign-in", maxOpenBody)
	}
	if err != nil {
		return locate, fault.New(fault.KindMalformed, "the request's body could not be read: %v", err)
	}
	if len(bytes.TrimSpace(data)) == 0 && len(data) <= limits.MaxBytes {
		return locate, nil
	}
	var source *document.Source
	if strings.Contains(x.r.Header.Get("Content-Type"), "yaml") {
		if source, err = document.Parse(data, limits); err == nil {
			locate = source.Locate
		}
	} else {
		source, err = document.ParseJSON(bytes.TrimPrefix(data, []byte("\ufeff")), limits)
	}
	if err != nil {
		return locate, err
	}
	x.body = source.JSON
	err = document.Decode(source.JSON, v)
	for i := 0; i < len(filters) && err == nil; i++ {
		err = filters[i].check(source.JSON)
	}
	return locate, err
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

func readAll(x *exchange, limit int) ([]byte, error) {
	conn := http.NewResponseController(x.w)
	if err := conn.SetReadDeadline(time.Now().Add(bodyTimeout)); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(x.r.Body, int64(limit)))
	if err != nil {
		return nil, err
	}
	// Left in place, the deadline would cancel a request that waits for its run.
	return data, conn.SetReadDeadline(time.Time{})
}
