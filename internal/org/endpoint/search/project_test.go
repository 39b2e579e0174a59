package search_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// found returns the tools of a search as endpoint/name, with spaces between.
func found(reply Reply) string {
	var names []string
	for _, item := range gjson.Get(reply.Body, "items").Array() {
		names = append(names, item.Get("endpoint").Str+"/"+item.Get("name").Str)
	}
	return strings.Join(names, " ")
}

func find(c Client, query string, parameters ...string) Reply {
	c.TB.Helper()
	return c.Get("/tool-search?" + strings.Join(append(parameters, "q="+url.QueryEscape(query)), "&"))
}

func TestASearchFollowsWhatTheProjectMayUse(t *testing.T) {
	t.Parallel()
	in := Start(t)
	get := mcptest.Tool{Name: "get_invoice", Description: "Gives an invoice.", ReadOnly: true}
	server := in.MCP("books", get, mcptest.Tool{Name: "void_invoice"}, mcptest.Tool{Name: "ping"})
	in.MCP("vault", mcptest.Tool{Name: "audit", Description: "Checks an invoice."})
	in.Do("POST /projects", `{"name": "other"}`)
	finds := func(want string, parameters ...string) {
		t.Helper()
		expect.Equal(t, fmt.Sprint("the tools with ", parameters), found(find(in.Client, "invoices", parameters...)), want)
	}

	finds("books/get_invoice books/void_invoice vault/audit")
	finds("books/get_invoice", "limit=1")
	finds("books/get_invoice", "read_only=true")
	finds("vault/audit", "endpoint=vault")
	find(in.Client, "get_invoice").Has("ranked_by", "words", "items.0.description", get.Description, "items.0.read_only", "true",
		"items.0.tokens", in.Get("/endpoints/books/tools").Field("items.0.tokens"))
	expect.Equal(t, "another org's tools", found(find(in.OtherOrg(), "invoices")), "")

	in.Do("PATCH /endpoints/vault", `{"projects": ["other"]}`)
	finds("books/get_invoice books/void_invoice")
	finds("books/get_invoice books/void_invoice vault/audit", "project=other")
	in.Send("GET /tool-search?q=a&endpoint=vault", "").Refused(http.StatusUnprocessableEntity, "that this project may use")

	server.SetTools(get, mcptest.Tool{Name: "send_invoice"})
	in.Do("POST /endpoints/books/refresh", "")
	finds("books/get_invoice books/send_invoice")
	in.Do("PATCH /endpoints/books", `{"active": false}`)
	finds("")
	in.Send("GET /tool-search?q=a&endpoint=books", "").Refused(http.StatusUnprocessableEntity, "switched off")
	in.Do("DELETE /endpoints/vault", "")
	finds("", "project=other")

	in.Send("GET /tool-search?q=", "").Refused(http.StatusUnprocessableEntity, "is empty")
	in.Send("GET /tool-search?q="+strings.Repeat("a", 8001), "").Refused(http.StatusUnprocessableEntity, "limit of 8000 bytes")
}

func TestAModelGetsTheRankingOfTheRoute(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("pages", mcptest.Tool{Name: "search", Description: "Finds notes."}, mcptest.Tool{Name: "list_pages", Description: "Lists notes."})
	in.MCP("mail", mcptest.Tool{Name: "search", Description: "Finds letters."}, mcptest.Tool{Name: "send_note"})
	in.MCP("unbound", mcptest.Tool{Name: "search_notes"})
	const query = "search pages and notes"
	in.Model(Calls(`search_tools {"query": "`+query+`"}`), Says("Done"))
	run := in.Run(`"bindings": [{"search": true, "endpoints": [{"endpoint": "pages"}, {"endpoint": "mail"}]}]`)

	expect.Equal(t, "the model's tools", gjson.Get(run.Field("tool_calls.0.result"), "tools.#.name").Raw,
		`["pages_search","list_pages","mail_search","send_note"]`)
	in.Do("DELETE /endpoints/unbound", "")
	expect.Equal(t, "the route's tools", found(find(in.Client, query)), "pages/search pages/list_pages mail/search mail/send_note")
}
