package telemetry

import (
	"cmp"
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

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/net/http/httpguts"
)

// exportSettings are what the OTEL_EXPORTER_OTLP_ variables say. The exporter could read them itself, but
// it prints one that is malformed, credential and all, and then goes on without it.
type exportSettings struct {
	endpoint *url.URL
	headers  map[string]string
	timeout  time.Duration // of one request; zero means none
	gzip     bool
}

const defaultExportTimeout = 10 * time.Second

// otlpVariable returns the value of an exporter's variable for traces, or else of that for every signal.
func otlpVariable(getenv func(string) string, name string) string {
	return cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), getenv("OTEL_EXPORTER_OTLP_"+name))
}

// readExportSettings refuses a variable that cannot be followed. Its errors quote neither the address nor
// a header, as both can hold a credential.
func readExportSettings(getenv func(string) string) (exportSettings, error) {
	if protocol := cmp.Or(otlpVariable(getenv, "PROTOCOL"), "http/protobuf"); protocol != "http/protobuf" {
		return exportSettings{}, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf, not %q; a collector takes that on port 4318", protocol)
	}
	endpoint, err := readEndpoint(getenv)
	if err != nil {
		return exportSettings{}, err
	}
	headers, err := readHeaders(getenv)
	if err != nil {
		return exportSettings{}, err
	}
	settings := exportSettings{endpoint: endpoint, headers: headers, timeout: defaultExportTimeout, gzip: otlpVariable(getenv, "COMPRESSION") == "gzip"}
	if text := otlpVariable(getenv, "TIMEOUT"); text != "" {
		millis, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return exportSettings{}, errors.New("OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds")
		}
		settings.timeout = time.Duration(millis) * time.Millisecond
	}
	return settings, nil
}

// readEndpoint returns the URL that spans are posted to. Like readHeaders, it also parses a variable that
// is overruled, because the exporter will too.
func readEndpoint(getenv func(string) string) (*url.URL, error) {
	invalid := errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https URL")
	base, err := url.Parse(cmp.Or(getenv("OTEL_EXPORTER_OTLP_ENDPOINT"), "http://localhost:4318"))
	if err != nil {
		return nil, invalid
	}
	endpoint, err := url.Parse(cmp.Or(getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"), base.JoinPath("v1/traces").String()))
	if err != nil {
		return nil, invalid
	}
	isHTTP := endpoint.Scheme == "http" || endpoint.Scheme == "https"
	if !isHTTP || endpoint.Host == "" {
		return nil, invalid
	}
	return endpoint, nil
}

func readHeaders(getenv func(string) string) (map[string]string, error) {
	if _, err := parseHeaders(getenv("OTEL_EXPORTER_OTLP_HEADERS")); err != nil {
		return nil, err
	}
	return parseHeaders(otlpVariable(getenv, "HEADERS"))
}

func parseHeaders(list string) (map[string]string, error) {
	headers := map[string]string{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, escaped, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !found || err != nil || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must be name=value,name=value, with percent-encoded values")
		}
		headers[name] = value
	}
	return headers, nil
}

// newExporter returns OpenTelemetry's exporter for OTLP over HTTP. Its client is not that of package
// egress: the collector is the operator's own choice, and is usually at a private address.
func newExporter(settings exportSettings, log *slog.Logger) sdktrace.SpanExporter {
	compression := otlptracehttp.NoCompression
	if settings.gzip {
		compression = otlptracehttp.GzipCompression
	}
	exporter := otlptracehttp.NewUnstarted(
		otlptracehttp.WithEndpointURL(settings.endpoint.Scheme+"://"+settings.endpoint.Host),
		otlptracehttp.WithHeaders(settings.headers),
		otlptracehttp.WithCompression(compression),
		// The retries end before the SDK gives up on an export, which it does after 30 seconds.
		otlptracehttp.WithRetry(otlptracehttp.RetryConfig{
			Enabled: true, InitialInterval: time.Second, MaxInterval: 5 * time.Second, MaxElapsedTime: 20 * time.Second,
		}),
		otlptracehttp.WithHTTPClient(&http.Client{
			Transport: collectorTransport{settings.endpoint},
			Timeout:   settings.timeout,
			// No redirect is followed, as the headers are for the collector's origin alone.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
	)
	return loggingExporter{exporter, log}
}

// A collectorTransport sends each request to the endpoint exactly as the operator wrote it, and keeps
// credentials out of the exporter's errors. The exporter would drop a URL's user and query, and it quotes
// both the URL's path and the body of a refusal, in which a collector may echo a header.
type collectorTransport struct{ endpoint *url.URL }

// RoundTrip implements http.RoundTripper.
func (t collectorTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.URL = t.endpoint
	user := t.endpoint.User
	if user != nil && req.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		resp.Body.Close()
		resp.Body = io.NopCloser(strings.NewReader("HTTP " + strconv.Itoa(resp.StatusCode)))
	}
	return resp, nil
}

// A loggingExporter puts a failed export in the server's log. The SDK would print it to standard error.
type loggingExporter struct {
	*otlptrace.Exporter
	log *slog.Logger
}

// ExportSpans implements sdktrace.SpanExporter.
func (e loggingExporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	if err := e.Exporter.ExportSpans(ctx, spans); err != nil {
		e.log.Warn("spans were dropped, as the collector did not take them", "error", err)
	}
	return nil
}
