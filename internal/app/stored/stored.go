// Package stored finds every copy of a prompt that the database keeps, in saved
// versions, pipelines, suites, checks and runs. It rewrites them all for an upgrade,
// and to take out a key that they hold in clear.
package stored

import (
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// The columns that hold more than one kind of thing.
var (
	journal      = column{table: "journal", name: "entry", key: "run_id, seq"}
	firstEntries = column{table: "journal", name: "entry", key: "run_id, seq", only: "seq = 1"} // with a run's origin and plan
	fieldPrompts = versionsOf(versions.Pipeline, "derived")
	suites       = versionsOf(versions.Suite, "document")
	checkPlans   = column{table: "suite_check_plans", name: "plan", key: "check_id"}

	endpointTargets = firstEntries.at("plan.bindings.*.tools.*.endpoint")
)

// versionsOf returns a column of every version of one kind of document, old ones included.
func versionsOf(kind versions.Kind, name string) column {
	return column{
		table: "document_versions", name: name, key: "document_id, version",
		only: "document_id IN (SELECT id FROM documents WHERE kind = '" + string(kind) + "')",
	}
}

// documents returns where prompt documents are.
func documents() []column {
	return []column{
		versionsOf(versions.Prompt, "document").at(""),
		versionsOf(versions.Pipeline, "document").at("nodes.*.fields.*.prompt"),
		fieldPrompts.at("*.document"),
		suites.at("prompt"),
		checkPlans.at("suite.prompt", "prompt.document"),
		firstEntries.at("origin.document"),
	}
}

// projectTools returns where project tools are, and the copies that are kept beside documents.
func projectTools() []column {
	return []column{
		versionsOf(versions.Tool, "document").at(""),
		versionsOf(versions.Prompt, "derived").at("*"),
		fieldPrompts.at("*.linked.*"),
		checkPlans.at("prompt.linked.*"),
	}
}

// RewriteDocuments calls edit with each stored prompt document and the project
// that it belongs to, and stores those that it changes.
func RewriteDocuments(tx *db.Tx, edit func(auth.Scope, *prompt.Document) error) error {
	return rewrite(within(tx), documents(), func(r row, doc *prompt.Document) error { return edit(r.scope, doc) })
}

// rewriteTools calls edit with each stored copy of a tool. It begins with those that know
// their tool's name; the last have only a request.
func rewriteTools(p pass, edit func(row, *prompt.Tool) error) error {
	if err := rewrite(p, projectTools(), edit); err != nil {
		return err
	}
	err := rewrite(p, documents(), func(r row, doc *prompt.Document) (err error) {
		for i := 0; i < len(doc.Tools) && err == nil; i++ {
			err = edit(r, &doc.Tools[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	return rewrite(p, requests(), func(r row, request *prompt.Request) error {
		t := prompt.Tool{Execution: prompt.Execution{Request: request}}
		err := edit(r, &t)
		*request = *t.Request
		return err
	})
}

// requests returns where the requests of tools are kept by themselves.
func requests() []column {
	return []column{
		firstEntries.at("plan.bindings.*.tools.*.target"), // which has some of a Request's fields
		{
			table: "tool_changes", name: "tools", key: "id", paths: []string{"*.before.execution.request", "*.after.execution.request"},
			only:    "source_id IN (SELECT id FROM documents WHERE kind = 'tool')",
			project: "(SELECT project_id FROM documents WHERE documents.id = source_id)",
		},
	}
}
