package cli_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

var otherKey = env{"TOOLROOM_SECRET_KEY": base64.StdEncoding.EncodeToString(make([]byte, 32))}

// longTimeout keeps a call that a backend holds from timing out.
const longTimeout = `"timeout_ms": 600000`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func backUp(t *testing.T, dir string, flags ...string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "backup.tar.gz")
	env{}.run(t, append([]string{"backup", path, "--data", dir}, flags...)...).exits(0, path)
	return path
}

// keyOf returns an environment with the key of a data folder.
func keyOf(dir string) env {
	return env{"TOOLROOM_SECRET_KEY": string(must(os.ReadFile(filepath.Join(dir, "secret.key"))))}
}

// filesOf returns what is in a folder, but for its lock.
func filesOf(dir string) map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(dir)) {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder has none
		files[entry.Name()] = string(data)
	}
	delete(files, "lock")
	return files
}

// playScript makes the calls that the first message lists, one in each turn.
func playScript(req llmtest.Request) llmtest.Turn {
	calls := strings.Split(req.Messages[0].Text, ",")
	if made := (len(req.Messages) - 1) / 2; made < len(calls) {
		return Calls(calls[made] + " {}")
	}
	return Says("Done.")
}

// unfinishedWork is a run in mid-read with a write to come, a run that waits for
// approval, and a batch whose first row is done and whose second is in mid-read.
type unfinishedWork struct {
	backend                 *Backend
	reading, waiting, batch string
}

func beginWork(in *Install) (w unfinishedWork) {
	w.backend = StartBackend(in.TB)
	in.Provider("fake", llmtest.OpenAIChat, playScript)
	tools := Tools(
		HTTPTool("read", "get", w.backend.URL+"/held", longTimeout),
		HTTPTool("write", "post", w.backend.URL+"/write"),
		HTTPTool("pay", "put", w.backend.URL+"/pay", `"approval": true`, `"idempotent": true`),
		HTTPTool("row", "post", w.backend.URL+"/row"),
	)
	w.reading = in.Do("POST /runs", `{"prompt": %s}`, Asks("read,write", tools)).Path()
	w.waiting = in.Do("POST /runs?wait=1m", `{"prompt": %s}`, Asks("pay", tools)).Has("status", "waiting").Path()
	in.Do("POST /pipelines", Pipeline(Subtask("a", "end", LLMField("answer", "long_text", Asks("{{q}}", tools)))))
	w.batch = in.Do("POST /pipelines/p/tasks?concurrency=1", `{"rows": [{"q": "row"}, {"q": "read"}, {"q": "row"}]}`).BatchPath()
	<-w.backend.Held
	<-w.backend.Held
	return w
}

