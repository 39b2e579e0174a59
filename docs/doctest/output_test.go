//go:build unix

package doctest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkOutput compares what a page shows with what was printed.
func checkOutput(t *testing.T, b block, printed string) {
	var want any = strings.TrimSpace(b.text)
	var got any = strings.TrimSpace(strings.NewReplacer("\r", "", "\ufeff", "").Replace(printed))
	if b.language == "json" {
		if err := json.Unmarshal([]byte(b.text), &want); err != nil {
			t.Fatal(err)
		}
		_ = json.Unmarshal([]byte(printed), &got) // what is not JSON stays text, and differs
	}
	if !shows(want, got) {
		t.Errorf("the page shows\n%s\nbut the example printed\n%s", b.text, printed)
	}
}

// shows reports whether a value is an excerpt of another: an object may leave members out, and … stands for any text.
func shows(want, got any) bool {
	switch want := want.(type) {
	case string:
		text, ok := got.(string)
		return ok && regexp.MustCompile("(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")+"$").MatchString(text)
	case []any:
		items, ok := got.([]any)
		return ok && slices.EqualFunc(want, items, shows)
	case map[string]any:
		members, ok := got.(map[string]any)
		for name, value := range want {
			member, present := members[name]
			ok = ok && present && shows(value, member)
		}
		return ok
	default:
		return want == got
	}
}
