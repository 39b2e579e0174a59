package config

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// Limits bound the work of one process. Each has a flag, and the manual's page on limits
// says what happens past it. The methods give each package its own part of them.
type Limits struct {
	MaxGenerations    int           // requests to models at once
	MaxToolCalls      int           // calls at once
	MaxQueuedRuns     int           // unfinished runs of one priority
	MaxMCPSessions    int           // that listen for changes of a toolset
	MCPHoldTime       time.Duration // that a toolset's call waits for a person before its client is answered
	ToolTimeout       time.Duration // of a tool that sets none
	MaxToolTimeout    time.Duration // the longest that a tool may set
	MaxToolReplyBytes int           // read from a backend
	MaxResultBytes    int           // of a result, as the model sees it
	MaxCallsPerRound  int
	MaxRequestBytes   int // of a request's body, a file or one row
	MaxNesting        int // of any JSON or YAML
	MaxEndpointTools  int
	MaxSpecBytes      int // of an OpenAPI document
	MaxUploadRows     int
	MaxUploadBytes    int
	MaxInterpreters   int // of run_code at once
	Code              runcode.Limits
}

// DefaultLimits returns the limits that the manual states.
func DefaultLimits() Limits {
	return Limits{
		MaxGenerations:    128,
		MaxToolCalls:      256,
		MaxQueuedRuns:     20_000,
		MaxMCPSessions:    5000,
		MCPHoldTime:       25 * time.Second, // many clients give up after 30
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
