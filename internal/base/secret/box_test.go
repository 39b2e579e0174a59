package secret_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func newBox(t *testing.T) *secret.Box {
	box, err := secret.NewBox(secret.NewKey())
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestSealedValueOpensOnlyWithItsKeyAndRow(t *testing.T) {
	box := newBox(t)
	for _, value := range []string{"", "open sesame\x00\xff"} {
		sealed := box.Seal("row", value)
		if got, err := box.Open("row", sealed); got != value || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, value)
		}
		if bytes.Contains(sealed, []byte("sesame")) || bytes.Equal(sealed, box.Seal("row", value)) {
			t.Errorf("%q gives its value away", sealed)
		}
		mustNotOpen := func(how string, box *secret.Box, row string, sealed []byte) {
			if _, err := box.Open(row, sealed); err == nil {
				t.Errorf("it opened %s", how)
			}
		}
		mustNotOpen("in another row", box, "other", sealed)
		mustNotOpen("with another key", newBox(t), "row", sealed)
		for i := range sealed {
			changed := bytes.Clone(sealed)
			changed[i] ^= 1
			mustNotOpen("when changed", box, "row", changed)
			mustNotOpen("when cut short", box, "row", sealed[:i])
		}
	}
}

func TestParseKey(t *testing.T) {
	text := strings.Repeat("AQEB", 10) + "AQE="
	if key, err := secret.ParseKey(" " + text + "\r\n"); err != nil || key != secret.Key(bytes.Repeat([]byte{1}, 32)) {
		t.Errorf("got %v, %v", key, err)
	}
	for _, bad := range []string{"", text[4:], "AQEB" + text, "AQEB!"} {
		if _, err := secret.ParseKey(bad); err == nil || strings.Contains(err.Error(), "AQEB") {
			t.Errorf("%q gave %v, want an error that does not quote it", bad, err)
		}
	}
}

func TestKeyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	if _, found, err := secret.ReadKeyFile(path); found || err != nil {
		t.Errorf("no file gave found = %v, %v", found, err)
	}
	if err := os.WriteFile(path, []byte("damaged"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, _, err := secret.ReadKeyFile(path); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("a damaged file gave %v", err)
	}

	key := secret.NewKey()
	if err := key.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	if got, found, err := secret.ReadKeyFile(path); got != key || !found {
		t.Errorf("read back another key: found = %v, %v", found, err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %+v, %v; want the mode 0600", info, err)
	}
}
