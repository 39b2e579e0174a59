package db_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestWalk(t *testing.T) {
	names := []string{"a", "b", "c", "d", "e"}
	broken := errors.New("broken")
	for name, test := range map[string]struct {
		from, stopAt, failAfter string
		want                    string
		pages                   int
		err                     error
	}{
		"to the end":      {want: "abcde", pages: 3},
		"from a cursor":   {from: "c", want: "de", pages: 1},
		"until a break":   {stopAt: "b", want: "ab", pages: 1},
		"until a failure": {failAfter: "b", want: "ab", pages: 2, err: broken},
	} {
		pages := 0
		list := func(page db.Page) (db.List[string], error) {
			pages++
			if test.failAfter != "" && page.Cursor == test.failAfter {
				return db.List[string]{}, broken
			}
			return db.Paged(page, names[slices.Index(names, page.Cursor)+1:], strings.Clone), nil
		}
		var got strings.Builder
		var failure error
		for item, err := range db.Walk(db.Page{Limit: 2, Cursor: test.from}, list) {
			got.WriteString(item)
			failure = err
			if err == nil && item == test.stopAt {
				break
			}
		}
		if got.String() != test.want || pages != test.pages || !errors.Is(failure, test.err) {
			t.Errorf("%s: got %q from %d pages, and %v; want %+v", name, got.String(), pages, failure, test)
		}
	}
}
