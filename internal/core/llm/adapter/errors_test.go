package adapter

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// failureOf returns the *llm.Error in err.
func failureOf(t *testing.T, err error) llm.Error {
	t.Helper()
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *llm.Error", err)
	}
	return *failure
}

func TestStatusError(t *testing.T) {
	for _, tt := range []struct {
		header, body string
		want         llm.Error
	}{
		{"", "", llm.Error{Kind: llm.Outage, Status: 502, Message: "Bad Gateway"}},
		{"", "upstream is down\n", llm.Error{Kind: llm.Outage, Status: 503, Message: "upstream is down"}},
		{"", "400 no model is loaded", llm.Error{Kind: llm.BadRequest, Status: 400, Message: "400 no model is loaded"}},
		{"", `{"error":"No."}`, llm.Error{Kind: llm.Refused, Status: 404, Message: "No."}},
		{"", `[{"error":{"code":400,"message":"No."}}]`, llm.Error{Kind: llm.BadRequest, Status: 400, Message: "No."}},
		{"", `{"detail":[{"loc":"x"}]}`, llm.Error{Kind: llm.BadRequest, Status: 422, Message: `[{"loc":"x"}]`}},
		{"", `{"error":{"message":"No.","param":"tools[2].name"}}`, llm.Error{Kind: llm.BadRequest, Status: 400, Message: "No. [tools[2].name]"}},
		{"", `{"error":{"message":"No.","code":"tool_use_failed"}}`, llm.Error{Kind: llm.Outage, Status: 400, Message: "No."}},
		{"", `{"error":{"message":"No.","type":"insufficient_quota"}}`, llm.Error{Kind: llm.Quota, Status: 429, Message: "No."}},
		{"", `{"error":{"message":"No.","details":{"error_code":"enforced_spend_limit_reached"}}}`, llm.Error{Kind: llm.Quota, Status: 429, Message: "No."}},
		{"", `{"error":{"message":"No.","details":[{},{"retryDelay":"1.5s"}]}}`, llm.Error{Kind: llm.Outage, Status: 429, Message: "No.", RetryAfter: 1500 * time.Millisecond}},
		{"", `{"error":{"message":"Failed","metadata":{"raw":"{\"error\":{\"message\":\"No.\"}}"}}}`, llm.Error{Kind: llm.BadRequest, Status: 400, Message: "Failed: No."}},
		{"", `{"error":{"message":"Failed","metadata":{"raw":"No."}}}`, llm.Error{Kind: llm.BadRequest, Status: 400, Message: "Failed: No."}},
		{"Retry-After-Ms: 20", "No.", llm.Error{Kind: llm.Outage, Status: 429, Message: "No.", RetryAfter: 20 * time.Millisecond}},
		{"Retry-After: Mon, 01 Jan 2001 00:00:00 GMT", "No.", llm.Error{Kind: llm.Outage, Status: 429, Message: "No."}},
		{"X-Should-Retry: false", "No.", llm.Error{Kind: llm.Refused, Status: 500, Message: "No."}},
		{"X-Should-Retry: false", "No.", llm.Error{Kind: llm.Quota, Status: 429, Message: "No."}},
		{"X-Should-Retry: false", "No.", llm.Error{Kind: llm.BadRequest, Status: 400, Message: "No."}},
		{"X-Should-Retry: true", "No.", llm.Error{Kind: llm.Outage, Status: 400, Message: "No."}},
	} {
		name, value, _ := strings.Cut(tt.header, ": ")
		err := statusError(&http.Response{StatusCode: tt.want.Status, Header: http.Header{name: {value}}, Body: io.NopCloser(strings.NewReader(tt.body))})
		if got := failureOf(t, err); got != tt.want {
			t.Errorf("%s %s:\n got %#v\nwant %#v", tt.header, tt.body, got, tt.want)
		}
	}
}

func TestAnErrorEventIsAnOutageUnlessItSaysOtherwise(t *testing.T) {
	for event, want := range map[string]llm.ErrorKind{
		`{"type":"error","code":"server_error","message":"No."}`:      llm.Outage,
		`{"type":"error","code":"invalid_image_url","message":"No."}`: llm.BadRequest,
		`{"error":{"type":"invalid_request_error","message":"No."}}`:  llm.BadRequest,
		`{"error":{"type":"permission_error","message":"No."}}`:       llm.Refused,
		`{"code":"data_residency_mismatch","message":"No."}`:          llm.BadRequest,
		`No.`:                                    llm.Outage,
		`{"error":{"code":502,"message":"No."}}`: llm.Outage,
		`{"error":{"code":400,"message":"No."}}`: llm.BadRequest,
	} {
		if got := failureOf(t, EventError([]byte(event))); got != (llm.Error{Kind: want, Message: "No."}) {
			t.Errorf("%s gives %#v, want the kind %s", event, got, want)
		}
	}
}

func TestLongMessageIsCutAfterTheKeyIsHidden(t *testing.T) {
	s := Server{key: "made-up-key-0123456789"}
	for _, lead := range []string{strings.Repeat("x", maxMessageBytes-15), strings.Repeat("天", maxMessageBytes)} {
		got := s.publicError(t.Context(), llm.Errorf(llm.Refused, "%s%s", lead, s.key), nil).Error()
		if strings.Contains(got, "made-up") || !utf8.ValidString(got) || len(got) > maxMessageBytes+10 {
			t.Errorf("the message has %d bytes, and ends in %q", len(got), got[len(got)-30:])
		}
	}
}

func TestABareNotFoundPointsAtTheAddress(t *testing.T) {
	for body, hinted := range map[string]bool{
		"":                        true,
		"<html>nginx</html>":      true,
		"404 page not found":      true,
		`{"detail": "Not Found"}`: true,
		`{"error": {"message": "The model x does not exist"}}`: false,
	} {
		got := statusError(&http.Response{StatusCode: http.StatusNotFound, Body: io.NopCloser(strings.NewReader(body))})
		if strings.Contains(got.Error(), "base_url") != hinted {
			t.Errorf("%s gave %v", body, got)
		}
	}
}
