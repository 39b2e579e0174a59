package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/about"
)

const mit = "Permission is hereby granted,\nfree of charge, to any person"

func moduleOf(files map[string]string, packages ...string) module {
	tree := fstest.MapFS{"code.go": {}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return module{tree, packages}
}

func TestTheProgramHasTheLicensesOfWhatIsInIt(t *testing.T) {
	root, err := findRoot()
	if err == nil {
		err = root.validateLicenses()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestLicensesAreThoseOfTheLinkedPackagesAndEachComesOnce(t *testing.T) {
	text, err := renderLicenses(map[string]module{
		"a": moduleOf(map[string]string{"LICENSE": mit, "used/NOTICE": "A notice.", "used/deep/x.go": "", "unused/LICENSE": "Not linked."}, "used/deep"),
		"b": moduleOf(map[string]string{"License.txt": mit + "\r\n", "license.go": "Not linked."}),
	})
	if err != nil || !strings.Contains(text, "a (LICENSE)\nb (License.txt)\n") || strings.Count(text, mit) != 1 ||
		!strings.Contains(text, "A notice.") || strings.Contains(text, "Not linked.") {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestWhatMayNotBeShippedIsRefused(t *testing.T) {
	_, unlicensed := moduleOf(nil).licenses()
	_, copyleft := moduleOf(map[string]string{"COPYING": "GNU GENERAL PUBLIC LICENSE", "part/LICENSE": mit}, "part").licenses()
	for want, err := range map[string]error{
		"no licence file":   unlicensed,
		"its licence is no": copyleft,
		`"GPL-3.0" of b`:    validateWebLicenses("## a - 1.0.0 (MIT)\n## b - 1.0.0 (GPL-3.0)\n"),
		`"" of c`:           validateWebLicenses("## c - 1.0.0\n"),
		"lists no licences": validateWebLicenses(""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTargets(t *testing.T) {
	all, _ := chooseTargets(nil)
	some, _ := chooseTargets([]string{"linux/arm64", "linux/arm64"})
	if len(all) != 6 || !slices.Equal(some, []target{"linux/arm64"}) {
		t.Errorf("all targets are %v, and the chosen ones %v", all, some)
	}
	if _, err := chooseTargets([]string{"linux"}); err == nil || !strings.Contains(err.Error(), `"linux" is not one of`) {
		t.Errorf("an unknown target gave %v", err)
	}
}

func TestVersions(t *testing.T) {
	for stamped, want := range map[string]string{
		"v1.2.0": "1.2.0", "v0.0.0-20300131120000-0123456789ab+dirty": "0.0.0-20300131120000-0123456789ab+dirty", "(devel)": "devel", "": "devel",
	} {
		if got := about.VersionOf(&debug.BuildInfo{Main: debug.Module{Version: stamped}}); got != want {
			t.Errorf("%q gives %q, want %q", stamped, got, want)
		}
	}
}

func TestAZipHoldsItsFilesAtTheCommitsTime(t *testing.T) {
	var packed bytes.Buffer
	at := commitTime(&debug.BuildInfo{Settings: []debug.BuildSetting{{Key: "vcs.time", Value: "2030-01-31T12:00:00Z"}}})
	if err := packZip(&packed, []file{{"folder/toolroom.exe", 0o755, []byte("program")}}, at); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	content, err := fs.ReadFile(archive, "folder/toolroom.exe")
	if modified := archive.File[0].Modified; string(content) != "program" || !modified.Equal(time.Date(2030, 1, 31, 12, 0, 0, 0, time.UTC)) {
		t.Error(string(content), modified, err)
	}
}
