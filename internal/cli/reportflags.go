package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// reportFlags say in which forms a check is reported.
type reportFlags struct {
	json                    bool
	junitPath, markdownPath string

	junit, markdown *output // set by create
}

func (f *reportFlags) register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.json, "json", false, "print the check and every case's result as JSON, in place of the report")
	flags.StringVar(&f.markdownPath, "markdown", "", "a `FILE` to write the report to, as a comment for a pull request")
	flags.StringVar(&f.junitPath, "junit", "", "a `FILE` to write the report to, as JUnit XML")
}

func (f *reportFlags) listsEveryCase() bool { return f.json || f.junitPath != "" }

// create begins the files, none of which may be one of the inputs. If it succeeds, the caller calls discard.
func (f *reportFlags) create(inputs []string) (err error) {
	if f.junit, err = createOutput("--junit", f.junitPath, inputs...); err != nil {
		return err
	}
	if f.markdown, err = createOutput("--markdown", f.markdownPath, inputs...); err != nil {
		f.junit.discard()
		return err
	}
	junit, _ := f.junit.partial.Stat() // without a file there is nothing, which is the same as no other
	markdown, _ := f.markdown.partial.Stat()
	if os.SameFile(junit, markdown) {
		f.discard()
		return fault.Invalid("--markdown", "must not be the file of --junit")
	}
	return nil
}

func (f *reportFlags) discard() {
	f.junit.discard()
	f.markdown.discard()
}

// write gives the report in each form, even if another cannot be written.
func (f *reportFlags) write(stdout io.Writer, r report) error {
	printed := r.writeText
	if f.json {
		printed = r.writeJSON
	}
	return errors.Join(writeWhole(f.junit, r.writeJUnit), writeWhole(f.markdown, r.writeMarkdown), printed(stdout))
}

// writeWhole writes a file and commits it, if one is wanted.
func writeWhole(out *output, write func(io.Writer) error) error {
	if out.Writer == nil {
		return nil
	}
	if err := write(out); err != nil {
		return err
	}
	return out.commit()
}

// writeJSON writes the check as the API gives it, with the results of one variant after another.
func (r report) writeJSON(w io.Writer) error {
	type variantResult struct {
		Variant string `json:"variant"`
		eval.Result
	}
	whole := struct {
		eval.Check
		Results []variantResult `json:"results"`
	}{Check: r.check}
	for _, v := range r.variants {
		for _, result := range v.results {
			whole.Results = append(whole.Results, variantResult{v.Name, result})
		}
	}
	return printJSON(w, whole)
}
