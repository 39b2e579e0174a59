package bench

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
)

// saveRowSuite saves a suite that has so many cases and two variants, and is named by that number.
// The model answers at once, with a word that one case in ten does not expect.
func saveRowSuite(api apptest.Client, cases int) {
	var rows strings.Builder
	rows.WriteString("city,expected,group\n")
	for i := range cases {
		expected := "word"
		if i%10 == 0 {
			expected = "other"
		}
		fmt.Fprintf(&rows, "City %d,%s,group %d\n", i, expected, i%7)
	}
	api.Do("POST /suites", `{"name": "%d", "prompt": "direct", "variants": [{"name": "a"}, {"name": "b", "settings": {"temperature": 0}}],
		"scores": [{"name": "short", "cel": "size(answer) < 400"}],
		"rows": {"file": "cities.csv", "data": %q, "tags": ["{{group}}"], "expect": {"answer": {"contains": ["{{expected}}"]}}}}`,
		cases, base64.StdEncoding.EncodeToString([]byte(rows.String()))).Has("cases", strconv.Itoa(cases))
}

// BenchmarkOpenSuite compares the time to open a suite of 100,000 cases, and to get its last ten,
// with that for a suite of ten.
func BenchmarkOpenSuite(b *testing.B) {
	_, api := startToolroom(b)
	addPrompt(api, "direct", start(b, "./instant"), "/direct")
	const few, many = 10, 100_000
	saveRowSuite(api, few)
	saveRowSuite(api, many)
	open := func(cases int) time.Duration {
		began := time.Now()
		api.Get(fmt.Sprintf("/suites/%d/outline", cases))
		api.Get(fmt.Sprintf("/suites/%d/cases?limit=10&cursor=%d", cases, cases-10)).Has("items.9.position", strconv.Itoa(cases))
		return time.Since(began)
	}
	var small, large time.Duration
	for b.Loop() {
		small += open(few)
		large += open(many)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(large)/float64(b.N), "ms")
	b.ReportMetric(float64(large)/float64(small), "x-small")
}

// BenchmarkLargeCheck compares the server's CPU time for a check of two variants on 100,000 cases
// with that on 10,000, which is checked before and after. It does the same for working out the
// comparison from the stored tries, and for the page of a check that has ended.
func BenchmarkLargeCheck(b *testing.B) {
	server, api := startToolroom(b)
	addPrompt(api, "direct", start(b, "./instant"), "/direct")
	const few, many = 10_000, 100_000
	saveRowSuite(api, few)
	saveRowSuite(api, many)

	type costs struct{ check, comparison, page time.Duration }
	measure := func(total *costs, cases int) {
		began := server.cpu(b)
		id := api.Do("POST /suite-checks", `{"suite": "%d", "concurrency": 64}`, cases).Field("id")
		path := "/suite-checks/" + id
		for status := "running"; status == "running"; {
			status = api.Get(path + "?wait=1m").Field("status")
		}
		checked := server.cpu(b)
		for range 10 {
			api.Get(path+"/comparison?variant=b&baseline_check="+id).Has("cases", strconv.Itoa(cases))
		}
		compared := server.cpu(b)
		for range 200 {
			api.Get(path).Has("variants.1.rate", "~0.")
			api.Get(path+"/results?variant=b&failed=true&limit=50").Has("items.#", "50")
		}
		total.check += checked - began
		total.comparison += (compared - checked) / 10
		total.page += (server.cpu(b) - compared) / 200
	}
	var small, large costs
	for b.Loop() {
		measure(&small, few)
		measure(&large, many)
		measure(&small, few)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(2*float64(large.check)/float64(small.check), "x-check")
	b.ReportMetric(2*float64(large.comparison)/float64(small.comparison), "x-comparison")
	b.ReportMetric(2*float64(large.page)/float64(small.page), "x-page")
	b.ReportMetric(milliseconds(large.check)/float64(b.N*2*many), "cpu-ms/try")
	b.ReportMetric(milliseconds(large.comparison)/float64(b.N), "cpu-ms/comparison")
	b.ReportMetric(server.statusMB(b, "VmHWM:"), "peak-MB")
}