func approve(c Client, run Reply, call int) Reply {
	c.TB.Helper()
	return c.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true, "attempts": %s}]}`,
		run.CallID(call), run.Field(fmt.Sprintf("tool_calls.%d.attempts", call)))
}

// finishes checks that the work goes on as if nothing had happened.
func (w unfinishedWork) finishes(c Client) {
	c.TB.Helper()
	c.Wait(w.reading).Has("status", "completed")
	approve(c, c.Get(w.waiting).Has("tool_calls.0.status", "needs_approval"), 0).Has("status", "completed")
	c.Wait(w.batch).Has("status", "finished", "counts.finished", "3")
	w.wantWrites(c.TB, 1, 2)
}

// isHeld checks that the work, which has been finished elsewhere, reads but does not write.
func (w unfinishedWork) isHeld(c Client) {
	c.TB.Helper()
	c.Wait(w.reading).Has("status", "waiting", "tool_calls.#.status", `["ok","needs_approval"]`)
	c.Wait(w.waiting).Has("tool_calls.0.status", "outcome_unknown", "tool_calls.0.error", "~may have been sent")
	c.Wait(w.batch).Has("status", "paused", "message", "~backup", "counts.finished", "2")
	w.wantWrites(c.TB, 1, 2)
}

func (w unfinishedWork) wantWrites(tb testing.TB, writes, rows int) {
	tb.Helper()
	for path, want := range map[string]int{"/write": writes, "/pay": 1, "/row": rows} {
		if got := len(w.backend.Requests(path)); got != want {
			tb.Errorf("%s was called %d times, want %d", path, got, want)
		}
	}
}

func TestARestoredInstallRepeatsNoWriteUnasked(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	work, dir := beginWork(in), in.Options.DataDir
	backup := backUp(t, dir)
	work.backend.Release()
	work.finishes(in.Client)

	env{}.run(t, "restore", backup, "--data", dir, "--replace").exits(2, "another Toolroom process")
	in.Stop()
	env{}.run(t, "restore", backup, "--data", dir).exits(2, "holds an install", "--replace")
	env{}.run(t, "restore", backup, "--data", dir, "--replace").exits(0, "replaced-", "ask before each write")
	in.Restart()
	work.isHeld(in.Client)

	in.Do("POST "+work.batch+"/resume?wait=1m", "").Has("status", "running", "holds_writes", "true", "waiting_runs", "1")
	in.Get("/inbox?tool=row").Has("items.#.call.held_because", `["restored"]`)
	work.wantWrites(t, 1, 2)
	in.Do("POST "+work.batch+"/resume?wait=1m", `{"send_again": true}`).Has("status", "finished", "holds_writes", Absent)
	var keys []string
	for _, header := range work.backend.Requests("/row") {
		keys = append(keys, header.Get("Idempotency-Key"))
	}
	if keys[0] == keys[1] || keys[1] != keys[2] {
		t.Errorf("the first row, the last row and its repeat have the keys %q", keys)
	}
	approve(in.Client, in.Get(work.reading), 1).Has("status", "completed")
	work.wantWrites(t, 2, 3)
	fresh := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, Asks("ask", Tools(HTTPTool("ask", "post", work.backend.URL, `"approval": true`)))).Path()
	in.Restart()
	in.Get(fresh).Has("tool_calls.0.status", "needs_approval")

	in.Options.DataDir = must(filepath.Glob(filepath.Join(dir, "replaced-*")))[0]
	in.Restart()
	in.Get(work.waiting).Has("status", "completed")
}

func TestWorkGoesOnFromABackupThatNothingHasFollowed(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	work := beginWork(in)
	in.Stop()
	backup := backUp(t, in.Options.DataDir, "--with-key")

	in.Options.DataDir = filepath.Join(t.TempDir(), "new", "folder")
	env{}.run(t, "restore", backup, "--data", in.Options.DataDir, "--nothing-ran-since").exits(0)
	work.backend.Release()
	in.Restart()
	work.finishes(in.Client)
}

func TestABackupIsOfOneMomentWhileTheServerWrites(t *testing.T) {
	t.Parallel()
	in, stop, writing := Start(t, OnSQLite), make(chan struct{}), make(chan error)
	addPair := func(tx *db.Tx) error {
		_, _, first := tx.Remember(db.NewID("pair"), "")
		_, _, second := tx.Remember(db.NewID("pair"), "")
		return errors.Join(first, second)
	}
	go func() {
		for err := error(nil); ; err = errors.Join(err, in.DB.Write(t.Context(), db.InstallLock(), addPair)) {
			select {
			case <-stop:
				writing <- err
				return
			default:
			}
		}
	}()
	if err := in.DB.Write(t.Context(), db.InstallLock(), addPair); err != nil {
		t.Error(err)
	}
	backup, dir := backUp(t, in.Options.DataDir), t.TempDir()
	close(stop)
	if err := <-writing; err != nil {
		t.Errorf("the server could not write: %v", err)
	}

	keyOf(in.Options.DataDir).run(t, "restore", backup, "--data", dir).exits(0)
	restored := must(db.Open(t.Context(), dir))
	defer restored.Close()
	if n := len(must(restored.Read(t.Context()).Strings(`SELECT name FROM install WHERE name LIKE 'pair%'`))); n == 0 || n%2 != 0 {
		t.Errorf("the backup has %d halves of pairs", n)
	}
}

// partsOf returns a backup's files by name.
func partsOf(path string) map[string][]byte {
	parts, archive := map[string][]byte{}, tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path))))))
	for part, err := archive.Next(); err == nil; part, err = archive.Next() {
		parts[part.Name] = must(io.ReadAll(archive))
	}
	return parts
}

// repack returns a backup with some of its files replaced.
func repack(path string, replacements map[string][]byte) string {
	parts := partsOf(path)
	maps.Copy(parts, replacements)
	var data bytes.Buffer
	packed := must(gzip.NewWriterLevel(&data, gzip.NoCompression))
	archive := tar.NewWriter(packed)
	for _, name := range []string{"toolroom-backup.json", "toolroom.db", "secret.key", "../stray"} {
		if text, ok := parts[name]; ok {
			must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}))
			must(archive.Write(text))
		}
	}
	must(0, errors.Join(archive.Close(), packed.Close()))
	return data.String()
}

func TestTheKeyIsInABackupOnlyIfAsked(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	check, dir := withSecrets(t, in), in.Options.DataDir
	without, with := backUp(t, dir), backUp(t, dir, "--with-key")
	if names := slices.Sorted(maps.Keys(partsOf(without))); fmt.Sprint(names) != "[toolroom-backup.json toolroom.db]" {
		t.Errorf("the backup holds %v", names)
	}
	if files := filesOf(filepath.Dir(with)); len(files) != 1 || must(os.Stat(with)).Mode().Perm()&fs.FileMode(0o077) != 0 {
		t.Errorf("the backup is not alone in its folder, or not its owner's alone")
	}
	env{}.run(t, "backup", with, "--data", dir).exits(2, "exists already")
	env{}.run(t, "backup", with+"/more", "--data", dir).exits(2, with)
	env{}.run(t, "backup", with+"2", "--data", t.TempDir()).exits(2, "holds no install")
	otherKey.run(t, "backup", with+"2", "--data", dir, "--with-key").exits(2, "not the one")
	env{"TOOLROOM_DATABASE_URL": "postgres://"}.run(t, "backup", with+"2", "--data", dir).exits(2, "pg_dump")

	in.Stop()
	env{}.run(t, "restore", without, "--data", t.TempDir()).exits(2, "holds no key")
	env{}.run(t, "rotate-key", "--data", dir).exits(0)
	env{}.run(t, "restore", without, "--data", dir, "--replace").exits(2, "not the one that "+without, "set TOOLROOM_SECRET_KEY")
	env{"TOOLROOM_SECRET_KEY": string(partsOf(with)["secret.key"])}.run(t, "restore", without, "--data", t.TempDir()).exits(0, "with the same TOOLROOM_SECRET_KEY")
	env{}.run(t, "restore", with, "--data", dir, "--replace").exits(0)
	in.Restart()
	check()
	in.Options.DataDir = must(filepath.Glob(filepath.Join(dir, "replaced-*")))[0]
	in.Restart() // with the key that it had
}

func TestABadBackupIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite)
	dir := in.Options.DataDir
	good := backUp(t, dir, "--with-key")
	makeNewer(t, in)
	newer := backUp(t, dir)
	in.Stop()

	whole, database := repack(good, nil), partsOf(good)["toolroom.db"]
	holed := slices.Clone(database)
	clear(holed[len(holed)/2:])
	before := filesOf(dir)
	for _, test := range []struct{ backup, want string }{
		{"", " is not a Toolroom backup"},
		{string(database), " is not a Toolroom backup"},
		{repack(good, map[string][]byte{"toolroom.db": nil, "../stray": nil}), " is not a Toolroom backup"},
		{whole[:len(whole)/2], " is damaged or cut short"},
		{whole[:len(whole)-1], " is damaged or cut short"},
		{strings.Replace(whole, "get_weather", "set_weather", 1), " is damaged or cut short: gzip: invalid checksum"},
		{repack(good, map[string][]byte{"toolroom.db": holed}), " is damaged"},
		{repack(good, map[string][]byte{"toolroom.db": []byte("a letter")}), " is damaged"},
		{repack(good, map[string][]byte{"toolroom-backup.json": []byte(`{"format": 2}`)}), " (format 2; this release knows 1)"},
		{string(must(os.ReadFile(newer))), ": a newer release of Toolroom wrote this database"},
	} {
		path := file(t, "bad.tar.gz", test.backup)
		env{}.run(t, "restore", path, "--data", dir, "--replace").exits(2, path+test.want)
	}
	otherKey.run(t, "restore", good, "--data", dir, "--replace").exits(2, "not the one")
	env{}.run(t, "restore", good+".missing", "--data", dir, "--replace").exits(2, good+".missing")
	if !maps.Equal(before, filesOf(dir)) {
		t.Errorf("the folder has changed, and holds %v", slices.Collect(maps.Keys(filesOf(dir))))
	}
}
