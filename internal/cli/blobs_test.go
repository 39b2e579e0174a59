package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestBlobsGoThroughABackupAndToPostgreSQL(t *testing.T) {
	t.Parallel()
	const binary = "nul\x00 latin\xe4" // as a file may have it
	in := Start(t, OnSQLite)
	in.Model(Calls("long {}"), Says("Done."))
	run := in.Run(Tools(LongTool(t, "long", "get", Lines(500))))
	execSQL(t, in.DB, `INSERT INTO run_blobs (org_id, project_id, run_id, id, data) VALUES ('', '', $1, 'file', $2)`, run.Field("id"), []byte(binary))
	hasBlobs := func(in *Install) {
		t.Helper()
		result := in.Get(run.Path() + "/calls/" + run.CallID(0) + "/result").Body
		file := must(db.Column[[]byte](in.DB.Read(t.Context()).Row(`SELECT data FROM run_blobs WHERE id = 'file'`)))
		if result != Lines(500) || string(file) != binary {
			t.Errorf("the result is %.100q, and the file %q", result, file)
		}
	}
	backup := backUp(t, in.Options.DataDir, "--with-key")
	in.Stop()
	dir := filepath.Join(t.TempDir(), "restored")
	env{}.run(t, "restore", backup, "--data", dir).exits(0)
	in.Options.DataDir = dir
	in.Restart()
	hasBlobs(in)

	if !dbtest.OnPostgreSQL() {
		return
	}
	in.Stop()
	target, key := dbtest.URL(t), keyOf(dir)
	key.run(t, "copy-to-postgres", "--data", dir, "--database-url", target).exits(0, " 2 run_blobs\n")
	hasBlobs(Start(t, func(o *app.Options) { o.DatabaseURL, o.Getenv = target, key.get }))
}
