package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// An output is stdout, or a file that appears only once it is whole.
type output struct {
	io.Writer
	path  string
	draft *os.File // nil for stdout
}

// createDraft finds out before the work whether the file that a flag names can be
// written. With no path, the output has no writer.
func createDraft(flag, path string, inputs ...string) (*output, error) {
	if path == "" {
		return &output{}, nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, _ := os.Stat(path)
	for _, input := range inputs {
		if info, _ := os.Stat(input); existing != nil && (os.SameFile(existing, info) || !existing.Mode().IsRegular()) {
			return nil, fault.Invalid(flag, "must be a file, and not one of the two that are read")
		}
	}
	draft, err := os.Create(path + ".part")
	if err != nil {
		return nil, fault.Invalid(flag, "%v", err)
	}
	return &output{Writer: draft, path: path, draft: draft}, nil
}

func (o *output) commit() error {
	if o.draft == nil {
		return nil
	}
	if err := cmp.Or(o.draft.Sync(), o.draft.Close()); err != nil {
		return err
	}
	return os.Rename(o.draft.Name(), o.path)
}

// discard does nothing after commit.
func (o *output) discard() {
	if o.draft != nil {
		o.draft.Close()
		os.Remove(o.draft.Name())
	}
}

func printJSON(w io.Writer, v any) error {
	if err := json.MarshalWrite(w, v, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}
