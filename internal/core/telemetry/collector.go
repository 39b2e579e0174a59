package telemetry

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"golang.org/x/net/http/httpguts"
	"google.golang.org/protobuf/proto"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

const (
	uploadAttempts = 3
	uploadBackoff  = time.Second

	defaultUploadTimeout = 10 * time.Second
)

// A collector takes spans by OTLP over HTTP. OpenTelemetry's own client for
// that imports gRPC, which keeps the linker from pruning the binary.
type collector struct {
	url    string
	header http.Header
	client *http.Client
	log    *slog.Logger
}

// otlpSetting returns a setting of the exporter: that for traces, or else that for every signal.
func otlpSetting(getenv func(string) string, name string) string {
	return cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), getenv("OTEL_EXPORTER_OTLP_"+name))
}

// newCollector's errors quote neither the address nor a header, as both can hold a credential.
func newCollector(getenv func(string) string, log *slog.Logger) (*collector, error) {
	if protocol := otlpSetting(getenv, "PROTOCOL"); protocol != "" && protocol != "http/protobuf" {
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, not %q; a collector takes that on port 4318", protocol)
	}
	base := cmp.Or(getenv("OTEL_EXPORTER_OTLP_ENDPOINT"), "http://localhost:4318")
	address := cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), strings.TrimSuffix(base, "/")+"/v1/traces")
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https URL")
	}
	millis, err := strconv.ParseUint(cmp.Or(otlpSetting(getenv, "TIMEOUT"), fmt.Sprint(defaultUploadTimeout.Milliseconds())), 10, 31)
	if err != nil {
		return nil, errors.New("OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds")
	}
	header, err := parseHeaders(otlpSetting(getenv, "HEADERS"))
	if err != nil {
		return nil, err
	}
	header.Set("Content-Type", "application/x-protobuf")
	if otlpSetting(getenv, "COMPRESSION") == "gzip" {
		header.Set("Content-Encoding", "gzip")
	}
	client := &http.Client{
		Timeout:       time.Duration(millis) * time.Millisecond,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // the headers are for this origin
	}
	return &collector{url: address, header: header, client: client, log: log}, nil
}

func parseHeaders(list string) (http.Header, error) {
	header := http.Header{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, escaped, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !found || err != nil || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must be name=value,name=value, with percent-encoded values")
		}
		header.Add(name, value)
	}
	return header, nil
}

// Start implements otlptrace.Client.
func (*collector) Start(context.Context) error { return nil }

// Stop implements otlptrace.Client.
func (*collector) Stop(context.Context) error { return nil }

// UploadTraces implements otlptrace.Client. It logs a failure itself, where the
// SDK would print it around the log.
func (c *collector) UploadTraces(ctx context.Context, spans []*otlp.ResourceSpans) error {
	if err := c.upload(ctx, spans); err != nil {
		c.log.Warn("spans were dropped, as the collector did not take them", "error", err)
	}
	return nil
}

func (c *collector) upload(ctx context.Context, spans []*otlp.ResourceSpans) error {
	// On the wire, TracesData is the same as the request of the collector's service.
	body, err := proto.Marshal(&otlp.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	if c.header.Get("Content-Encoding") == "gzip" {
		body = compress(body)
	}
	for attempt := 1; ; attempt++ {
		wait, again, err := c.post(ctx, body)
		if !again || attempt == uploadAttempts {
			return err
		}
		select {
		case <-time.After(cmp.Or(wait, uploadBackoff<<(attempt-1))):
		case <-ctx.Done():
			return err
		}
	}
}

// post makes one attempt, and says whether another may succeed, and how soon if the collector has said.
func (c *collector) post(ctx context.Context, body []byte) (wait time.Duration, again bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return 0, false, err
	}
	req.Header = c.header.Clone()
	resp, err := c.client.Do(req)
	if err != nil {
		return 0, true, errors.Unwrap(err) // without the address
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 64<<10) // so that the connection can be used again

	switch resp.StatusCode {
	case http.StatusOK, http.StatusAccepted, http.StatusNoContent:
		return 0, false, nil
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		again = true
	}
	return egress.RetryAfter(resp.Header), again, fmt.Errorf("HTTP %d", resp.StatusCode)
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}
