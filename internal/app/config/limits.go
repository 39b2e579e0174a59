package config

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// Limits bound the work of one process. Each has a flag.
type Limits struct {
	MaxGenerations    int
	MaxToolCalls      int
	MaxQueuedRuns     int
	ToolTimeout       time.Duration
	MaxToolTimeout    time.Duration
	MaxToolReplyBytes int
	MaxResultBytes    int
	MaxCallsPerRound  int
	MaxRequestBytes   int
	MaxNesting        int
	MaxEndpointTools  int
	MaxSpecBytes      int
	MaxUploadRows     int
	MaxUploadBytes    int
	MaxInterpreters   int
	Code              runcode.Limits
}

// DefaultLimits returns the limits that the manual states.
func DefaultLimits() Limits {
	return Limits{
		MaxGenerations:    128,
		MaxToolCalls:      256,
		MaxQueuedRuns:     20_000,
		ToolTimeout:       30 * time.Second,
		MaxToolTimeout:    10 * time.Minute,
		MaxToolReplyBytes: 10 << 20,
		MaxResultBytes:    64 << 10,
		MaxCallsPerRound:  64,
		MaxRequestBytes:   16 << 20,
		MaxNesting:        200,
		MaxEndpointTools:  5000,
		MaxSpecBytes:      32 << 20,
		MaxUploadRows:     1_000_000,
		MaxUploadBytes:    1 << 30,
		MaxInterpreters:   runcode.DefaultMaxInterpreters,
		Code:              runcode.DefaultLimits(),
	}
}

// Document returns the limits of a request's body or a file.
func (l Limits) Document() document.Limits {
	return document.Limits{MaxBytes: l.MaxRequestBytes, MaxDepth: l.MaxNesting}
}

// Endpoint returns the limits of an endpoint.
func (l Limits) Endpoint() endpoint.Limits {
	return endpoint.Limits{
		MaxTools:       l.MaxEndpointTools,
		MaxSpecBytes:   l.MaxSpecBytes,
		MaxReplyBytes:  l.MaxToolReplyBytes,
		MaxDepth:       l.MaxNesting,
		ToolTimeout:    l.ToolTimeout,
		MaxToolTimeout: l.MaxToolTimeout,
	}
}

// Prompt returns the limits of a prompt.
func (l Limits) Prompt() prompt.Limits {
	return prompt.Limits{ToolTimeout: l.ToolTimeout, MaxToolTimeout: l.MaxToolTimeout, MaxVariableBytes: l.MaxRequestBytes}
}

// Rows returns the limits of an upload.
func (l Limits) Rows() rows.Limits {
	return rows.Limits{MaxRows: l.MaxUploadRows, MaxBytes: int64(l.MaxUploadBytes), MaxRowBytes: l.MaxRequestBytes, MaxDepth: l.MaxNesting}
}
