package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A term stands for one key with one value in the metadata of a project's runs. The table
// run_metadata has these digests in place of the texts, so that any key and any value, of any
// length, is stored and compared alike on both databases.
type term int64

func termOf(projectID, key, value string) term {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s%s", projectID, len(key), key, value))
	return term(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// termsOf returns a term for each string, number and boolean in a run's metadata, without
// repeats. The key of a nested value is its path, with dots between the names. Each element
// of a list has the list's key.
func termsOf(projectID string, metadata jsontext.Value) []term {
	var terms []term
	dec := jsontext.NewDecoder(bytes.NewReader(metadata), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var path []string // for each open object, the name of the member that is being read
	for {
		container, read := dec.StackIndex(dec.StackDepth())
		token, err := dec.ReadToken()
		if err != nil { // the end, as the metadata is valid JSON
			slices.Sort(terms)
			return slices.Compact(terms)
		}
		isName := container == '{' && read%2 == 0
		switch kind := token.Kind(); {
		case kind == '{':
			path = append(path, "")
		case kind == '}':
			path = path[:len(path)-1]
		case isName:
			path[len(path)-1] = token.String()
		case kind != '[' && kind != ']' && kind != 'n':
			terms = append(terms, termOf(projectID, strings.Join(path, "."), token.String()))
		}
	}
}

// termsPerStatement keeps the number of different statements, which are cached, small.
const termsPerStatement = 16

// IndexMetadata lets a filter find a new run by its metadata. For a run with none it does nothing.
func IndexMetadata(tx *db.Tx, projectID, runID string, metadata jsontext.Value) error {
	if len(metadata) <= len("{}") {
		return nil
	}
	for terms := range slices.Chunk(termsOf(projectID, metadata), termsPerStatement) {
		rows, args := make([]string, len(terms)), []any{runID}
		for i, t := range terms {
			rows[i] = fmt.Sprintf("($1, $%d)", i+2)
			args = append(args, int64(t))
		}
		if _, err := tx.Exec(`INSERT INTO run_metadata (run_id, term) VALUES `+strings.Join(rows, ", ")+` ON CONFLICT DO NOTHING`, args...); err != nil {
			return err
		}
	}
	return nil
}

// UpgradeMetadata indexes the runs that were stored before there was an index.
func UpgradeMetadata(tx *db.Tx) error {
	type storedRun struct{ id, projectID, metadata string }
	scan := func(row db.Row) (r storedRun, err error) {
		err = row.Scan(&r.id, &r.projectID, &r.metadata)
		return r, err
	}
	list := func(page db.Page) (db.List[storedRun], error) {
		runs, err := db.Fetch(tx.Reader, scan, db.Select(`SELECT id, project_id, metadata FROM runs WHERE metadata <> '{}'`).Ascending("id", page))
		return db.Paged(page, runs, func(r storedRun) string { return r.id }), err
	}
	for r, err := range db.Walk(db.Page{Limit: 1000}, list) {
		if err != nil {
			return err
		}
		if err := IndexMetadata(tx, r.projectID, r.id, jsontext.Value(r.metadata)); err != nil {
			return err
		}
	}
	return nil
}

// manyRuns is the count from which a term is common. Counting stops there.
const manyRuns = 2000

// rarest returns the term that the fewest runs have, and whether even that one is common.
func rarest(r db.Reader, terms []term) (found term, isCommon bool, err error) {
	fewest := manyRuns
	found = terms[0]
	for _, t := range terms {
		n, err := db.Column[int](r.Row(`SELECT count(*) FROM (SELECT 1 FROM run_metadata WHERE term = $1 LIMIT $2) some_runs`, int64(t), fewest))
		if err != nil {
			return 0, false, err
		}
		if n < fewest {
			found, fewest = t, n
		}
	}
	return found, fewest == manyRuns, nil
}
