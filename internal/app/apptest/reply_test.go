package apptest

import (
	"fmt"
	"net/http"
	"runtime"
	"testing"
)

// A recorder is a test whose failure is noted, and not passed on.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAssertionsPassOnlyOnWhatTheyName(t *testing.T) {
	const body = `{"name": "a", "error": "", "list": [1], "nothing": null, "detail": "no"}`
	for name, test := range map[string]struct {
		assert func(Reply)
		passes bool
	}{
		"a value":                     {func(r Reply) { r.Has("name", "a", "list", "[1]", "detail", "~n") }, true},
		"empty":                       {func(r Reply) { r.Has("error", Empty) }, true},
		"absent":                      {func(r Reply) { r.Has("other", Absent, "list.1", Absent) }, true},
		"a refusal":                   {func(r Reply) { r.Refused(http.StatusConflict, "no") }, true},
		"another value":               {func(r Reply) { r.Has("name", "b") }, false},
		"no pairs":                    {func(r Reply) { r.Has() }, false},
		"half a pair":                 {func(r Reply) { r.Has("name") }, false},
		"no wanted value":             {func(r Reply) { r.Has("error", "") }, false},
		"any text":                    {func(r Reply) { r.Has("name", "~") }, false},
		"any refusal":                 {func(r Reply) { r.Refused(http.StatusConflict, "") }, false},
		"absent taken for empty":      {func(r Reply) { r.Has("other", Empty) }, false},
		"empty taken for absent":      {func(r Reply) { r.Has("error", Absent) }, false},
		"null taken for absent":       {func(r Reply) { r.Has("nothing", Absent) }, false},
		"absent from what is missing": {func(r Reply) { r.Has("list.3.error", Absent) }, false},
		"the count of no list":        {func(r Reply) { r.Count() }, false},
		"the path of no run":          {func(r Reply) { r.Path() }, false},
		"lacking in no body":          {func(r Reply) { Reply{tb: r.tb}.Lacks("a") }, false},
	} {
		tb, done := &recorder{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			test.assert(Reply{tb: tb, Status: http.StatusConflict, Header: http.Header{"Content-Type": {"application/problem+json"}}, Body: body})
		}()
		<-done
		if passed := tb.failure == ""; passed != test.passes {
			t.Errorf("%s: passed = %v; %s", name, passed, tb.failure)
		}
	}
}
