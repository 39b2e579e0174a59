package exchange

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	maxErrorBody = 64 << 10
	maxMessage   = 2 << 10
	maxWrappers  = 4 // around an error, each of which has it read again
)

// Transient reports a failure that another attempt may not meet.
func Transient(format string, args ...any) *llm.Error {
	return &llm.Error{Message: fmt.Sprintf(format, args...), Retryable: true}
}

// Permanent reports a failure that another attempt would repeat.
func Permanent(format string, args ...any) *llm.Error {
	return &llm.Error{Message: fmt.Sprintf(format, args...)}
}

// Unfinished reports a reply that lacks the mark with which its API ends one.
func Unfinished() *llm.Error {
	return Transient("the reply ended before the model had finished")
}

// Report returns the error that an event of a stream describes, in JSON or in words.
func Report(event []byte) error {
	problem := problemIn(event)
	if problem.text() == "" {
		problem.Message = Loose(event)
	}
	return problem.Err()
}

// A Problem is a provider's account of an error. The APIs differ in which
// members they use, but not in what those mean.
type Problem struct {
	Message    Loose          `json:"message"`
	Detail     Loose          `json:"detail"` // the message, from a server built on FastAPI
	Type       Loose          `json:"type"`
	Code       Loose          `json:"code"` // a name, or an HTTP status
	StatusCode Loose          `json:"status_code"`
	Param      Loose          `json:"param"`
	Details    jsontext.Value `json:"details"`
	Metadata   jsontext.Value `json:"metadata"`
}

// problemIn returns what it can read of the problem in body, which may be nothing.
func problemIn(body jsontext.Value) (problem Problem) {
	if body.IsValid(lenient) { // or "404 page not found" would read as a number
		_ = json.Unmarshal(body, &problem, lenient)
	}
	return problem
}

// UnmarshalJSON also takes a bare message, and the error inside a reply or a
// list of replies.
func (p *Problem) UnmarshalJSON(data []byte) error { return p.read(data, maxWrappers) }

func (p *Problem) read(data jsontext.Value, wrappers int) error {
	switch kind := data.Kind(); {
	case kind == '{':
		type members Problem
		outer := struct {
			*members
			Inner jsontext.Value `json:"error"`
		}{members: (*members)(p)}
		err := json.Unmarshal(data, &outer, lenient)
		if err != nil || len(outer.Inner) == 0 || outer.Inner.Kind() == 'n' || wrappers == 0 {
			return err
		}
		var inner Problem
		if err = inner.read(outer.Inner, wrappers-1); inner.Code != "" || p.Message == "" {
			*p = inner
		}
		return err
	case kind == '[' && wrappers > 0:
		var list []jsontext.Value
		if err := json.Unmarshal(data, &list, lenient); err != nil || len(list) == 0 {
			return err
		}
		return p.read(list[0], wrappers-1)
	default:
		return json.Unmarshal(data, &p.Message, lenient)
	}
}

// lasting matches the types and codes that blame the request or the account.
var lasting = regexp.MustCompile(`^(invalid|authentication|permission|not_found|billing)_|too_large|context_length|image|policy|_mismatch`)

// Err returns a problem that arrived inside a successful response. Such a
// problem is taken to be passing unless it says otherwise.
func (p *Problem) Err() *llm.Error {
	status, err := strconv.Atoi(string(cmp.Or(p.StatusCode, p.Code)))
	passing := err != nil || status < http.StatusBadRequest || retryableStatus(status)
	if lasting.MatchString(string(p.Type)) || lasting.MatchString(string(p.Code)) {
		passing = false
	}
	return &llm.Error{
		Message:    cmp.Or(p.text(), "the provider reported an error and gave no reason"),
		Retryable:  p.retryable(passing),
		RetryAfter: p.retryDelay(),
	}
}

// upstream returns the words of the provider behind OpenRouter, whose own say only that it failed.
func (p *Problem) upstream() string {
	var metadata struct {
		Raw Loose `json:"raw"`
	}
	if json.Unmarshal(p.Metadata, &metadata, lenient) != nil {
		return ""
	}
	inner := problemIn(jsontext.Value(metadata.Raw))
	return cmp.Or(string(inner.Message), strings.TrimSpace(string(metadata.Raw)))
}

