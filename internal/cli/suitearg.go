package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A suiteArg is the suite that a command line names: a file, or a saved suite.
type suiteArg struct {
	path   string
	text   []byte           // as it was read, for --update
	source *document.Source // nil for a saved suite
	suite  eval.Suite
	prompt promptArg // if --prompt is given, or the suite names a file
}

// readSuite reads a suite's file, or takes path for a saved suite's name. It also reads the
// prompt that promptFlag names, or else the prompt's file that the suite names.
func readSuite(path, promptFlag string, limits document.Limits) (a *suiteArg, err error) {
	a = &suiteArg{path: path}
	if !isSavedName(path) {
		if err := a.readFile(limits); err != nil {
			return nil, err
		}
	}
	name := promptFlag
	if name == "" && isDocumentName(a.suite.Prompt.Reference) {
		name = namedIn(path, a.suite.Prompt.Reference)
	}
	if name != "" {
		a.prompt, err = readPrompt(name, limits)
	}
	return a, err
}

func (a *suiteArg) readFile(limits document.Limits) (err error) {
	if a.source, err = document.ReadFile(a.path, limits); err != nil {
		return err
	}
	if a.text, err = document.ReadText(a.path, limits.MaxBytes); err != nil {
		return fmt.Errorf("%s: %w", a.path, err)
	}
	if err := a.source.Decode(&a.suite); err != nil {
		return fmt.Errorf("%s: %w", a.path, err)
	}
	return nil
}

// inRequest returns the suite as a request names it.
func (a *suiteArg) inRequest() eval.Source {
	if a.source == nil {
		return eval.Source{Reference: a.path}
	}
	return eval.Source{Document: &a.suite}
}

// override returns the prompt that stands in for the suite's, if any does.
func (a *suiteArg) override() prompt.Source {
	if a.prompt.source != nil {
		return prompt.Source{Document: &a.prompt.document}
	}
	return prompt.Source{Reference: a.prompt.name}
}

// promptDocument returns the prompt under test, which is empty if it is a saved one.
func (a *suiteArg) promptDocument() *prompt.Document {
	return cmp.Or(cmp.Or(a.override(), a.suite.Prompt).Document, &prompt.Document{})
}

// explain restates the API's refusal of a check in terms of the files and the flags.
func (a *suiteArg) explain(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	restated := *problem
	top, below, _ := strings.Cut(problem.Field, ".")
	switch {
	case top == "suite" && a.source != nil:
		restated.Field = below
		return fmt.Errorf("%s: %w", a.path, a.source.Locate(&restated))
	case problem.Field == "suite" && problem.Kind == fault.KindNotFound:
		return fault.Invalid("", "%s, and no file of that name", problem.Message)
	case top == "repeat", top == "concurrency":
		restated.Field = "--" + top
		return &restated
	default:
		return a.prompt.explain(err)
	}
}

// rewrite gives the changed cases their new recordings and expectations, and leaves the rest as it was written.
func (a *suiteArg) rewrite(update eval.Update, limits document.Limits) error {
	if len(update.Changed) == 0 {
		return nil
	}
	now, err := document.ReadText(a.path, limits.MaxBytes)
	if err != nil || !bytes.Equal(now, a.text) {
		return fmt.Errorf("%s has changed during the check, and is left as it is", a.path)
	}
	suite := rawjson.ParseObject(a.source.JSON)
	cases := rawjson.ParseList[jsontext.Value](suite.Get("cases"))
	for _, position := range update.Changed {
		before, err1 := json.Marshal(a.suite.Cases[position-1], json.Deterministic(true))
		after, err2 := json.Marshal(update.Document.Cases[position-1], json.Deterministic(true))
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		cases[position-1] = patched(cases[position-1], before, after, "recording", "expect")
	}
	suite.Set("cases", rawjson.EncodeList(cases...))
	text, err := document.Rewrite(a.text, suite.Encode(), limits)
	if err != nil {
		return err
	}
	out, err := createOutput("SUITE", a.path)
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
