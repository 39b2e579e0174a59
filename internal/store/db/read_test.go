package db_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestPagesCoverAListOnce(t *testing.T) {
	d := dbtest.Open(t)
	all := []string{"a", "b", "c", "d"}
	for _, name := range all {
		mustWrite(t, d, insert(name))
	}
	for limit, wantPages := range map[int]int{0: 1, 1: 4, 2: 2, 3: 2, 4: 1, 5: 1} {
		var got []string
		pages := 0
		for page := (db.Page{Limit: limit}); ; {
			rows, err := d.Read(t.Context()).Strings(`SELECT name FROM install WHERE name > $1 ORDER BY name LIMIT $2`, page.Cursor, page.Fetch())
			if err != nil {
				t.Fatal(err)
			}
			list := db.Paged(page, rows, strings.Clone)
			got, pages = append(got, list.Items...), pages+1
			if list.NextCursor == nil {
				break
			}
			page.Cursor = *list.NextCursor
		}
		if !slices.Equal(got, all) || pages != wantPages {
			t.Errorf("limit %d gave %q in %d pages, want %d pages", limit, got, pages, wantPages)
		}
	}
}

func TestEmptyListIsNotNull(t *testing.T) {
	if list := db.Paged(db.Page{Limit: 5}, nil, strings.Clone); list.Items == nil || list.NextCursor != nil {
		t.Errorf("got %#v", list)
	}
}

func TestOrNotFound(t *testing.T) {
	r := dbtest.Open(t).Read(t.Context())
	_, err := db.Column[string](r.Row(`SELECT name FROM install`))
	if err := db.OrNotFound(err, "fact", "x"); !fault.Is(err, fault.KindNotFound) {
		t.Errorf("no rows gave %v", err)
	}
	_, err = db.Column[string](r.Row(`SELECT name FROM nowhere`))
	if err := db.OrNotFound(err, "fact", "x"); err == nil || fault.Is(err, fault.KindNotFound) || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("a broken query gave %v", err)
	}
}

func TestRowsOfOneStatementStayApart(t *testing.T) {
	mustWrite(t, dbtest.Open(t), func(tx *db.Tx) error {
		rows := []db.Row{tx.Row(`SELECT CAST($1 AS BIGINT)`, 0), tx.Row(`SELECT CAST($1 AS BIGINT)`, 1)}
		for want, row := range rows {
			if got, err := db.Column[int](row); err != nil || got != want {
				t.Errorf("got %d, %v; want %d", got, err, want)
			}
		}
		return nil
	})
}

func TestMoreStatementsThanTheCacheHolds(t *testing.T) {
	mustWrite(t, dbtest.Open(t), func(tx *db.Tx) error {
		for i := range 1200 {
			n := i % 600
			if got, err := db.Column[int](tx.Row(fmt.Sprintf(`SELECT $1 + %d`, n), i)); err != nil || got != i+n {
				return fmt.Errorf("query %d gave %d, %w", i, got, err)
			}
		}
		return insert("a")(tx)
	})
}

func TestJSONColumnHoldsAnyText(t *testing.T) {
	type entry struct {
		Text string
		Raw  jsontext.Value
	}
	in := entry{Text: "a\x00b\xffc", Raw: jsontext.Value("{\"n\":12345678901234567890,\"n\":\"\xff\"}")}
	var stored string
	var out entry
	err := dbtest.Open(t).Read(t.Context()).Row(`SELECT $1, $1`, db.JSON(in)).Scan(&stored, db.JSON(&out))
	if err != nil {
		t.Fatal(err)
	}
	if !utf8.ValidString(stored) || strings.Contains(stored, "\x00") {
		t.Errorf("PostgreSQL would refuse %q", stored)
	}
	if out.Text != "a\x00b\ufffdc" || string(out.Raw) != "{\"n\":12345678901234567890,\"n\":\"\ufffd\"}" {
		t.Errorf("read back %q", out)
	}
}

func TestTimeColumn(t *testing.T) {
	now := db.Now()
	var back, zero time.Time
	null := now
	err := dbtest.Open(t).Read(t.Context()).Row(`SELECT CAST($1 AS BIGINT), CAST($2 AS BIGINT), NULL`, db.Time(&now), db.Time(&time.Time{})).
		Scan(db.Time(&back), db.Time(&zero), db.Time(&null))
	if err != nil || !back.Equal(now) || !zero.IsZero() || !null.IsZero() {
		t.Errorf("read back %v, %v and %v, %v; want %v and two zero times", back, zero, null, err, now)
	}
}

func TestIDsSortByAge(t *testing.T) {
	previous := ""
	for range 10_000 {
		id := db.NewID("run")
		if id <= previous || !strings.HasPrefix(id, "run_") {
			t.Fatalf("%s follows %s", id, previous)
		}
		previous = id
	}
}
