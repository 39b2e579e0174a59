package stored

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// An echo is a key that a backend may have sent back, and a model repeated.
type echo struct {
	secret.Redactor
	key, standIn string
}

func newEcho(key, standIn string) echo { return echo{secret.NewRedactor(key), key, standIn} }

// standInFor names the secret, so that nothing is lost if it turns out to be no key.
func standInFor(name string) string { return "[redacted: " + name + "]" }

type echoes []echo

// echoesByOwner are by the id of the org, the project or the row's holder that they may be in.
type echoesByOwner map[string]echoes

// replaceAll replaces the echoes in what backends and models have said. It leaves
// alone what people wrote and the arguments of calls, which may yet be sent.
func (all echoesByOwner) replaceAll(p pass) error {
	texts := []column{
		journal.at("calls.*.result", "calls.*.error", "recording.calls.*.result", "recording.calls.*.error", "error"),
		suites.at("cases.*.recording.*.result", "cases.*.recording.*.error"),
		checkPlans.at("suite.cases.*.recording.*.result", "suite.cases.*.recording.*.error"),
		{table: "runs", name: "outcome", key: "id", paths: []string{"output", "error"}},
		{table: "suite_check_tries", name: "verdict", key: "check_id, position, number", paths: []string{"divergences"}},
		{table: "tasks", name: "progress", key: "id", holder: "pipeline_id", paths: []string{"origins.*.original", "attempts.*.error", "attempts.*.correction"}},
		{table: "assignments", name: "seen", key: "id", holder: "pipeline_id", paths: []string{"origins.*.original"}},

		// What an endpoint says of itself is redacted at each discovery.
		firstEntries.at("plan.bindings.*.tools.*.description"),
		{table: "endpoints", name: "report", key: "id", project: "''", paths: []string{"title", "warnings", "error"}},
		{table: "endpoint_tools", name: "tool", key: "endpoint_id, name", project: "''", paths: []string{"description", "parameters", "annotations"}},
		{table: "tool_changes", name: "tools", key: "id", holder: "source_id", project: "''", paths: []string{"*.before", "*.after"}},
	}
	messages := []column{journal.at("input.*", "turn.message"), suites.at("cases.*.messages.*"), checkPlans.at("suite.cases.*.messages.*")}
	for _, c := range documents() {
		messages = append(messages, c.below("messages.*"))
	}
	fields := []column{
		{table: "tasks", name: "fields", key: "id", holder: "pipeline_id", beside: "progress", paths: []string{""}},
		{table: "assignments", name: "seen", key: "id", holder: "pipeline_id", beside: "seen", paths: []string{"values"}},
	}
	if err := all.replace(p, texts, func(e echoes, _ row) editor { return e.inStrings }); err != nil {
		return err
	}
	if err := all.replace(p, messages, func(e echoes, _ row) editor { return e.inMessage }); err != nil {
		return err
	}
	if err := all.replace(p, fields, echoes.inGeneratedFields); err != nil {
		return err
	}
	return all.replaceInTaskTexts(p)
}

// replace edits the rows of the columns that hold an echo.
func (all echoesByOwner) replace(p pass, columns []column, editorOf func(echoes, row) editor) error {
	for _, c := range columns {
		err := p.rewrite(c, func(r row) (jsontext.Value, error) {
			found := all.of(r).in(r.value)
			if found == nil {
				return jsontext.Value(r.value), nil
			}
			return editAll(jsontext.Value(r.value), c.paths, editorOf(found, r))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceInTaskTexts is for the columns of tasks that are not JSON. Their words are in lower case.
func (all echoesByOwner) replaceInTaskTexts(p pass) error {
	replace := func(name string, spell func(string) string) error {
		return p.rewrite(column{table: "tasks", name: name, key: "id", holder: "pipeline_id"}, func(r row) (jsontext.Value, error) {
			for _, e := range all.of(r) {
				r.value = strings.ReplaceAll(r.value, spell(e.key), spell(e.standIn))
			}
			return jsontext.Value(r.value), nil
		})
	}
	if err := replace("error", strings.Clone); err != nil {
		return err
	}
	return replace("words", strings.ToLower)
}

// of returns the echoes that a row may hold.
func (all echoesByOwner) of(r row) echoes {
	return slices.Concat(all[r.holder], all[r.scope.ProjectID], all[r.scope.OrgID])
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
		return editAt(value, "*", all.inStrings)
	}
	text := document.AsText(value)
	for _, e := range all {
		text = e.Replace(text, e.standIn)
	}
	return rawjson.Quote(text), nil
}

// inMessage is an editor of a tool's or a model's message, as a journal or a prompt has it.
func (all echoes) inMessage(value jsontext.Value) (jsontext.Value, error) {
	message := rawjson.ParseObject(value)
	if role := llm.Role(document.AsText(message.Get("role"))); role != llm.RoleAssistant && role != llm.RoleTool {
		return value, nil
	}
	// A provider's own form of a turn may be signed, so it cannot be edited. Without
	// it, the turn goes back as one from another provider does.
	if all.in(string(message.Get("native"))) != nil {
		message.Remove("native")
	}
	return editAll(message.Encode(), []string{"content", "parts.*.text", "reasoning"}, all.inStrings)
}

// inGeneratedFields returns an editor of a task's values, for those that a model wrote.
func (all echoes) inGeneratedFields(r row) editor {
	origins := rawjson.ParseObject(rawjson.ParseObject(jsontext.Value(r.beside)).Get("origins"))
	return func(value jsontext.Value) (_ jsontext.Value, err error) {
		fields := rawjson.ParseObject(value)
		for i := 0; i < len(fields) && err == nil; i++ {
			if origins.Get(fields[i].Name) != nil {
				fields[i].Value, err = all.inStrings(fields[i].Value)
			}
		}
		return fields.Encode(), err
	}
}
