package telemetry

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// censusTimeout leaves a scrape the time to answer without the database.
const censusTimeout = 3 * time.Second

// A Census is the unfinished work in the database, which all processes share.
type Census struct {
	Runs map[string]int // by status
	Jobs map[JobGroup]int
}

// A JobGroup is the jobs of one priority that are in one state.
type JobGroup struct{ Priority, State string }

type censusCollector struct {
	take           func(context.Context) (Census, error)
	log            *slog.Logger
	up, runs, jobs *prometheus.Desc
}

func newCensusCollector(take func(context.Context) (Census, error), log *slog.Logger) censusCollector {
	return censusCollector{
		take: take,
		log:  log,
		up:   prometheus.NewDesc("toolroom_database_up", "Whether the database answered this scrape.", nil, nil),
		runs: prometheus.NewDesc("toolroom_runs", "Unfinished runs of the whole install.", []string{"status"}, nil),
		jobs: prometheus.NewDesc("toolroom_queue_jobs", "Unfinished jobs of the whole install.", []string{"priority", "state"}, nil),
	}
}

// Describe implements prometheus.Collector.
func (c censusCollector) Describe(to chan<- *prometheus.Desc) {
	to <- c.up
	to <- c.runs
	to <- c.jobs
}

// Collect implements prometheus.Collector.
func (c censusCollector) Collect(to chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, n int, labels ...string) {
		to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(n), labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), censusTimeout)
	defer cancel()
	census, err := c.take(ctx)
	if err != nil {
		c.log.Warn("the metrics lack the counts of runs and jobs", "error", err)
		gauge(c.up, 0)
		return
	}
	gauge(c.up, 1)
	for status, n := range census.Runs {
		gauge(c.runs, n, status)
	}
	for group, n := range census.Jobs {
		gauge(c.jobs, n, group.Priority, group.State)
	}
}
