// Package telemetry owns what a process tells an operator's tools about its
// work: Prometheus metrics, and OpenTelemetry traces by the GenAI conventions.
// It watches a loop from outside, by wrapping its model, tools and admissions.
package telemetry

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Config describes the process that is watched.
type Config struct {
	MaxGenerations, MaxToolCalls int

	// Census is called at each scrape.
	Census func(context.Context) (Census, error)

	Getenv func(string) string // for the OTEL_ variables
	Log    *slog.Logger
}

// A Telemetry is the metrics and the traces of one process.
type Telemetry struct {
	metrics *metrics
	tracer  *tracer // nil while traces are off
	handler http.Handler
}

// New starts to send traces if the environment says where to. Settings that it
// cannot follow are logged, as they are no reason to keep a server from working.
func New(config Config) *Telemetry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		newCensusCollector(config.Census, config.Log),
	)
	tracer, err := newTracer(config.Getenv, config.Log)
	if err != nil {
		config.Log.Warn("no traces will be sent", "error", err)
	}
	return &Telemetry{
		metrics: newMetrics(registry, config),
		tracer:  tracer,
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
}

// ServeMetrics answers a scrape. It checks no credential.
func (t *Telemetry) ServeMetrics(w http.ResponseWriter, r *http.Request) { t.handler.ServeHTTP(w, r) }

// CountRest counts a run that has come to rest with a status.
func (t *Telemetry) CountRest(status string) { t.metrics.rests.WithLabelValues(status).Inc() }

// Close sends the spans that are left, or gives them up after a short wait.
func (t *Telemetry) Close() error {
	if t.tracer != nil {
		t.tracer.close()
	}
	return nil
}
