package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

func TestExpressionsThatCostTooMuchToCompile(t *testing.T) {
	const valid = ""
	lists := func(n int) string { return gate(strings.Repeat("[", n) + "q" + strings.Repeat("]", n) + ".size() > 0") }
	long := func(n int) string { return fmt.Sprintf(`q == '%s'`, strings.Repeat("x", n-len(`q == ''`))) }
	for nodes, want := range map[string]string{
		lists(12):                              valid,
		lists(13):                              "more lists, maps and types than the limit of 12",
		gate(long(10_000)):                     valid,
		gate(long(10_001)):                     "limit 10000",
		gate(`{"a": q}.a == q`):                valid,
		gate(`[1].map(x, {x: x}).size() == 1`): "limited to constants",
		"{id: g, kind: gate, branches: [" + strings.Repeat(fmt.Sprintf("{when: %q, next: end},", long(10_000)), 11) + "]}": "limit of 100000 bytes",
	} {
		_, faults := compile(t, nodes)
		isAsWanted := faults == nil
		if want != valid {
			isAsWanted = strings.Contains(fmt.Sprint(faults), want)
		}
		if !isAsWanted {
			t.Errorf("%.100s gives %.200v, want %q", nodes, faults, want)
		}
	}
}

func TestExpressionsThatMakeText(t *testing.T) {
	values := rawjson.Object{{Name: "q", Value: rawjson.Quote(strings.Repeat("x", 6000))}}
	for when, want := range map[string]string{
		`"a-b-c".replace("-", "+") == "a+b+c" && "a-b-c".replace("-", "", 1) == "ab-c" && "ab".replace("", "_", -1) == "_a_b_"`: "yes",
		`["a", "b"].join(", ") == "a, b" && ["a", "b"].join() == "ab"`:                                                          "yes",

		`q.split("").filter(c, c == "x").size() == 6000 && [q] != [] && {"a": [1]} == {"a": [1]}`: "yes",

		`dyn(["a", 1]).join(",") == ""`:               "list of texts",
		`q.replace("x", q) == ""`:                     "limit of 33554432 bytes",
		`q.split("").join(q) == ""`:                   "limit of 33554432 bytes",
		`[q.split("").map(c, q)][0].join() == ""`:     "limit exceeded",
		`"%s".format([q.split("").map(c, q)]) == "x"`: "limit exceeded",
	} {
		g, faults := compile(t, gate(when))
		if faults != nil {
			t.Fatal(when, faults)
		}
		next, err := g.Route(g.Node("g"), values, 1)
		isAsWanted := next == want
		if err != nil {
			isAsWanted = want != "yes" && strings.Contains(err.Error(), want)
		}
		if !isAsWanted {
			t.Errorf("%s gives %q, %v; want %q", when, next, err, want)
		}
	}
}
