package tool

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// A Trial is the outcome of a person's trying a tool. Its status is "invalid" if the arguments
// did not fit the schema, in which case nothing was sent.
type Trial struct {
	Status string `json:"status" enum:"ok,invalid,error"`
	Result string `json:"result"`
	Media
	Error     string `json:"error"`
	LatencyMS int64  `json:"latency_ms"`
}

// Try validates the arguments and makes one attempt, outside any run: it asks for no approval
// and is never retried. The tool must have a Backend.
func (t *Tool) Try(ctx context.Context, arguments jsontext.Value) Trial {
	if err := t.Schema.Validate(arguments); err != nil {
		return Trial{Status: "invalid", Error: err.Error()}
	}
	ctx, cancel := t.WithTimeout(ctx)
	defer cancel()
	began := time.Now()
	result, err := t.Backend.Call(ctx, Call{ID: NewCallID(), Arguments: arguments})
	trial := Trial{Status: "ok", Result: result.Text, Media: result.Media, LatencyMS: time.Since(began).Milliseconds()}
	if err != nil {
		trial.Status = "error"
		trial.Error = err.Error()
	}
	return trial
}
