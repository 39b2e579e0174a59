package pipeline_test

import (
	"net/url"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestFiltersAndSearch(t *testing.T) {
	in, _ := start(t, shout, Pipeline(answers("end")))
	in.Do("POST "+tasks+"?wait=1m&try=3", `[{"q": "50% \"off\""}, {"q": "Ærø", "id": "a_1"}, {"q": "500 off", "id": "ab1"}, {"q": "later"}]`)
	for query, rows := range map[string]string{
		"status=pending":                       "[4]",
		"search=" + url.QueryEscape(`% "OFF"`): "[1]",
		"search=" + url.QueryEscape("ærØ"):     "[2]",
		"search=a_1":                           "[2]",
		"search=answer":                        "[]",
		"search=off&status=finished&version=1": "[1,3]",
		"batch=none":                           "[]",
	} {
		in.Get(tasks+"?"+query).Has("items.#.row", rows)
	}
	in.Get(tasks+"?cursor="+in.Get(tasks+"?limit=3").Field("next_cursor")).Has("items.#.row", "[4]", "next_cursor", "null")
}
