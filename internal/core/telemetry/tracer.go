package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolroom-dev/toolroom/internal/base/about"
)

// A tracer makes spans. A nil one makes none.
type tracer struct {
	trace.Tracer
	content bool
	close   func()
}

// newTracer returns nil unless the standard variables ask for traces. The SDK
// itself reads those for the resource, sampling and batching.
func newTracer(getenv func(string) string, log *slog.Logger) (*tracer, error) {
	setting := func(name string) string { return strings.ToLower(strings.TrimSpace(getenv(name))) }
	exporter := setting("OTEL_TRACES_EXPORTER")
	switch {
	case setting("OTEL_SDK_DISABLED") == "true", exporter == "none", exporter == "" && otlpSetting(getenv, "ENDPOINT") == "":
		return nil, nil
	case exporter != "" && exporter != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", exporter)
	}
	collector, err := newCollector(getenv, log)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(context.Background(),
		resource.WithAttributes(semconv.ServiceName("toolroom"), semconv.ServiceVersion(about.Version())),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(otlptrace.NewUnstarted(collector)))
	return &tracer{
		Tracer:  provider.Tracer("toolroom", trace.WithSchemaURL(semconv.SchemaURL)),
		content: slices.Contains([]string{"true", "span_only", "span_and_event"}, setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT")),
		close: func() {
			// A collector that is away holds up the exit for no longer than one request.
			ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(collector.client.Timeout, defaultUploadTimeout))
			defer cancel()
			if err := provider.Shutdown(ctx); err != nil {
				log.Warn("the last spans were not sent", "error", err)
			}
		},
	}, nil
}
