package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/prompt"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
	"github.com/toolroom-dev/toolroom/internal/replay"
)

// A suiteFile is the suite that a command line names.
type suiteFile struct {
	path   string
	text   []byte
	source *document.Source
	suite  replay.Suite
	prompt promptArg // if --prompt is given, or the suite names a file
}

func readSuite(path, promptFlag string, limits document.Limits) (f *suiteFile, err error) {
	f = &suiteFile{path: path}
	if f.source, err = document.ReadFile(path, limits); err != nil {
		return nil, err
	}
	if f.text, err = document.ReadText(path, limits.MaxBytes); err == nil {
		err = f.source.Decode(&f.suite)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	name := promptFlag
	if own := f.suite.Prompt.Reference; name == "" && isDocumentName(own) {
		name = namedIn(path, own)
	}
	if name != "" {
		f.prompt, err = readPrompt(name, limits)
	}
	return f, err
}

// override returns the prompt that stands in for the suite's, if any does.
func (f *suiteFile) override() prompt.Source {
	if f.prompt.source != nil {
		return prompt.Source{Document: &f.prompt.document}
	}
	return prompt.Source{Reference: f.prompt.name}
}

func (f *suiteFile) promptDocument() *prompt.Document {
	return cmp.Or(cmp.Or(f.override(), f.suite.Prompt).Document, &prompt.Document{})
}

// explain restates the API's refusal of a check in terms of the files and the flags.
func (f *suiteFile) explain(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	restated := *problem
	switch top, rest, _ := strings.Cut(problem.Field, "."); top {
	case "suite":
		restated.Field = rest
		return fmt.Errorf("%s: %w", f.path, f.source.Locate(&restated))
	case "repeat", "concurrency":
		restated.Field = "--" + top
		return &restated
	default:
		return f.prompt.explain(err)
	}
}

// rewrite gives the changed cases their new recordings and expectations, and leaves the rest as it was written.
func (f *suiteFile) rewrite(update replay.Update, limits document.Limits) error {
	if len(update.Changed) == 0 {
		return nil
	}
	if now, err := document.ReadText(f.path, limits.MaxBytes); err != nil || !bytes.Equal(now, f.text) {
		return fmt.Errorf("%s has changed during the check, and is left as it is", f.path)
	}
	suite := rawjson.ParseObject(f.source.JSON)
	cases := rawjson.ParseList[jsontext.Value](suite.Get("cases"))
	for _, position := range update.Changed {
		before, err1 := json.Marshal(f.suite.Cases[position-1], json.Deterministic(true))
		after, err2 := json.Marshal(update.Document.Cases[position-1], json.Deterministic(true))
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		cases[position-1] = patched(cases[position-1], before, after, "recording", "expect")
	}
	suite.Set("cases", rawjson.EncodeList(cases...))
	text, err := document.Rewrite(f.text, suite.Encode(), limits)
	if err != nil {
		return err
	}
	out, err := createDraft("SUITE_FILE", f.path)
	if err != nil {
		return err
	}
	defer out.discard()
	if _, err := out.Write(text); err != nil {
		return err
	}
	return out.commit()
}

// patched gives an object those of the named members that differ between before and after.
func patched(object, before, after jsontext.Value, names ...string) jsontext.Value {
	members, old, fresh := rawjson.ParseObject(object), rawjson.ParseObject(before), rawjson.ParseObject(after)
	for _, name := range names {
		if value := fresh.Get(name); value == nil {
			members.Remove(name)
		} else if string(value) != string(old.Get(name)) {
			members.Set(name, value)
		}
	}
	return members.Encode()
}
