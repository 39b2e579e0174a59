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
	content := r.content()
	if r.answerOnly && content != "" {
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
		s.chunks = append(s.chunks, Chunk{Header: s.header, Usage: new(usageOf(r.summary.Usage))})
	}
	return send(s.chunks, true)
}

// A stream turns a run's events into chunks. Its difficulty is that a run can withdraw the
// text of a turn that is tried again, and the protocol cannot take text back.
type stream struct {
	reply    *Reply
	send     func([]Chunk, bool) error
	header   Header  // zero until the first chunk
	chunks   []Chunk // not yet sent
	lastSent time.Time

	separator string          // goes before the next text
	shown     strings.Builder // the text that the caller has of the turn in progress
	repeated  int             // how many bytes of shown the turn's latest attempt has said again
}

// pass takes in the run's next events, of which a heartbeat has none, and sends what is due.
func (s *stream) pass(events []run.Event) error {
	if s.reply.answerOnly { // which turn is the answer is not known before it ends
		events = nil
	}
	for i, event := range events {
		following := events[i+1:]
		if _, isReset := event.Data.(*run.ResetEvent); isReset {
			s.forgetReasoning(reasoningOfNext(following))
		}
		if !s.take(withoutRefusal(event.Data, following)) {
			return newError(http.StatusBadGateway, "stream_interrupted",
				"the model broke off in the middle of its answer, and began another; what %s has sent of it is void", s.reply.RunID)
		}
	}
	return s.sendDue()
}

func (s *stream) sendDue() error {
	hasChunks := len(s.chunks) > 0
	if s.reply.summary.Status == run.Completed {
		return nil // Stream sends them with the last chunk
	}
	if s.reply.isReady() && !hasChunks {
		return nil // an error follows, which may yet have an HTTP status
	}
	hasBegun := s.header.ID != ""
	isQuiet := time.Since(s.lastSent) > quietTime
	// A client that has the reply's head does not send its request again if the connection breaks.
	needsHead := s.reply.wrote || isQuiet
	if needsHead && !hasBegun {
		s.add(Delta{}, nil)
		return s.flush()
	}
	if hasChunks || isQuiet {
		return s.flush()
	}
	return nil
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

// reasoningOfNext takes the events that follow a reset. If they are a finished turn, it
// returns that turn's reasoning.
func reasoningOfNext(following []run.Event) string {
	for _, event := range following[:min(2, len(following))] { // a delta may come between
		if turn, ok := event.Data.(*run.TurnEvent); ok {
			return turn.Message.Reasoning
		}
	}
	return ""
}

// forgetReasoning is for text that has been sent, and has then turned out to be the turn's
// reasoning, which had no opening tag. It takes that out of shown, so that the answer can
// follow it and does not count as another text.
func (s *stream) forgetReasoning(reasoning string) {
	thought, answer, closed := llm.CutThought(s.shown.String())
	if closed {
		if thought == reasoning {
			s.setShown(answer)
		}
		return
	}
	thought = strings.TrimSpace(s.shown.String())
	if thought == "" || reasoning == "" {
		return
	}
	if strings.HasPrefix(reasoning, thought) || strings.HasPrefix(thought, reasoning) {
		s.separator = turnSeparator
		s.setShown("")
	}
}

func (s *stream) setShown(text string) {
	s.shown.Reset()
	s.shown.WriteString(text)
	s.repeated = 0
}

// take queues the text of an event that the caller does not have yet. It reports false if
// a turn that is tried again departs from what the caller has been shown of it.
func (s *stream) take(event run.EventData) bool {
	toRepeat := s.shown.String()[s.repeated:]
	switch e := event.(type) {
	case *run.ResetEvent:
		s.repeated = 0
	case *run.DeltaEvent:
		n := min(len(toRepeat), len(e.Text))
		if toRepeat[:n] != e.Text[:n] {
			return false
		}
		s.repeated += len(e.Text)
		if added := e.Text[n:]; added != "" {
			s.add(Delta{Content: s.separator + added}, nil)
			s.shown.WriteString(added)
			s.separator = ""
		}
	case *run.TurnEvent:
		if s.shown.Len() > 0 {
			s.separator = turnSeparator
		}
		s.setShown("")
		return toRepeat == ""
	}
	return true
}

// add queues a chunk. The first has the role.
func (s *stream) add(delta Delta, finishReason *string) {
	if s.header.ID == "" {
		s.header = headerOf(s.reply.summary, "chat.completion.chunk")
		delta.Role = llm.RoleAssistant
	}
	s.chunks = append(s.chunks, Chunk{Header: s.header, Choices: []ChunkChoice{{Delta: delta, FinishReason: finishReason}}})
}

func (s *stream) flush() error {
	chunks := s.chunks
	s.chunks = nil
	s.lastSent = time.Now()
	return s.send(chunks, false)
}
