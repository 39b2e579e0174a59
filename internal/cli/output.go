package cli

import (
	"cmp"
	"io"
	"os"

	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/pipeline"
	"github.com/toolroom-dev/toolroom/internal/rows"
)

// An output is stdout, or a file that appears only once it is whole.
type output struct {
	io.Writer
	format string
	path   string
	draft  *os.File // nil for stdout
}

// openOutput finds out before the work whether its result can be written.
func (f *batchFlags) openOutput(p Process, inputs ...string) (out *output, err error) {
	out = &output{Writer: p.Stdout, format: f.format, path: f.output}
	if format, known := rows.FormatOf(cmp.Or(f.format, f.output, string(rows.CSV))); known && format != rows.JSON {
		out.format = string(format)
	} else if f.format != pipeline.FineTuning {
		return nil, fault.Invalid("--format", "must be csv, tsv, xlsx, jsonl or openai, unless the output's name ends in one of those")
	}
	if f.output == "" {
		return out, nil
	}
	existing, _ := os.Stat(f.output)
	for _, input := range inputs {
		if info, _ := os.Stat(input); existing != nil && (os.SameFile(existing, info) || !existing.Mode().IsRegular()) {
			return nil, fault.Invalid("--output", "must be a file, and not one of the two that are read")
		}
	}
	if out.draft, err = os.Create(f.output + ".part"); err != nil {
		return nil, fault.Invalid("--output", "%v", err)
	}
	out.Writer = out.draft
	return out, nil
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
