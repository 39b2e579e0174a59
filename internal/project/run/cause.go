package run

import (
	"errors"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Cause says what must change before a failed run can go on. It is stored.
type Cause string

// The causes.
const (
	CausePassing Cause = ""        // perhaps nothing
	CauseRequest Cause = "request" // the conversation or its settings, which the provider will not take
	CauseSetup   Cause = "setup"   // something else that lasts, such as the provider's key or credit
)

// CauseOf classifies the error of a turn.
func CauseOf(err error) Cause {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		return CauseSetup
	}
	if failure.Retryable {
		return CausePassing
	}
	switch failure.Status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return CauseRequest
	default:
		return CauseSetup
	}
}
