// Package expect owns the plain assertions that the tests of several packages share. Those
// that look for a text refuse the empty one, which anything would meet. The assertions on
// the API's replies are in package apptest.
package expect

import (
	"reflect"
	"strings"
	"testing"
)

// Contains checks that the text has each of the parts.
func Contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if part == "" {
			tb.Fatal("any text has the empty part")
		}
		if !strings.Contains(text, part) {
			tb.Errorf("there is no %q in\n%s", part, text)
		}
	}
}

// Error ends the test unless err is an error whose message has the part.
func Error(tb testing.TB, err error, part string) {
	tb.Helper()
	if part == "" {
		tb.Fatal("any error has the empty part")
	}
	if err == nil || !strings.Contains(err.Error(), part) {
		tb.Fatalf("got the error %v, want one with %q", err, part)
	}
}

// Equal compares two values with ==. what names them in the report.
func Equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// DeepEqual is Equal for values such as slices and maps, which it compares by their content.
func DeepEqual[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}
