// Package impact works out what a change of tools means for the prompts and the
// pipelines that use them, and for the calls that have been recorded.
package impact

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Assessor makes reports.
type Assessor struct {
	DB        *db.DB
	Prompts   *prompt.Service
	Runs      *engine.Service
	Pipelines *pipeline.Service
	Suites    *eval.Service
}

// A Report is a change, and a page of its tools.
type Report struct {
	toolchange.Change
	Items      []ToolImpact `json:"items"`
	NextCursor *string      `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
}

// A ToolImpact is what became of one tool, and whom that concerns.
type ToolImpact struct {
	toolchange.Difference
	Prompts        []PromptUse   `json:"prompts"         doc:"The latest and the labelled versions that use it now."`
	PipelineFields []FieldUse    `json:"pipeline_fields" doc:"The same, of each pipeline's latest version and those that unfinished tasks are on."`
	CallsChecked   int           `json:"calls_checked"   doc:"The latest 100 of each project, if the tool was removed or its parameters changed."`
	CallsInvalid   int           `json:"calls_invalid"   doc:"Those that were valid, and would no longer be."`
	InvalidCalls   []InvalidCall `json:"invalid_calls"   doc:"The first 20 of them."`
}

// A Subject is what has changed: an endpoint, or else a project tool.
type Subject struct {
	Log      toolchange.Source
	Endpoint *endpoint.Endpoint
	Projects []auth.Project // that the report may speak of
}

// Report assesses one change. The differences are those that were recorded; the
// prompts, the fields and the calls are those that there are now.
func (a Assessor) Report(ctx context.Context, subject Subject, changeID string, page db.Page) (report Report, err error) {
	if report.Change, err = subject.Log.Get(a.DB.Read(ctx), changeID); err != nil {
		return report, err
	}
	differences, err := subject.Log.Differences(a.DB.Read(ctx), changeID)
	if err != nil {
		return report, err
	}
	after := subject.after(differences)
	differences = slices.DeleteFunc(differences, func(d toolchange.Difference) bool { return d.Name <= page.Cursor })
	list := db.Paged(page, differences, func(d toolchange.Difference) string { return d.Name })
	report.NextCursor = list.NextCursor
	for _, d := range list.Items {
		report.Items = append(report.Items, ToolImpact{Difference: d})
	}
	for _, project := range subject.Projects {
		in := assessment{a, subject, project, auth.Scope{OrgID: subject.Log.OrgID, ProjectID: project.ID}, after}
		if err := in.findUses(ctx, report.Items); err != nil {
			return report, err
		}
		for i := range report.Items {
			if err := in.checkCalls(ctx, report.Change, &report.Items[i]); err != nil {
				return report, err
			}
		}
	}
	return report, nil
}

// after returns an endpoint's changed tools, as the change leaves them.
func (s Subject) after(differences []toolchange.Difference) endpoint.Supposed {
	tools := map[string]*toolchange.Tool{}
	for _, d := range differences {
		tools[d.Name] = d.After
	}
	return endpoint.Supposed{s.Log.ID: tools}
}

// An assessment is the making of a report, in one project.
type assessment struct {
	Assessor
	Subject
	project auth.Project
	scope   auth.Scope
	after   endpoint.Supposed
}
