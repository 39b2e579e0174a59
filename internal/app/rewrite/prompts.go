package rewrite

import (
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// The columns that hold more than one kind of thing. At chooses what to edit in them.
var (
	Journal      = Column{Table: "journal", Name: "entry", Key: "run_id, seq"}
	FirstEntries = Column{Table: "journal", Name: "entry", Key: "run_id, seq", Only: "seq = 1"} // of each run, which has its origin and its plan
	fieldPrompts = versionsOf(versions.Pipeline, "derived")
	Suites       = versionsOf(versions.Suite, "document")
	Cases        = Column{Table: "suite_cases", Name: "document", Key: "set_id, position"}
	CheckPlans   = Column{Table: "suite_check_plans", Name: "plan", Key: "check_id"}

	// EndpointTargets are the addresses of endpoints, as each run has found them.
	EndpointTargets = FirstEntries.At("plan.bindings.*.tools.*.endpoint")
)

// versionsOf returns a column of every version of one kind of document, old ones included.
func versionsOf(kind versions.Kind, name string) Column {
	return Column{
		Table: "document_versions", Name: name, Key: "document_id, version",
		Only: "document_id IN (SELECT id FROM documents WHERE kind = '" + string(kind) + "')",
	}
}

// PromptDocuments returns every place where a prompt is stored: in saved versions,
// pipelines, suites, checks and runs. A feature that stores one elsewhere must be added here.
func PromptDocuments() []Column {
	return []Column{
		versionsOf(versions.Prompt, "document").At(""),
		versionsOf(versions.Pipeline, "document").At("nodes.*.fields.*.prompt"),
		fieldPrompts.At("*.document"),
		Suites.At("prompt", "variants.*.prompt"),
		CheckPlans.At("suite.prompt", "suite.variants.*.prompt", "variants.*.prompt.document"),
		FirstEntries.At("origin.document"),
	}
}

// ProjectTools returns where project tools are stored, with the copies that are kept
// beside the documents that link them, and the tools of toolsets.
func ProjectTools() []Column {
	return []Column{
		versionsOf(versions.Tool, "document").At(""),
		versionsOf(versions.Prompt, "derived").At("*"),
		versionsOf(versions.Toolset, "document").At("tools.*"),
		versionsOf(versions.Toolset, "derived").At("*"),
		fieldPrompts.At("*.linked.*"),
		CheckPlans.At("variants.*.prompt.linked.*"),
	}
}

// caseTools returns where the tools of a suite's cases are stored, with those that its rows get.
func caseTools() []Column {
	return []Column{Cases.At("tools.*"), Suites.At("rows.tools.*"), CheckPlans.At("suite.rows.tools.*")}
}

// CaseOutcomes returns where the recordings and the mocks of suites are stored. Each has a result or an error.
func CaseOutcomes() []Column {
	ofSuite := []string{"mocks.*", "rows.mocks.*", "rows.recording.*"}
	return []Column{Cases.At("recording.*", "mocks.*"), Suites.At(ofSuite...), CheckPlans.At("suite").Below(ofSuite...)}
}

// Prompts calls edit with each stored prompt document and the project
// that it belongs to, and stores those that it changes.
func Prompts(tx *db.Tx, edit func(auth.Scope, *prompt.Document) error) error {
	return Objects(Within(tx), PromptDocuments(), func(r Row, doc *prompt.Document) error { return edit(r.Scope, doc) })
}

// Tools calls edit with each stored copy of a tool, and stores those that it changes. The
// copies that have only a request come last, so that edit has met the tool's name by then.
func Tools(p Pass, edit func(Row, *prompt.Tool) error) error {
	if err := Objects(p, append(ProjectTools(), caseTools()...), edit); err != nil {
		return err
	}
	err := Objects(p, PromptDocuments(), func(r Row, doc *prompt.Document) error {
		for i := range doc.Tools {
			if err := edit(r, &doc.Tools[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return Objects(p, requests(), func(r Row, request *prompt.Request) error {
		t := prompt.Tool{Execution: prompt.Execution{Request: request}}
		err := edit(r, &t)
		*request = *t.Request
		return err
	})
}

// requests returns where the requests of tools are kept by themselves.
func requests() []Column {
	return []Column{
		FirstEntries.At("plan.bindings.*.tools.*.target"), // which has some of a Request's fields
		{
			Table: "tool_changes", Name: "tools", Key: "id", Paths: []string{"*.before.execution.request", "*.after.execution.request"},
			Only:    "source_id IN (SELECT id FROM documents WHERE kind = 'tool')",
			Project: "(SELECT project_id FROM documents WHERE documents.id = source_id)",
		},
	}
}
