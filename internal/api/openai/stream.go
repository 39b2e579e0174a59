package openai

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

const (
	// turnSeparator comes between the texts of turns, which a stream shows as one.
	turnSeparator = "\n\n"
	// After quietTime with nothing to send, the next heartbeat of the run's watch is passed on.
	quietTime = 10 * time.Second
)

// Stream passes send the reply's chunks as they come, or none to keep a quiet
// connection open. It does not call send before it has reason to, so that an early
// failure can still have an HTTP status.
func (r *Reply) Stream(ctx context.Context, options StreamOptions, send func(chunks []Chunk, last bool) error) error {
	s := &stream{reply: r, send: send, lastSent: time.Now()}
	if err := r.follow(ctx, s.pass); err != nil {
		return err
	}
	if content := r.content(); r.answerOnly && content != "" {
		s.add(Delta{Content: content}, nil)
	}
	if r.summary.Refusal != "" {
		s.add(Delta{Refusal: r.summary.Refusal}, nil)
	}
	for i, call := range r.handedOver() {
		s.add(Delta{ToolCalls: []CallDelta{{Index: i, ToolCall: call}}}, nil)
	}
	s.add(Delta{}, new(finishReason(r.summary.Outcome)))
	if options.IncludeUsage {
		s.chunks = append(s.chunks, Chunk{Heading: s.heading, Usage: new(usageOf(r.summary.Usage))})
	}
	return send(s.chunks, true)
}

type stream struct {
	reply    *Reply
	send     func([]Chunk, bool) error
	heading  Heading // zero until the first chunk
	chunks   []Chunk // not yet sent
	lastSent time.Time

	separator string          // that the next text needs
	shown     strings.Builder // of the turn in progress
	at        int             // how much of that its latest attempt has said
}

func (s *stream) pass(events []run.Event) error {
	if s.reply.answerOnly { // and which turn is the answer is not known before it ends
		events = nil
	}
	for i, event := range events {
		if _, isReset := event.Data.(*run.ResetEvent); isReset {
			s.disownThought(reasoningOfNext(events[i+1:]))
		}
		if !s.take(withoutRefusal(event.Data, events[i+1:])) {
			return newError(http.StatusBadGateway, "stream_interrupted",
				"the model broke off in the middle of its answer, and began another; what %s has sent of it is void", s.reply.RunID)
		}
	}
	switch {
	case s.reply.settled() && (s.chunks == nil || s.reply.summary.Status == run.Completed):
		return nil
	case s.heading.ID == "" && (s.reply.wrote || time.Since(s.lastSent) > quietTime):
		// A client that has the reply's head does not resend if the connection breaks.
		s.add(Delta{}, nil)
	case s.chunks == nil && time.Since(s.lastSent) <= quietTime:
		return nil
	}
	return s.flush()
}

// withoutRefusal takes the words of a refusal, which have a member of their own, out
// of a turn's text. They come whole, in the piece just before the turn.
func withoutRefusal(event run.EventData, following []run.Event) run.EventData {
	delta, ok := event.(*run.DeltaEvent)
	if !ok || len(following) == 0 {
		return event
	}
	if turn, ok := following[0].Data.(*run.TurnEvent); ok {
		return &run.DeltaEvent{Text: strings.TrimSuffix(delta.Text, turn.Refusal)}
	}
	return event
}

// reasoningOfNext returns that of the turn which a reset comes just before, or else nothing.
func reasoningOfNext(following []run.Event) string {
	for _, event := range following[:min(2, len(following))] { // a delta may come between
		if turn, ok := event.Data.(*run.TurnEvent); ok {
			return turn.Message.Reasoning
		}
	}
	return ""
}

// disownThought lets the answer follow text that has been sent, and has then turned out
// to be reasoning with no opening tag.
func (s *stream) disownThought(reasoning string) {
	thought, answer, closed := llm.CutThought(s.shown.String())
	if !closed {
		thought, answer = strings.TrimSpace(s.shown.String()), ""
	}
	sameThought := strings.HasPrefix(reasoning, thought) || strings.HasPrefix(thought, reasoning)
	switch {
	case closed && thought == reasoning:
	case !closed && thought != "" && reasoning != "" && sameThought:
		s.separator = turnSeparator
	default:
		return
	}
	s.shown.Reset()
	s.shown.WriteString(answer)
	s.at = 0
}

// take reports false if a turn that is tried again departs from what the caller has
// been shown of it, as the protocol cannot take text back.
func (s *stream) take(event run.EventData) bool {
	again := s.shown.String()[s.at:]
	switch e := event.(type) {
	case *run.ResetEvent:
		s.at = 0
	case *run.DeltaEvent:
		n := min(len(again), len(e.Text))
		if again[:n] != e.Text[:n] {
			return false
		}
		if s.at += len(e.Text); n < len(e.Text) {
			s.add(Delta{Content: s.separator + e.Text[n:]}, nil)
			s.shown.WriteString(e.Text[n:])
			s.separator = ""
		}
	case *run.TurnEvent:
		if s.shown.Len() > 0 {
			s.separator = turnSeparator
		}
		s.shown.Reset()
		s.at = 0
		return again == ""
	}
	return true
}

func (s *stream) add(delta Delta, finishReason *string) {
	if s.heading.ID == "" {
		s.heading, delta.Role = headingOf(s.reply.summary, "chat.completion.chunk"), llm.RoleAssistant
	}
	s.chunks = append(s.chunks, Chunk{Heading: s.heading, Choices: []ChunkChoice{{Delta: delta, FinishReason: finishReason}}})
}

func (s *stream) flush() error {
	chunks := s.chunks
	s.chunks, s.lastSent = nil, time.Now()
	return s.send(chunks, false)
}
