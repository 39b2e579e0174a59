package rowmatch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/rowmatch"
)

// fingerprint takes a row that is written INPUT or INPUT+EXTRA.
func fingerprint(row string) rowmatch.Fingerprint {
	input, extra, _ := strings.Cut(row, "+")
	return rowmatch.FingerprintOf([]graph.Input{{Name: "q"}},
		rawjson.Object{{Name: "q", Value: rawjson.Quote(input)}}, rawjson.Object{{Name: "note", Value: rawjson.Quote(extra)}})
}

// match takes rows with spaces between them. An earlier row has finished unless it ends in
// :STATUS, and its task's id is its position.
func match(before, now string) rowmatch.Match {
	var earlier []rowmatch.EarlierRow
	var counts batch.Counts
	for i, word := range strings.Fields(before) {
		row, status, hasStatus := strings.Cut(word, ":")
		e := rowmatch.EarlierRow{Fingerprint: fingerprint(row), TaskIDs: []string{fmt.Sprint(i + 1)}, Position: i + 1, Status: batch.ItemFinished}
		if hasStatus {
			e.Status = batch.ItemStatus(status)
		}
		if e.Status == batch.ItemFailed {
			counts.Failed++
		}
		earlier = append(earlier, e)
	}
	var file []rowmatch.Fingerprint
	for row := range strings.FieldsSeq(now) {
		file = append(file, fingerprint(row))
	}
	return rowmatch.New(file, earlier, counts)
}

func TestLinks(t *testing.T) {
	for _, c := range []struct {
		name, before, now string
		wrote             string // the id of a task that has
		want              string
		hasEdits          bool
	}{
		{name: "reordered", before: "a b", now: "b a", want: "map[1:{same 2} 2:{same 1}]"},
		{name: "added", before: "a", now: "b a", want: "map[2:{same 1}]", hasEdits: true},
		{name: "another extra cell", before: "a+x", now: "a+y", want: "map[1:{same 1}]"},
		{name: "extra cells tell equal inputs apart", before: "a+x a+y", now: "a+y a+x", want: "map[1:{same 2} 2:{same 1}]"},
		{name: "equal rows pair one to one", before: "a", now: "a a", want: "map[1:{same 1}]", hasEdits: true},
		{name: "of equal rows the finished one stays", before: "a:failed a", now: "x a", want: "map[1:{edited 1} 2:{same 2}]", hasEdits: true},
		{name: "a failed row edited", before: "a b:failed", now: "a x", wrote: "2", want: "map[1:{same 1} 2:{edited 2}]", hasEdits: true},
		{name: "a finished row edited", before: "a b", now: "a x", want: "map[1:{same 1} 2:{revised 2}]", hasEdits: true},
		{name: "edited and moved", before: "a b:failed", now: "x a", want: "map[2:{same 1}]", hasEdits: true},
		{name: "edited and moved after a write", before: "a b:failed", now: "x a", wrote: "2", want: "map[1:{unsure } 2:{same 1}]", hasEdits: true},
		{name: "a finished row's write casts no suspicion", before: "a b", now: "x a", wrote: "2", want: "map[2:{same 1}]", hasEdits: true},
		{name: "another list", before: "a b", now: "x y", want: "map[]"},
		{name: "another list while rows are under way", before: "a:in_progress", now: "x", wrote: "1", want: "map[]"},
		{name: "all edited after a failure", before: "a b:failed", now: "x y", want: "map[1:{revised 1} 2:{edited 2}]"},
	} {
		m := match(c.before, c.now)
		links, err := m.Links(func(taskID string) (bool, error) { return taskID == c.wrote, nil })
		if err != nil || fmt.Sprint(links) != c.want {
			t.Errorf("%s: got %v, %v; want %s", c.name, links, err, c.want)
		}
		if m.HasEdits() != c.hasEdits {
			t.Errorf("%s: HasEdits is %t", c.name, m.HasEdits())
		}
	}
}

func TestLinksFailsIfItCannotTellWhetherARowHasWritten(t *testing.T) {
	unreadable := errors.New("the journal cannot be read")
	_, err := match("a b:failed", "x a").Links(func(string) (bool, error) { return false, unreadable })
	if !errors.Is(err, unreadable) {
		t.Errorf("got %v", err)
	}
}
