package tool

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// NewCallID returns an id for a call.
func NewCallID() string { return "call_" + rand.Text() }

// CallIDOf returns an id of the same form that is always the same for a seed.
func CallIDOf(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return "call_" + base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:16])
}

// WithTimeout returns the context of one attempt.
func (p Policy) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, p.Timeout(), fmt.Errorf("timeout after %s", p.Timeout()))
}

// A Trial is what came of trying a tool by hand.
type Trial struct {
	Status    string  `json:"status" enum:"ok,invalid,error"`
	Result    string  `json:"result"`
	Images    []Image `json:"images,omitzero"`
	Error     string  `json:"error"`
	LatencyMS int64   `json:"latency_ms"`
}

// Try checks the arguments and makes one attempt, outside any run.
func (t *Tool) Try(ctx context.Context, arguments jsontext.Value) Trial {
	if err := t.Schema.Validate(arguments); err != nil {
		return Trial{Status: "invalid", Error: err.Error()}
	}
	ctx, cancel := t.WithTimeout(ctx)
	defer cancel()
	began := time.Now()
	result, err := t.Backend.Call(ctx, Call{ID: NewCallID(), Arguments: arguments})
	trial := Trial{Status: "ok", Result: result.Text, Images: result.Images, LatencyMS: time.Since(began).Milliseconds()}
	if err != nil {
		trial.Status, trial.Error = "error", err.Error()
	}
	return trial
}
