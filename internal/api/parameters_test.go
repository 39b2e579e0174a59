package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestNoRoutePassesOverAParameterOrABody(t *testing.T) {
	t.Parallel()
	in := Start(t)
	admin := in.Join("admin@example.com", "admin")
	for route, op := range operations(t, in) {
		if op.Tags[0] == "Health" {
			continue // a prober may add what it likes
		}
		request := pathParameter.ReplaceAllString(route, "x")
		caller := admin
		if strings.Contains(route, "//mcp/") {
			caller = in.Client // it takes no sign-in
		}
		refuses := func(query, body, reason string) {
			if reply := caller.Send(request+query, body); !strings.Contains(route, "//v1/") {
				reply.Refused(http.StatusUnprocessableEntity, reason)
			} else if reply.Status != http.StatusBadRequest || !strings.Contains(reply.Body, reason) { // as OpenAI's clients expect
				t.Errorf("%s%s: %d %s", request, query, reply.Status, reply.Body)
			}
		}
		for _, name := range []string{"batch", "project", "tool", "misspelt"} {
			if op.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
				refuses("?"+name+"=default", "", name+": is not a parameter")
			}
		}
		for _, p := range op.Parameters {
			if name := p.Value.Name; p.Value.In == openapi3.ParameterInQuery && name != "cursor" {
				refuses("?"+name+"=", "", name+": is empty")
			}
		}
		if op.RequestBody == nil {
			refuses("", `{"ids": ["x"]}`, "ids: unknown field")
		}
	}
}

func TestAFilterThatWouldBeIgnoredCancelsNothing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Do("POST /pipelines", Pipeline(Review("r")))
	chosen, other := in.Upload("", "a").Field("id"), in.Upload("", "b").BatchPath()

	const cancel = "POST /pipelines/p/tasks/cancel"
	for _, c := range []struct{ request, body, refusal string }{
		{cancel + "?batch=" + chosen, "", "batch: is not a parameter"},
		{cancel + "?project=default&project=other", "", "project: is given 2 times"},
		{cancel, `{"batch": ""}`, "batch: is empty"},
		{cancel, `{"batch": null, "node": "r"}`, "batch: is empty"},
		{cancel, `{"ids": null}`, "ids: is empty"},
		{cancel, `{"version": 0}`, "version: is empty"},
		{"POST /pipelines/p/tasks/regenerate", `{"field": "a", "search": ""}`, "search: is empty"},
		{"POST /suite-recordings", `{"name": "s", "pipeline": "p", "field": "a", "filter": {"batch": ""}}`, "filter.batch: is empty"},
		{"POST /inbox/answers?tool=x", `{"action": "deny", "filter": {}}`, "tool: is not a parameter"},
		{"POST /inbox/answers", `{"action": "deny", "filter": {"tool": ""}}`, "filter.tool: is empty"},
		{"GET /pipelines/p/tasks?version=0", "", "version: "},
	} {
		in.Send(c.request, c.body).Refused(http.StatusUnprocessableEntity, c.refusal)
	}
	in.Send("GET /pipelines/p/tasks?batch="+chosen+";node=r", "").Refused(http.StatusBadRequest, "semicolon")

	in.Do(cancel+"?_=1", `{"batch": %q}`, chosen).Has("changed", "1")
	in.Get(other).Has("counts.cancelled", "0")
	in.Get("/pipelines/p/tasks?cursor=").Has("items.#", "2")
	in.Do("POST "+other+"/pause", "{}")
}
