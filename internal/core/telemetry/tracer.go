package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolroom-dev/toolroom/internal/base/about"
)

// A tracer makes spans. A nil one makes none.
type tracer struct {
	trace.Tracer
	content bool   // spans may hold the text of messages, calls and errors
	close   func() // sends the spans that are still waiting
}

// newTracer returns nil unless the standard variables ask for traces. The SDK itself reads the variables
// for the resource, sampling and batching.
func newTracer(getenv func(string) string, log *slog.Logger) (*tracer, error) {
	enabled, err := tracesEnabled(getenv)
	if err != nil || !enabled {
		return nil, err
	}
	settings, err := readExportSettings(getenv)
	if err != nil {
		return nil, err
	}
	service, err := resource.New(context.Background(),
		resource.WithAttributes(semconv.ServiceName("toolroom"), semconv.ServiceVersion(about.Version())),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(newExporter(settings, log)))
	capture := keyword(getenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"))
	return &tracer{
		Tracer:  provider.Tracer("toolroom", trace.WithSchemaURL(semconv.SchemaURL)),
		content: slices.Contains([]string{"true", "span_only", "span_and_event"}, capture),
		close: func() {
			// A collector that is down delays the exit by no more than one request's timeout.
			ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(settings.timeout, defaultExportTimeout))
			defer cancel()
			if err := provider.Shutdown(ctx); err != nil {
				log.Warn("the last spans were not sent", "error", err)
			}
		},
	}, nil
}

// tracesEnabled reports whether the variables ask for traces, by naming the exporter or a collector.
func tracesEnabled(getenv func(string) string) (bool, error) {
	if keyword(getenv("OTEL_SDK_DISABLED")) == "true" {
		return false, nil
	}
	switch exporter := keyword(getenv("OTEL_TRACES_EXPORTER")); exporter {
	case "":
		return otlpVariable(getenv, "ENDPOINT") != "", nil
	case "otlp":
		return true, nil
	case "none":
		return false, nil
	default:
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER must be otlp or none, not %q", exporter)
	}
}

// keyword normalises the value of a variable that takes one of a few words, whose case does not matter.
func keyword(value string) string { return strings.ToLower(strings.TrimSpace(value)) }
