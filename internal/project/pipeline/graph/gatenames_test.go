package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

func TestAGateReadsAnyName(t *testing.T) {
	for _, name := range []string{"order-total", "größe", "金額", "in", "null", "value", "type", "int", "list", "size"} {
		fields := subtask("n", "g", filled(fmt.Sprintf("%q", name), "number")) + ", "
		g, faults := compile(t, fields+gate(fmt.Sprintf(`value(%q) > 100 && amount == 1.0`, name)))
		if faults != nil {
			t.Fatal(name, faults)
		}
		values := rawjson.ParseObject(fmt.Appendf(nil, `{"amount": 1, %q: 120}`, name))
		if next, err := g.Route(g.Node("g"), values, 1); next != "yes" {
			t.Errorf("%s leads to %q: %v", name, next, err)
		}
	}
}

func TestAGateSaysHowToWriteAName(t *testing.T) {
	for when, want := range map[string]string{
		`order-total > 100`:            `to read order-total, write value("order-total")`,
		`value("order-totl") > 100`:    "value takes the name of an input",
		`value(q) > 100`:               "value takes the name of an input",
		`value("order-total") == "no"`: "no matching overload",
	} {
		_, faults := compile(t, subtask("n", "g", filled("order-total", "number"))+", "+gate(when))
		if got := fmt.Sprint(faults); !strings.Contains(got, want) {
			t.Errorf("%s: %s", when, got)
		}
	}
}
