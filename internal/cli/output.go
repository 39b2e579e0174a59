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
	path    string
	partial *os.File // is renamed to path by commit; nil for stdout
}

// createOutput begins the file that a flag names. It is called before the work, to find out
// early whether the file can be written, and it refuses to replace one of the inputs. With
// no path, the output has no writer.
func createOutput(flag, path string, inputs ...string) (*output, error) {
	if path == "" {
		return &output{}, nil
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if !mayReplace(path, inputs) {
		return nil, fault.Invalid(flag, "must be a file, and not one of those that are read")
	}
	partial, err := os.Create(path + ".part")
	if err != nil {
		return nil, fault.Invalid(flag, "%v", err)
	}
	return &output{Writer: partial, path: path, partial: partial}, nil
}

// mayReplace reports whether path is free, or is a regular file and none of the inputs.
func mayReplace(path string, inputs []string) bool {
	existing, err := os.Stat(path)
	if err != nil {
		return true
	}
	for _, input := range inputs {
		info, _ := os.Stat(input) // an input that is missing is not the same file
		if os.SameFile(existing, info) {
			return false
		}
	}
	return existing.Mode().IsRegular()
}

// commit gives the file its name, once it is on disk.
func (o *output) commit() error {
	if o.partial == nil {
		return nil
	}
	if err := cmp.Or(o.partial.Sync(), o.partial.Close()); err != nil {
		return err
	}
	return os.Rename(o.partial.Name(), o.path)
}

// discard removes what has been written. It does nothing after commit.
func (o *output) discard() {
	if o.partial != nil {
		o.partial.Close()
		os.Remove(o.partial.Name())
	}
}

func printJSON(w io.Writer, v any) error {
	if err := json.MarshalWrite(w, v, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}
