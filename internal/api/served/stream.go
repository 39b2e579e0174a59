package served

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

// Stream passes send the reply's events as they come, or none to keep a quiet
// connection open. It does not call send before it has reason to, so that an early
// failure can still have an HTTP status. Sending a later one is left to the caller.
func (r *Reply) Stream(ctx context.Context, encoder Encoder, send func(events []Event, last bool) error) error {
	s := &stream{reply: r, encoder: encoder, send: send, lastSent: time.Now()}
	if err := r.follow(ctx, s.pass); err != nil {
		return err
	}
	answer := r.answer()
	if r.answerOnly && answer.Text != "" {
		s.pieces = append(s.pieces, answer.Text)
	}
	return send(append(s.encodePieces(), encoder.End(answer)...), true)
}

// A stream turns a run's events into pieces of text. Its difficulty is that a run can withdraw
// the text of a turn that is tried again, and no protocol can take text back.
type stream struct {
	reply    *Reply
	encoder  Encoder
	send     func([]Event, bool) error
	begun    bool
	pieces   []string // not yet sent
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
			return newError(http.StatusBadGateway, CodeInterrupted,
				"the model broke off in the middle of its answer, and began another; what %s has sent of it is void", s.reply.RunID)
		}
	}
	return s.sendDue()
}

func (s *stream) sendDue() error {
	hasPieces := len(s.pieces) > 0
	if s.reply.summary.Status == run.Completed {
		return nil // Stream sends them with the end
	}
	if s.reply.isReady() && !hasPieces {
		return nil // an error follows, which may yet have an HTTP status
	}
	isQuiet := time.Since(s.lastSent) > quietTime
	// A client that has the reply's head does not send its request again if the connection breaks.
	needsHead := s.reply.wrote && !s.begun
	if !hasPieces && !isQuiet && !needsHead {
		return nil
	}
	s.lastSent = time.Now()
	if !hasPieces {
		s.pieces = []string{""}
	}
	return s.send(s.encodePieces(), false)
}

// encodePieces returns the events for the text that is due, which is then no longer so.
func (s *stream) encodePieces() (events []Event) {
	for _, piece := range s.pieces {
		events = append(events, s.encoder.Text(s.reply.summary, piece)...)
	}
	s.pieces, s.begun = nil, true
	return events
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
			s.pieces = append(s.pieces, s.separator+added)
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
