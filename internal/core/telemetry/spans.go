package telemetry

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Toolroom's own attributes, for what the GenAI conventions have no name for.
const (
	projectKey  = attribute.Key("toolroom.project.id")
	taskKey     = attribute.Key("toolroom.task.id")
	providerKey = attribute.Key("toolroom.provider")
	endpointKey = attribute.Key("toolroom.endpoint")
	outcomeKey  = attribute.Key("toolroom.run.outcome")
)

// A span is the span of a run, a turn or a call. It is nil if traces are off or the sampler has dropped
// it, and the methods that end it then do nothing.
type span struct {
	trace.Span
	content bool // it may hold the text of messages, calls and errors
}

// start begins a span, which the conventions name by its operation and its subject, as in "chat MODEL".
func (t *tracer) start(ctx context.Context, kind trace.SpanKind, operation attribute.KeyValue, subject string, run Run) (context.Context, *span) {
	if t == nil {
		return ctx, nil
	}
	name := strings.TrimSpace(operation.Value.AsString() + " " + shortName(subject))
	ctx, started := t.Start(ctx, name, trace.WithSpanKind(kind), trace.WithAttributes(operation, semconv.GenAIConversationID(run.ID)))
	if !started.IsRecording() {
		return ctx, nil
	}
	return ctx, &span{Span: started, content: t.content}
}

// shortName makes a name that a user or a model has chosen fit for a span.
func shortName(name string) string { return validText(name[:min(len(name), maxNameBytes)]) }

// setText sets an attribute, unless it would be empty.
func (s *span) setText(key attribute.Key, text string) {
	if text != "" {
		s.SetAttributes(key.String(validText(text)))
	}
}

// fail marks the span as failed. The error's text is kept only if the span may hold content, since servers
// quote in their errors what they were sent.
func (s *span) fail(errorType, text string) {
	if !s.content {
		text = ""
	}
	s.SetAttributes(semconv.ErrorTypeKey.String(errorType))
	s.SetStatus(codes.Error, validText(text))
}

// startRun begins the span of a run, which is the parent of those of its turns and calls.
func (t *tracer) startRun(ctx context.Context, run Run, model string) (context.Context, *span) {
	ctx, s := t.start(ctx, trace.SpanKindInternal, semconv.GenAIOperationNameInvokeAgent, run.Prompt, run)
	if s == nil {
		return ctx, nil
	}
	s.setText(semconv.GenAIProviderNameKey, run.Maker)
	s.setText(semconv.GenAIRequestModelKey, shortName(model))
	s.setText(semconv.GenAIAgentNameKey, run.Prompt)
	if run.PromptVersion > 0 {
		s.setText(semconv.GenAIAgentVersionKey, strconv.Itoa(run.PromptVersion))
	}
	s.setText(projectKey, run.ProjectID)
	s.setText(taskKey, run.TaskID)
	return ctx, s
}

// endRun ends a run's span with what loop.Loop.Run has returned.
func (s *span) endRun(ctx context.Context, stop loop.StopReason, err error) {
	if s == nil {
		return
	}
	defer s.End()
	_, failed := errors.AsType[*loop.ModelError](err)
	switch {
	case stop != "":
		s.setText(outcomeKey, string(stop))
	case err == nil:
		s.setText(outcomeKey, "waiting")
	case failed:
		s.setText(outcomeKey, "failed")
		s.fail(errorType(ctx, err), err.Error())
	default:
		s.setText(outcomeKey, "interrupted")
	}
}

// startTurn begins the span of one attempt at a turn.
func (t *tracer) startTurn(ctx context.Context, run Run, req llm.Request) (context.Context, *span) {
	ctx, s := t.start(ctx, trace.SpanKindClient, semconv.GenAIOperationNameChat, req.Model, run)
	if s == nil {
		return ctx, nil
	}
	s.setText(semconv.GenAIProviderNameKey, run.Maker)
	s.setText(providerKey, run.Provider)
	s.setText(semconv.GenAIRequestModelKey, shortName(req.Model))
	s.SetAttributes(settingsOf(req.Settings)...)
	if s.content {
		s.setText(semconv.GenAIInputMessagesKey, inputMessages(req.Messages))
	}
	return ctx, s
}

