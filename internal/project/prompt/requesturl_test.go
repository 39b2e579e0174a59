package prompt_test

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// orderTool returns a tool with a GET of the URL, and more JSON members before its request.
func orderTool(url, members string) string {
	const parameters = `{"type": "object", "required": ["id", "tags", "maybe"], "properties": {"id": {"type": "string"}, "page": {},
		"tags": {"type": "array"}, "maybe": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}`
	return fmt.Sprintf(`{"name": "order", "description": "An order", "parameters": %s, %s "request": {"method": "get", "url": %q}}`, parameters, members, url)
}

func TestAPlaceholderThatCannotBeFilledIsRefusedByName(t *testing.T) {
	t.Parallel()
	in := Start(t)
	for url, want := range map[string]string{
		"https://{id}.shop.example/":   "{id} in its scheme, host or port",
		"https://shop.example:{id}/":   "{id} in its scheme, host or port",
		"{id}://shop.example/":         "{id} in its scheme, host or port",
		"https://shop.example/#{id}":   "{id} after a #",
		"https://shop.example/{{id}}":  "write {id}",
		"https://shop.example/{id":     "opens no argument",
		"https://shop.example/{order}": "{order}, which is not among the properties",
		"https://shop.example/{page}":  "{page}, so the tool's parameters must list it as required",
		"https://shop.example/{tags}":  "{tags}, whose type must be string, number, integer or boolean, and not array",
		"https://shop.example/{maybe}": "and not null",
		"https://shop.example/:id":     "write {id}",
		"https://shop.example/${id}":   "write {id}",
		"https://shop.example/?q={id}": "filled in only in the path",
	} {
		in.Send("POST /tools", orderTool(url, "")).Refused(http.StatusUnprocessableEntity, want)
	}
	in.Do("POST /tools", "%s", orderTool("https://shop.example/:other/$id/{id}?q={other}", ""))
}

func TestAnArgumentInAPathBesideAKey(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`order {"id": "a/b", "tags": [], "maybe": null}`), Says("Done."))
	url, answered := startEcho(t)

	run := in.Run(Tools(orderTool(url+"/"+madeUpKey+"{id}.json?id=fixed", `"approval": true,`)))
	in.Get("/inbox/"+in.Get("/inbox").Field("items.0.id")).Lacks(madeUpKey).Has("request.url", "~}}a%2Fb.json?id=fixed")
	const decision = `{"decisions": [{"call_id": %q, "approve": true, "arguments": {"id": "7", "tags": ["x"], "maybe": null}}]}`
	in.Do("POST "+run.Path()+"/decisions?wait=1m", decision, run.CallID(0)).Has("tool_calls.0.result", "/[redacted]7.json?id=fixed&tags=x")
	if got, want := <-answered, "/"+madeUpKey+"7.json?id=fixed&tags=x"; got != want {
		t.Errorf("the backend got %q, want %q", got, want)
	}
}
