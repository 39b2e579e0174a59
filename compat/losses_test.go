package compat

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// losses lists what one JSON value had and a later one lacks. An object may gain members.
func losses(path string, was, now any) (found []string) {
	switch was := was.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for _, name := range slices.Sorted(maps.Keys(was)) {
				if value, kept := now[name]; kept {
					found = append(found, losses(path+"."+name, was[name], value)...)
				} else {
					found = append(found, path+"."+name+" is gone")
				}
			}
			return found
		}
	case []any:
		if now, ok := now.([]any); ok && len(now) == len(was) {
			for i := range was {
				found = append(found, losses(fmt.Sprintf("%s[%d]", path, i), was[i], now[i])...)
			}
			return found
		}
	}
	if reflect.DeepEqual(was, now) {
		return nil
	}
	return []string{fmt.Sprintf("%s was %.200v, and is %.200v", path, fmt.Sprint(was), fmt.Sprint(now))}
}

func TestLosses(t *testing.T) {
	t.Parallel()
	const was = `{"a": [{"b": 1}], "c": null}`
	for now, want := range map[string]string{
		was: "",
		`{"a": [{"b": 1, "new": 2}], "c": null, "new": 3}`: "",
		`{"a": [{"b": 2}], "c": null}`:                     "x.a[0].b was 1, and is 2",
		`{"a": [{"b": "1"}], "c": null}`:                   "x.a[0].b was 1",
		`{"a": [{"b": 1}]}`:                                "x.c is gone",
		`{"a": [], "c": null}`:                             "x.a was",
		`{"a": [{"b": 1}, {"b": 1}], "c": null}`:           "x.a was",
		`{"a": {"b": 1}, "c": null}`:                       "x.a was",
	} {
		checkBreaks(t, now, losses("x", parseJSON(t, was), parseJSON(t, now)), want)
	}
}

// checkBreaks checks that a change is found to break what want names, or nothing if that is empty.
func checkBreaks(t *testing.T, change string, breaks []string, want string) {
	t.Helper()
	if got := strings.Join(breaks, "; "); (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("%s: breaks %q, want %q", change, got, want)
	}
}
