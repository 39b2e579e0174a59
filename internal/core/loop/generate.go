package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	turnAttempts     = 5
	turnTimeout      = 10 * time.Minute // for each attempt
	firstTurnBackoff = 500 * time.Millisecond
)

// The bounds of a turn, which is stored and then sent with every later request.
// A reply of 128,000 tokens is within them.
const (
	maxTurnBytes = 4 << 20
	maxTurnCalls = 10_000
)

// A ModelError is a turn that the model could not give.
type ModelError struct {
	Attempts int
	Err      error     // from the last of them
	Usage    llm.Usage // what the provider has reported for them, and so will charge
}

func (e *ModelError) Error() string {
	if e.Attempts == 1 {
		return e.Err.Error()
	}
	return fmt.Sprintf("%v (after %d attempts)", e.Err, e.Attempts)
}

func (e *ModelError) Unwrap() error { return e.Err }

// generate gets one turn from the model, trying again after faults that may pass.
// The turn's usage includes that of the broken ones before it, which are paid for too.
func (l *Loop) generate(ctx context.Context, req llm.Request) (Turn, error) {
	var usage llm.Usage
	amendments := 0 // attempts that the adapter has mended the cause of, which do not use up the others
	for n := 1; ; n++ {
		release, err := l.AdmitTurn(ctx)
		if err != nil {
			return Turn{}, err
		}
		turn, err := l.attemptTurn(ctx, req)
		release()
		usage = usage.Plus(turn.Usage)
		if err == nil {
			turn.Attempts, turn.Usage = n, usage
			return turn, nil
		}
		if ctx.Err() != nil {
			return Turn{}, ctx.Err()
		}
		failure, ok := errors.AsType[*llm.Error](err)
		if ok && failure.Amended {
			req.ImageLimit = cmp.Or(failure.ImageLimit, req.ImageLimit)
			amendments++
			continue
		}
		if !ok || !failure.Retryable || n-amendments == turnAttempts {
			return Turn{}, &ModelError{Attempts: n, Err: err, Usage: usage}
		}
		if err := sleep(ctx, turnBackoff(n-amendments, failure)); err != nil {
			return Turn{}, err
		}
	}
}

func (l *Loop) attemptTurn(ctx context.Context, req llm.Request) (Turn, error) {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	start := time.Now()
	draft, streamed := l.Journal.Draft(), 0
	reply, err := l.Model.Generate(ctx, req, func(delta llm.Delta) {
		if streamed += len(delta.Text) + len(delta.Reasoning); streamed > maxTurnBytes {
			cancel()
		} else {
			draft(delta)
		}
	})
	switch mostCalls := max(maxTurnCalls, l.Limits.MaxCallsPerRound); {
	case len(reply.Message.ToolCalls) > mostCalls:
		err = fmt.Errorf("the model's turn has more than the limit of %d calls", mostCalls)
	case max(streamed, sizeOf(reply.Message)) > maxTurnBytes:
		err = fmt.Errorf("the model's turn is larger than the limit of %d bytes", maxTurnBytes)
	case err != nil && ctx.Err() != nil:
		err = &llm.Error{Message: fmt.Sprintf("the model did not finish within %s", turnTimeout), Retryable: true}
	}
	return Turn{Reply: reply, StartedAt: start.UTC(), LatencyMS: time.Since(start).Milliseconds()}, err
}

// sizeOf counts a turn once, though its native form may repeat all of it.
func sizeOf(turn llm.Message) int {
	size := len(turn.Reasoning)
	for _, part := range turn.Parts {
		size += len(part.Text)
	}
	for _, call := range turn.ToolCalls {
		size += len(call.ProviderID) + len(call.Name) + len(call.Arguments)
	}
	return max(size, len(turn.Native.Data))
}

// turnBackoff has jitter because a provider's fault strikes many runs at once.
func turnBackoff(n int, failure *llm.Error) time.Duration {
	if failure.RetryAfter > 0 {
		return min(failure.RetryAfter, tool.MaxBackoff)
	}
	wait := firstTurnBackoff << (n - 1)
	return wait - rand.N(wait/4)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
