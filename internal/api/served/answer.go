package served

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// An Answer is the last turn of a completed run, without the calls that the server has made.
type Answer struct {
	run.Summary
	Text  string // without the words of a refusal
	Calls []Call // which are the caller's to execute

	StopSequence string // that has ended the turn, if its provider has said so
}

// A Call is one that has been handed over. Its arguments have passed its tool's schema.
type Call struct {
	ID        string // which names its run
	Name      string
	Arguments jsontext.Value
}

// An Ending says why an answer stops where it does.
type Ending int

// The endings.
const (
	EndWhole    Ending = iota // the model has said all that it had to, which may be a refusal
	EndCalls                  // it needs the results of the caller's tools
	EndLength                 // it has reached its limit on tokens
	EndFiltered               // the provider's filter has cut it short
)

// Ending says why the run has stopped. A model's own refusal is part of its output, and
// stops it like any answer. A refusal that is not comes from the provider's filter.
//
// A closing turn, at the limit on rounds or on the budget, is a whole answer. It is no
// EndLength, for which clients would throw it away or ask for the rest.
func (a Answer) Ending() Ending {
	switch {
	case a.Output != "" && !strings.HasSuffix(a.Output, a.Refusal):
		return EndFiltered
	case a.StopReason == loop.StopToolCalls:
		return EndCalls
	case a.StopReason == loop.StopMaxTokens:
		return EndLength
	default:
		return EndWhole
	}
}

// An Encoder puts one reply into the shapes of its protocol. A reply is either Whole, or a
// stream: any number of calls of Text, and then one of End or Fail.
type Encoder interface {
	// Whole returns the body of a reply that is not streamed.
	Whole(Answer) any

	// Text returns the events for the next piece of text. An empty piece begins the stream,
	// and after that only shows that it is alive, for which no event is needed.
	Text(summary run.Summary, text string) []Event
	// End returns the events for all of the answer but its text. It may have to begin the stream.
	End(Answer) []Event
	// Fail returns the events that end a stream which has begun.
	Fail(*Error) []Event
}

// An Event is a server-sent event.
type Event struct {
	Name string // empty if the protocol names none
	Data any    // it is sent as JSON, unless it is Verbatim
}

// Verbatim is the data of an event that is not JSON. It has no line break.
type Verbatim string
