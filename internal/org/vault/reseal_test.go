package vault

import (
	"slices"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestEveryBinaryColumnIsResealed(t *testing.T) {
	want, err := dbtest.SQLite(t).Read(t.Context()).Strings(`
		SELECT 'SELECT id, ' || c.name || ' FROM ' || t.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.type = 'BYTEA' AND t.name NOT IN ('run_blobs', 'tool_vectors', 'batch_files') -- which are not sealed
		ORDER BY 1`)
	var got []string
	for _, column := range sealedColumns() {
		got = append(got, column.read)
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
}
