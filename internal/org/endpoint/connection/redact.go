package connection

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

// keptTokens is enough for replies to requests from before the last few renewals.
const keptTokens = 12

// redactTokens adds a login's secrets, of which the first is its access token or its key, to
// those that are redacted.
func (c *Conn) redactTokens(tokens []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.Contains(c.tokens, tokens[0]) {
		return
	}
	c.tokens = slices.Concat(tokens, c.tokens[:min(len(c.tokens), keptTokens)])
	c.redactor = secret.NewRedactor(append(c.record.Secrets(), c.tokens...)...)
}

// currentRedactor must be asked for after a request, which may have renewed a token.
func (c *Conn) currentRedactor() secret.Redactor {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.redactor
}

func (c *Conn) redact(text string) string { return c.currentRedactor().Redact(text) }

// redactDiscovery takes the secrets out of all that people and models will read of found.
func (c *Conn) redactDiscovery(found *openapi.API) {
	redactor := c.currentRedactor()
	found.Title = redactor.Redact(found.Title)
	for i := range found.Tools {
		t := &found.Tools[i]
		t.Description = redactor.Redact(t.Description)
		t.Parameters = RedactJSON(redactor, t.Parameters)
		t.Annotations = RedactJSON(redactor, t.Annotations)
		t.OutputSchema = RedactJSON(redactor, t.OutputSchema)
	}
	for i := range found.Warnings {
		found.Warnings[i].Message = redactor.Redact(found.Warnings[i].Message)
	}
}

// RedactJSON takes secrets out of a JSON value. If that would break the value, as when a
// secret happens to spell a number or a keyword, the value is returned as it is.
func RedactJSON(redactor secret.Redactor, value jsontext.Value) jsontext.Value {
	if redacted := jsontext.Value(redactor.Redact(string(value))); redacted.IsValid() {
		return redacted
	}
	return value
}

// redactDiscoveryError redacts the two kinds of error that a user is shown.
func (c *Conn) redactDiscoveryError(err error) error {
	if failed, ok := errors.AsType[*tool.StageError](err); ok {
		redacted := *failed
		redacted.Message = c.redact(failed.Message)
		return &redacted
	}
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		redacted := *problem
		redacted.Message = c.redact(problem.Message)
		return &redacted
	}
	return err
}

// redactCallError redacts an error that is not nil. A *tool.Failure keeps its kind.
func (c *Conn) redactCallError(err error) error {
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		redacted := *failure
		redacted.Message = c.redact(failure.Message)
		return &redacted
	}
	return errors.New(c.redact(err.Error()))
}
