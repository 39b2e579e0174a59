package redact_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

func TestValueThatIsMarkedLaterLeavesWrittenFilesButNotGivenOnes(t *testing.T) {
	t.Parallel()
	const value = "hush-hush-tenant"
	runcodetest.Local(t, local.Options{}) // to skip on a machine that has none
	in := Start(t, func(o *app.Options) { o.Python = runcodetest.Python(t) })
	in.Model(Calls(fmt.Sprintf(`run_code {"code": %q}`, `open("out/b", "w").write("for " + open("a").read())`)), Says("Done."))
	document := func(mark string) string {
		return Prompt(`"name": "p"`, Bind("Platform Tools"), finder("https://shop.example/?t="+value, fmt.Sprintf(`"marks": {"query.t": %q}`, mark)))
	}
	run := in.Do("POST /runs?wait=1m", `{"prompt": %s, "files": [{"name": "a", "data": %q}]}`,
		document("plain"), base64.StdEncoding.EncodeToString([]byte(value)))

	in.Do("POST /prompts", "%s", document("secret"))
	want := "for [redacted: " + in.Get("/secrets").Field("items.0.name") + "]"
	if given, written := in.Get(run.Path()+"/input-files/a").Body, in.Get(run.Path()+"/files/b").Body; given != value || written != want {
		t.Errorf("the files hold %q and %q", given, written)
	}
	in.Get(run.Path()).Has("files.0.size", fmt.Sprint(len(want)))
}
