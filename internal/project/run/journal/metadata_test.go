package journal_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// startWeather starts a run of the built-in prompt with more members in its request, and returns its id.
func startWeather(c Client, members string) string {
	return c.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}, %s}`, members).Field("id")
}

func wantRuns(c Client, query string, ids ...string) {
	c.TB.Helper()
	want := "[]"
	if len(ids) > 0 {
		want = `["` + strings.Join(ids, `","`) + `"]`
	}
	c.Get("/runs?"+query).Has("items.#.id", want)
}

func TestRunsAreFoundByTheirMetadata(t *testing.T) {
	t.Parallel()
	in := Start(t)
	shop := in.WithToken("shop", "runner")
	const oddKey = "a'b\"c %_$.[0]=&é\n"
	first := startWeather(in.Client, `"metadata": {"ticket": 7, "vip": true, "user": {"id": "ann"}, "tags": ["a", {"k": "b"}, "a"], "gone": null}`)
	second := startWeather(shop, `"session": "s", "metadata": {"ticket": "7", "user.id": "ann", "big": 9007199254740993, "a'b\"c %_$.[0]=&\u00e9\n": "x y"}`)
	third := startWeather(in.Client, `"metadata": {"ticket": 7.0, "ab": "c"}`)
	startWeather(in.Client, `"metadata": null`)

	check := func() {
		for query, want := range map[string][]string{
			"metadata.ticket=7":                              {second, first},
			"metadata.ticket=7&order=oldest":                 {first, second},
			"metadata.ticket=7&order=oldest&cursor=" + first: {second},
			"metadata.ticket=7&cursor=" + second:             {first},
			"metadata.ticket=7&session=s":                    {second},
			"metadata.ticket=7&metadata.vip=true":            {first},
			"metadata.ticket=7&metadata.ab=c":                nil,
			"metadata.ticket=7&until=2001-01-01T00:00:00Z":   nil,
			"metadata.ticket=7.0":                            {third},
			"metadata.user.id=ann":                           {second, first},
			"metadata.user.id=Ann":                           nil,
			"metadata.id=ann":                                nil,
			"metadata.tags=a&metadata.tags.k=b":              {first},
			"metadata.gone=null":                             nil,
			"metadata.a=bc":                                  nil,
			"metadata.big=9007199254740993":                  {second},
			"metadata.big=9007199254740992":                  nil,
			"metadata." + url.QueryEscape(oddKey) + "=x+y":   {second},
		} {
			wantRuns(in.Client, query, want...)
		}
	}
	check()
	wantRuns(shop, "metadata.ticket=7", second)
	in.Do("POST /projects", `{"name": "other"}`)
	wantRuns(in.Client, "metadata.ticket=7&project=other")

	in.Exec(`DELETE FROM run_metadata`) // as in an install of release 0.1
	wantRuns(in.Client, "metadata.ticket=7")
	in.Write(journal.UpgradeMetadata)
	check()

	in.Exec(`DELETE FROM runs WHERE id = $1`, first)
	wantRuns(in.Client, "metadata.ticket=7", second)

	var members, filters []string
	for i := range 40 {
		members = append(members, fmt.Sprintf(`"k%d": %d`, i, i))
		filters = append(filters, fmt.Sprintf(`metadata.k%d=%d`, i, i))
	}
	wide := startWeather(in.Client, `"metadata": {`+strings.Join(members, ",")+`}`)
	for i := 0; i < len(filters); i += 10 {
		wantRuns(in.Client, strings.Join(filters[i:i+10], "&"), wide)
	}
	for query, refusal := range map[string]string{
		strings.Join(filters[:11], "&"): "at most 10",
		"metadata.ticket=":              "is empty",
		"metadata.a=1&metadata.a=2":     "only once",
		"metadata=7":                    "metadata.KEY",
	} {
		in.Send("GET /runs?"+query, "").Refused(http.StatusUnprocessableEntity, refusal)
	}
}

// A value that many runs have is looked up another way than a rare one.
func TestACommonValueIsFoundBesideOtherFilters(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	id := startWeather(in.Client, `"session": "s", "metadata": {"env": "live"}`)
	startWeather(in.Client, `"session": "s", "metadata": {"env": "test"}`)
	copyRun(in, id, 2000, `'{"env":"live"}'`, `''`)
	wantRuns(in.Client, "metadata.env=live&session=s", id)
	in.Get("/runs?metadata.env=live&limit=3").Has("items.#", "3", "items.0.id", id)
}
