package anthropic

import (
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// The errors that the API itself reports are read by adapter.ErrorBody. These are for a
// reply that breaks the protocol. They are outages, as the next reply may well be sound.

// noMessageError is for a reply that is JSON, but not a message.
func noMessageError(body []byte) error {
	return llm.Errorf(llm.Outage, "the reply holds no message: %s", body)
}

// unknownBlockError is for a delta whose block no event has started.
func unknownBlockError(event []byte) error {
	return llm.Errorf(llm.Outage, "the reply adds to a block that it never began: %s", event)
}