func (p *Problem) text() string {
	text := string(cmp.Or(p.Message, p.Detail, p.Code))
	if upstream := p.upstream(); !strings.Contains(text, upstream) {
		text = strings.TrimPrefix(text+": "+upstream, ": ")
	}
	if param := string(p.Param); toolIndex.MatchString(param) && !strings.Contains(text, param) {
		text += " [" + param + "]"
	}
	return text
}

// retryable knows the problems whose status misleads.
func (p *Problem) retryable(otherwise bool) bool {
	switch {
	case p.Code == "tool_use_failed": // Groq's 400 for a call that its own check refused
		return true
	case p.Code == "insufficient_quota", p.Type == "insufficient_quota",
		bytes.Contains(p.Details, []byte("spend_limit_reached")): // a 429 that only money ends
		return false
	}
	return otherwise
}

// retryDelay reads Google's RetryInfo.
func (p *Problem) retryDelay() time.Duration {
	var details []struct {
		RetryDelay string `json:"retryDelay"`
	}
	if json.Unmarshal(p.Details, &details, lenient) != nil {
		return 0
	}
	for _, detail := range details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil {
			return max(delay, 0)
		}
	}
	return 0
}

// noSuchPage matches what a web server says, where an API would name what it lacks.
var noSuchPage = regexp.MustCompile(`(?i)^(404:? )?((page|file) )?not found\.?$|^<`)

func statusError(resp *http.Response) *llm.Error {
	if to, err := resp.Location(); err == nil && resp.StatusCode < http.StatusBadRequest {
		return &llm.Error{
			Status:  resp.StatusCode,
			Message: fmt.Sprintf("the server redirects to %s://%s%s; correct the provider's base_url", to.Scheme, to.Host, to.Path),
		}
	}
	// The status is the news. A body that breaks off, or is not JSON, is quoted as it is.
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody))
	problem := problemIn(body)

	retryable, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry"))
	if err != nil {
		retryable = retryableStatus(resp.StatusCode)
	}
	message := cmp.Or(problem.text(), strings.TrimSpace(string(body)), http.StatusText(resp.StatusCode))
	if resp.StatusCode == http.StatusNotFound && noSuchPage.MatchString(message) {
		message = "there is no such page; check the provider's base_url, minding a final /v1"
	}
	return &llm.Error{
		Status:     resp.StatusCode,
		Message:    message,
		Retryable:  problem.retryable(retryable),
		RetryAfter: cmp.Or(retryAfter(resp.Header), problem.retryDelay()),
	}
}

// retryableStatus follows the makers' SDKs, to which a conflict is a lock that timed out.
func retryableStatus(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return status >= http.StatusInternalServerError
}

func retryAfter(header http.Header) time.Duration {
	if delay, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(delay, 0)
	}
	return egress.RetryAfter(header)
}

var toolIndex = regexp.MustCompile(`\b(?:tools|function_declarations|functionDeclarations)[.\[](\d+)`)

// blameTool names the tool that message knows only by its position or alias.
func blameTool(message string, wire *llm.Wire) string {
	position := -1
	if found := toolIndex.FindAllStringSubmatch(message, -1); found != nil {
		if n, err := strconv.Atoi(found[len(found)-1][1]); err == nil {
			position = n
		}
	}
	for i, tool := range wire.Tools {
		name := wire.OwnName(tool.Name)
		if i == position || name != tool.Name && hasWord(message, tool.Name) {
			return fmt.Sprintf(" (the tool is %q)", name)
		}
	}
	return ""
}

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return !llm.PortableName(string(r)) }), word)
}

// shorten makes a message fit to be stored and shown.
func shorten(message string) string {
	if len(message) > maxMessage {
		message = message[:maxMessage] + "…"
	}
	return strings.ToValidUTF8(message, "\ufffd")
}
