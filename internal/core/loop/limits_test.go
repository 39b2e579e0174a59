package loop_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
)

// endless is a model that streams until it is stopped.
type endless struct{ llm.Model }

func (endless) Generate(ctx context.Context, _ llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	for piece := strings.Repeat("x", 1<<20); ctx.Err() == nil; {
		onDelta(llm.Delta{Reasoning: piece})
	}
	return llm.Reply{}, ctx.Err()
}

func TestATurnPastItsBoundsFailsTheRunAndIsNotStored(t *testing.T) {
	long := strings.Repeat("x", 4<<20+1)
	native := says("")
	native.Message.Native.Data = []byte(long)
	for name, test := range map[string]struct {
		model llm.Model
		want  string
	}{
		"text":      {&script{replies: []llm.Reply{says(long)}}, "4194304 bytes"},
		"arguments": {&script{replies: []llm.Reply{asks("ask " + long)}}, "4194304 bytes"},
		"native":    {&script{replies: []llm.Reply{native}}, "4194304 bytes"},
		"stream":    {endless{}, "4194304 bytes"},
		"calls":     {&script{replies: []llm.Reply{asks(make([]string, 10_001)...)}}, "10000 calls"},
	} {
		r := newRig(t, tools(askTool()))
		r.Model = test.model
		_, err := r.resume(t.Context())
		failure, ok := errors.AsType[*loop.ModelError](err)
		if !ok || failure.Attempts != 1 || !strings.HasSuffix(err.Error(), "the limit of "+test.want) || len(r.journal.entries) != 1 {
			t.Errorf("%s: got %v with %d entries", name, err, len(r.journal.entries))
		}
	}
}
