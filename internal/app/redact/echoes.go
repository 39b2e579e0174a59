// Package redact takes a key out of everything that an install has stored. That is needed when a
// value is found to be secret only after it was stored in clear.
//
// A key is stored in two ways: in the copies of the tool or endpoint that sends it, and as an
// echo, where a backend has sent it back or a model has repeated it. [History] removes both from
// a running install, when a person marks a value as secret. [Keys] removes the echoes in an upgrade.
package redact

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// An echo is a key that a backend may have sent back, and a model repeated.
type echo struct {
	secret.Redactor
	key         string
	placeholder string // replaces it
}

func newEcho(key, placeholder string) echo { return echo{secret.NewRedactor(key), key, placeholder} }

// Placeholder returns the text that replaces the echoes of a secret. It names the secret, so
// that nothing is lost if the value turns out to be no key.
func Placeholder(name string) string { return "[redacted: " + name + "]" }

type echoes []echo

// echoesByOwner are by the id of the org, the project or the row's holder that they may be in.
type echoesByOwner map[string]echoes

// sideRunStarts are the first entries of judges and simulators. Their messages are no person's:
// they hold another run's conversation.
var sideRunStarts = rewrite.Column{
	Table: "journal", Name: "entry", Key: "run_id, seq",
	Only: "seq = 1 AND EXISTS (SELECT 1 FROM runs WHERE runs.id = journal.run_id AND side_run <> '')",
}

// replaceAll replaces the echoes in what backends and models have said, and in the comments on
// scores. It leaves alone people's messages and the arguments of calls, which may yet be sent.
func (all echoesByOwner) replaceAll(p rewrite.Pass) error {
	// Blobs come first, as their parts are known by the text that they have now.
	if err := all.replaceInBlobs(p); err != nil {
		return err
	}
	texts := []rewrite.Column{
		rewrite.Journal.At("calls.*.result", "calls.*.error", "recording.calls.*.result", "recording.calls.*.error", "error",
			"recording.mocks.*.result.result", "recording.mocks.*.result.error",
			"ledger.results.*.*.text", "turn.window.edit.summary", "carried.edit.summary"),
		{Table: "runs", Name: "outcome", Key: "id", Paths: []string{"output", "error"}},
		{Table: "suite_tries", Name: "verdict", Key: "check_id, position, variant, number", Paths: []string{"divergences", "scores.*.reason"}},
		{Table: "tasks", Name: "progress", Key: "id", Holder: "pipeline_id", Paths: []string{"origins.*.original", "attempts.*.error", "attempts.*.correction"}},
		{Table: "assignments", Name: "seen", Key: "id", Holder: "pipeline_id", Paths: []string{"origins.*.original"}},
		{Table: "scores", Name: "notes", Key: "run_id, name, given_by", Paths: []string{"comment", "reason", "error"}},
		sideRunStarts.At("input.*.parts.*.text"),

		// What an endpoint says of itself is redacted at each discovery.
		rewrite.FirstEntries.At("plan.bindings.*.tools.*.description"),
		{Table: "endpoints", Name: "report", Key: "id", Project: "''", Paths: []string{"title", "warnings", "error"}},
		{Table: "endpoint_tools", Name: "tool", Key: "endpoint_id, name", Project: "''", Paths: []string{"description", "parameters", "annotations", "output_schema"}},
		{Table: "tool_changes", Name: "tools", Key: "id", Holder: "source_id", Project: "''", Paths: []string{"*.before", "*.after"}},
	}
	for _, c := range rewrite.CaseOutcomes() {
		texts = append(texts, c.Below("result", "error"))
	}
	messages := []rewrite.Column{rewrite.Journal.At("input.*", "turn.message"), rewrite.Cases.At("messages.*")}
	for _, c := range rewrite.PromptDocuments() {
		messages = append(messages, c.Below("messages.*"))
	}
	fields := []rewrite.Column{
		{Table: "tasks", Name: "fields", Key: "id", Holder: "pipeline_id", Beside: "progress", Paths: []string{""}},
		{Table: "assignments", Name: "seen", Key: "id", Holder: "pipeline_id", Beside: "seen", Paths: []string{"values"}},
	}
	if err := all.replace(p, texts, func(e echoes, _ rewrite.Row) rewrite.Editor { return e.inStrings }); err != nil {
		return err
	}
	if err := all.replace(p, messages, func(e echoes, _ rewrite.Row) rewrite.Editor { return e.inMessage }); err != nil {
		return err
	}
	if err := all.replace(p, fields, echoes.inGeneratedFields); err != nil {
		return err
	}
	return all.replaceInTaskTexts(p)
}

