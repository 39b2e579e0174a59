package eval

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A write of cases is kept this small, as others may have to wait for it.
const (
	casesPerWrite = 500
	bytesPerWrite = 4 << 20 // and one more case
)

// A caseSet is all of a suite's cases, in the form in which they are stored. A stored set never
// changes, and its id follows from its content. So versions and checks that have the same cases
// share them, and two checks that have the same set can be compared case by case.
type caseSet struct {
	cases    []storedCase
	written  int // so many come first, and the others are from rows
	rowsFile run.FileData
}

type storedCase struct{ name, tags, document string }

// storedForm takes all that db.JSON does, as an upgrade must move any case that has been stored.
func storedForm(c Case) (storedCase, error) {
	document, err := json.Marshal(c, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return storedCase{name: c.Name, tags: joinTags(c.Tags...), document: string(document)}, err
}

// joinTags puts each tag between line breaks, so that a query can look for one.
func joinTags(tags ...string) string { return "\n" + strings.Join(tags, "\n") + "\n" }

func splitTags(joined string) []string {
	return strings.FieldsFunc(joined, func(r rune) bool { return r == '\n' })
}

func (set caseSet) id(projectID string) string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%s %d %x\n", projectID, set.written, sha256.Sum256(set.rowsFile))
	for _, c := range set.cases {
		fmt.Fprintln(digest, c.document)
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}

// A writer makes one write that holds the lock of a set.
type writer func(setID string, apply func(*db.Tx) error) error

func (s *Service) setWriter(ctx context.Context) writer {
	return func(setID string, apply func(*db.Tx) error) error {
		return s.DB.Write(ctx, db.KeyLock("case set", setID), apply)
	}
}

// store returns the id of the set, once the project has all of it. That takes several writes,
// which are safe to repeat. The set is removed unless something refers to it within setLifetime.
func (set caseSet) store(scope auth.Scope, write writer) (id string, err error) {
	id = set.id(scope.ProjectID)
	var complete bool
	err = write(id, func(tx *db.Tx) error {
		return tx.Row(`
			INSERT INTO case_sets (id, org_id, project_id, complete, used_at, written, rows_file) VALUES ($1, $2, $3, FALSE, $4, $5, $6)
			ON CONFLICT (id) DO UPDATE SET used_at = excluded.used_at RETURNING complete`,
			id, scope.OrgID, scope.ProjectID, db.Time(new(db.Now())), set.written, db.JSON(&set.rowsFile)).Scan(&complete)
	})
	for from := 0; err == nil && !complete; {
		to := set.endOfWrite(from)
		complete = to == len(set.cases)
		err = write(id, func(tx *db.Tx) error { return set.insert(tx, scope, id, from, to) })
		from = to
	}
	return id, err
}

// endOfWrite returns the index after the last case of the write that begins at from.
func (set caseSet) endOfWrite(from int) (to int) {
	bytes := 0
	for to = from; to < min(len(set.cases), from+casesPerWrite) && bytes < bytesPerWrite; to++ {
		bytes += len(set.cases[to].document)
	}
	return to
}

// insert adds some of the set's cases. The last ones complete it.
func (set caseSet) insert(tx *db.Tx, scope auth.Scope, id string, from, to int) error {
	for i, c := range set.cases[from:to] {
		_, err := tx.Exec(`
			INSERT INTO suite_cases (set_id, position, org_id, project_id, name, tags, document) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT DO NOTHING`, id, from+i+1, scope.OrgID, scope.ProjectID, c.name, c.tags, c.document)
		if err != nil {
			return err
		}
	}
	_, err := tx.Exec(`UPDATE case_sets SET complete = TRUE WHERE id = $1 AND $2`, id, to == len(set.cases))
	return err
}

// withCases is the inverse of Suite.withoutCases.
func withCases(r db.Reader, suite Suite, setID string) (_ Suite, err error) {
	var written int
	var file run.FileData
	if err := r.Row(`SELECT written, rows_file FROM case_sets WHERE id = $1`, setID).Scan(&written, db.JSON(&file)); err != nil {
		return suite, err
	}
	if suite.Rows != nil {
		suite.Rows = new(*suite.Rows)
		suite.Rows.Data = file
	}
	suite.Cases, err = db.All(r, db.ScanJSON[Case], `SELECT document FROM suite_cases WHERE set_id = $1 AND position <= $2 ORDER BY position`, setID, written)
	return suite, err
}

// caseTools returns the tools of a version's written cases, from those cases that have a request in one.
func caseTools(r db.Reader, v versions.Info) (tools []prompt.Tool, err error) {
	cases, err := db.All(r, db.ScanJSON[Case], `
		SELECT document FROM suite_version_cases v JOIN case_sets ON id = v.set_id JOIN suite_cases c ON c.set_id = id
		WHERE document_id = $1 AND version = $2 AND position <= written AND document LIKE '%"request":%'`, v.ID, v.Version)
	for _, c := range cases {
		tools = append(tools, c.Tools...)
	}
	return tools, err
}

// A ListedCase is a case with its place in its suite.
type ListedCase struct {
	Position int  `json:"position" doc:"From 1."`
	FromRow  bool `json:"from_row,omitzero" doc:"It is made from a row of the suite's file, and is not among the document's cases."`
	Case     Case `json:"case"`
}

// A CaseFilter narrows a list of cases by the fields that it has.
type CaseFilter struct {
	Tag  string `query:"tag"`
	Name string `query:"name" doc:"A part of the case's name."`
}

func listCases(r db.Reader, setID string, filter CaseFilter, page db.Page) (list db.List[ListedCase], err error) {
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	scan := func(row db.Row) (c ListedCase, err error) {
		err = row.Scan(&c.Position, &c.FromRow, db.JSON(&c.Case))
		return c, err
	}
	// A text has a part if taking that out changes it, which both databases can say alike.
	cases, err := db.All(r, scan, `
		SELECT position, position > (SELECT written FROM case_sets WHERE id = $1), document FROM suite_cases
		WHERE set_id = $1 AND position > $2
			AND ($3 OR replace(tags, $4, '') <> tags) AND ($5 OR replace(lower(name), lower($6), '') <> lower(name))
		ORDER BY position LIMIT $7`,
		setID, after, filter.Tag == "", joinTags(filter.Tag), filter.Name == "", filter.Name, page.Fetch())
	return db.Paged(page, cases, func(c ListedCase) string { return strconv.Itoa(c.Position) }), err
}
