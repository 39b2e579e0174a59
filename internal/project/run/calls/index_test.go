package calls_test

import (
	"slices"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestTheIndexFollowsALongRunAndSearchesWholeResults(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(append(slices.Repeat([]string{"nothing {}"}, 20), "ask {}")...), Calls("long {}"), Reads("r22", 1000), Says("Done."))
	run := in.Run(Tools(Tool("ask"), LongTool(t, "long", "get", Lines(500))))
	in.Get("/tool-calls?status=needs_response").Has("items.#.name", `["ask"]`)
	in.Do("POST "+run.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, run.CallID(20))

	in.Get("/tool-calls?status=ok").Has("items.#.name", `["read_result","long","ask"]`, "items.0.built_in", "read_result")
	in.Get("/tool-calls?search=LINE00499").Has("items.#.name", `["long"]`, "items.0.result_bytes", "5000")
	in.Get("/tool-calls?search=line00500").Has("items", "[]")
}