// replace edits the rows of the columns that hold an echo.
func (all echoesByOwner) replace(p rewrite.Pass, columns []rewrite.Column, editorOf func(echoes, rewrite.Row) rewrite.Editor) error {
	for _, c := range columns {
		err := p.Rewrite(c, func(r rewrite.Row) (jsontext.Value, error) {
			found := all.of(r).in(r.Value)
			if found == nil {
				return jsontext.Value(r.Value), nil
			}
			return rewrite.EditAll(jsontext.Value(r.Value), c.Paths, editorOf(found, r))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceInTaskTexts replaces the echoes in the two columns of tasks that are not JSON: the
// error, and the words for searching, which are in lower case.
func (all echoesByOwner) replaceInTaskTexts(p rewrite.Pass) error {
	replace := func(name string, spell func(string) string) error {
		return p.Rewrite(rewrite.Column{Table: "tasks", Name: name, Key: "id", Holder: "pipeline_id"}, func(r rewrite.Row) (jsontext.Value, error) {
			for _, e := range all.of(r) {
				r.Value = strings.ReplaceAll(r.Value, spell(e.key), spell(e.placeholder))
			}
			return jsontext.Value(r.Value), nil
		})
	}
	if err := replace("error", strings.Clone); err != nil {
		return err
	}
	return replace("words", strings.ToLower)
}

// of returns the echoes that a row may hold.
func (all echoesByOwner) of(r rewrite.Row) echoes {
	return slices.Concat(all[r.Holder], all[r.Scope.ProjectID], all[r.Scope.OrgID])
}

// in returns those of the echoes that text holds.
func (all echoes) in(text string) (found echoes) {
	for _, e := range all {
		if e.Finds(text) {
			found = append(found, e)
		}
	}
	return found
}

// inStrings is an editor of every string in a value.
func (all echoes) inStrings(value jsontext.Value) (jsontext.Value, error) {
	if value.Kind() != '"' {
		return rewrite.EditAt(value, "*", all.inStrings)
	}
	return rawjson.Quote(all.inText(document.AsText(value))), nil
}

// inText returns a text with each echo replaced.
func (all echoes) inText(text string) string {
	for _, e := range all {
		text = e.Replace(text, e.placeholder)
	}
	return text
}

// inMessage is an editor of a tool's or a model's message, as a journal or a prompt has it.
func (all echoes) inMessage(value jsontext.Value) (jsontext.Value, error) {
	message := rawjson.ParseObject(value)
	role := llm.Role(document.AsText(message.Get("role")))
	if role != llm.RoleAssistant && role != llm.RoleTool {
		return value, nil
	}
	// A provider's own form of a turn may be signed, so it cannot be edited. Without
	// it, the turn goes back as one from another provider does.
	if all.in(string(message.Get("native"))) != nil {
		message.Remove("native")
	}
	return rewrite.EditAll(message.Encode(), []string{"content", "parts.*.text", "reasoning"}, all.inStrings)
}

// inGeneratedFields returns an editor of a task's values, for those that a model wrote.
func (all echoes) inGeneratedFields(r rewrite.Row) rewrite.Editor {
	origins := rawjson.ParseObject(rawjson.ParseObject(jsontext.Value(r.Beside)).Get("origins"))
	return func(value jsontext.Value) (_ jsontext.Value, err error) {
		fields := rawjson.ParseObject(value)
		for i, field := range fields {
			if origins.Get(field.Name) == nil {
				continue
			}
			if fields[i].Value, err = all.inStrings(field.Value); err != nil {
				return nil, err
			}
		}
		return fields.Encode(), nil
	}
}
