package exchange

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

func TestStatusError(t *testing.T) {
	for _, tt := range []struct {
		header, body string
		want         llm.Error
	}{
		{"", "", llm.Error{Status: 502, Message: "Bad Gateway", Retryable: true}},
		{"", "upstream is down\n", llm.Error{Status: 503, Message: "upstream is down", Retryable: true}},
		{"", "400 no model is loaded", llm.Error{Status: 400, Message: "400 no model is loaded"}},
		{"", `{"error":"No."}`, llm.Error{Status: 404, Message: "No."}},
		{"", `[{"error":{"code":400,"message":"No."}}]`, llm.Error{Status: 400, Message: "No."}},
		{"", `{"detail":[{"loc":"x"}]}`, llm.Error{Status: 422, Message: `[{"loc":"x"}]`}},
		{"", `{"error":{"message":"No.","param":"tools[2].name"}}`, llm.Error{Status: 400, Message: "No. [tools[2].name]"}},
		{"", `{"error":{"message":"No.","code":"tool_use_failed"}}`, llm.Error{Status: 400, Message: "No.", Retryable: true}},
		{"", `{"error":{"message":"No.","type":"insufficient_quota"}}`, llm.Error{Status: 429, Message: "No."}},
		{"", `{"error":{"message":"No.","details":{"error_code":"enforced_spend_limit_reached"}}}`, llm.Error{Status: 429, Message: "No."}},
		{"", `{"error":{"message":"No.","details":[{},{"retryDelay":"1.5s"}]}}`, llm.Error{Status: 429, Message: "No.", Retryable: true, RetryAfter: 1500 * time.Millisecond}},
		{"", `{"error":{"message":"Failed","metadata":{"raw":"{\"error\":{\"message\":\"No.\"}}"}}}`, llm.Error{Status: 400, Message: "Failed: No."}},
		{"", `{"error":{"message":"Failed","metadata":{"raw":"No."}}}`, llm.Error{Status: 400, Message: "Failed: No."}},
		{"Retry-After-Ms: 20", "No.", llm.Error{Status: 429, Message: "No.", Retryable: true, RetryAfter: 20 * time.Millisecond}},
		{"Retry-After: Mon, 01 Jan 2001 00:00:00 GMT", "No.", llm.Error{Status: 429, Message: "No.", Retryable: true}},
		{"X-Should-Retry: false", "No.", llm.Error{Status: 500, Message: "No."}},
	} {
		name, value, _ := strings.Cut(tt.header, ": ")
		got := statusError(&http.Response{StatusCode: tt.want.Status, Header: http.Header{name: {value}}, Body: io.NopCloser(strings.NewReader(tt.body))})
		if *got != tt.want {
			t.Errorf("%s %s:\n got %#v\nwant %#v", tt.header, tt.body, *got, tt.want)
		}
	}
}

func TestReportIsRetryableUnlessItSaysOtherwise(t *testing.T) {
	for event, want := range map[string]bool{
		`{"type":"error","code":"server_error","message":"No."}`:      true,
		`{"type":"error","code":"invalid_image_url","message":"No."}`: false,
		`{"error":{"type":"invalid_request_error","message":"No."}}`:  false,
		`{"code":"data_residency_mismatch","message":"No."}`:          false,
		`No.`:                                    true,
		`{"error":{"code":502,"message":"No."}}`: true,
		`{"error":{"code":400,"message":"No."}}`: false,
	} {
		got, ok := errors.AsType[*llm.Error](Report([]byte(event)))
		if !ok || *got != (llm.Error{Message: "No.", Retryable: want}) {
			t.Errorf("%s gives %#v, want Retryable %t", event, got, want)
		}
	}
}

func TestLongMessageIsCutAfterTheKeyIsHidden(t *testing.T) {
	s := Server{key: "made-up-key-0123456789"}
	for _, lead := range []string{strings.Repeat("x", maxMessage-15), strings.Repeat("天", maxMessage)} {
		got := s.explain(t.Context(), Permanent("%s%s", lead, s.key), nil).Error()
		if strings.Contains(got, "made-up") || !utf8.ValidString(got) || len(got) > maxMessage+10 {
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
		if strings.Contains(got.Message, "base_url") != hinted {
			t.Errorf("%s gave %v", body, got)
		}
	}
}