func settingsOf(settings llm.Settings) (attributes []attribute.KeyValue) {
	if settings.Stream {
		attributes = append(attributes, semconv.GenAIRequestStreamKey.Bool(true))
	}
	if settings.Temperature != nil {
		attributes = append(attributes, semconv.GenAIRequestTemperature(*settings.Temperature))
	}
	if settings.TopP != nil {
		attributes = append(attributes, semconv.GenAIRequestTopP(*settings.TopP))
	}
	if settings.TopK != 0 {
		attributes = append(attributes, semconv.GenAIRequestTopK(float64(settings.TopK)))
	}
	if settings.FrequencyPenalty != 0 {
		attributes = append(attributes, semconv.GenAIRequestFrequencyPenalty(settings.FrequencyPenalty))
	}
	if settings.PresencePenalty != 0 {
		attributes = append(attributes, semconv.GenAIRequestPresencePenalty(settings.PresencePenalty))
	}
	if settings.MaxTokens > 0 {
		attributes = append(attributes, semconv.GenAIRequestMaxTokens(settings.MaxTokens))
	}
	if settings.Seed != nil {
		attributes = append(attributes, semconv.GenAIRequestSeedKey.Int64(*settings.Seed))
	}
	if settings.Format.Type != "" {
		attributes = append(attributes, semconv.GenAIOutputTypeJSON)
	}
	return attributes
}

// timeFirstChunk wraps onDelta so that the span records the time from start to the first delta.
func (s *span) timeFirstChunk(start time.Time, onDelta func(llm.Delta)) func(llm.Delta) {
	if s == nil || onDelta == nil {
		return onDelta
	}
	first := true
	return func(delta llm.Delta) {
		if first {
			first = false
			s.SetAttributes(semconv.GenAIResponseTimeToFirstChunkKey.Float64(time.Since(start).Seconds()))
		}
		onDelta(delta)
	}
}

func (s *span) endTurn(ctx context.Context, reply llm.Reply, err error) {
	if s == nil {
		return
	}
	defer s.End()
	if err != nil {
		s.fail(errorType(ctx, err), err.Error())
		return
	}
	s.SetAttributes(
		semconv.GenAIResponseFinishReasons(finishReason(reply)),
		semconv.GenAIUsageInputTokensKey.Int64(reply.Usage.Input),
		semconv.GenAIUsageCacheReadInputTokensKey.Int64(reply.Usage.Cached),
		semconv.GenAIUsageCacheCreationInputTokensKey.Int64(reply.Usage.CacheWrite),
		semconv.GenAIUsageOutputTokensKey.Int64(reply.Usage.Output),
		semconv.GenAIUsageReasoningOutputTokensKey.Int64(reply.Usage.Reasoning),
	)
	if s.content {
		s.setText(semconv.GenAIOutputMessagesKey, outputMessages(reply))
	}
}

// startCall begins the span of one attempt at a call.
func (t *tracer) startCall(ctx context.Context, run Run, name, endpoint string, call tool.Call) (context.Context, *span) {
	ctx, s := t.start(ctx, trace.SpanKindInternal, semconv.GenAIOperationNameExecuteTool, name, run)
	if s == nil {
		return ctx, nil
	}
	s.SetAttributes(semconv.GenAIToolName(shortName(name)), semconv.GenAIToolCallID(call.ID), semconv.GenAIToolType("function"))
	s.setText(endpointKey, endpoint)
	if s.content {
		s.setText(semconv.GenAIToolCallArgumentsKey, clip(string(call.Arguments)))
	}
	return ctx, s
}

func (s *span) endCall(ctx context.Context, result tool.Result, err error) {
	if s == nil {
		return
	}
	defer s.End()
	if err != nil {
		s.fail(errorType(ctx, err), clip(err.Error()))
	} else if s.content {
		s.setText(semconv.GenAIToolCallResultKey, clip(result.Text))
	}
}

// markInvalid records a failed span, of no length, for a call that was invalid and so was never sent.
func (t *tracer) markInvalid(ctx context.Context, run Run, name string, call loop.Call) {
	_, s := t.startCall(ctx, run, name, call.Endpoint, tool.Call{ID: call.ID, Arguments: []byte(call.Arguments)})
	if s == nil {
		return
	}
	s.fail("invalid", call.Error)
	s.End()
}
