// Package impact says what depends on a tool, a secret or a provider, so that a person
// can see what a change would do to their prompts, toolsets, pipelines and suites.
//
// [Assessor.Report] takes a change that package toolchange has recorded. It finds the
// prompts, toolsets and pipeline fields that use each changed tool, does a dry run of each to
// see whether it still works, and validates recent calls against the new schemas.
// [Assessor.SecretDependents] and [Assessor.ProviderDependents] list what would stop
// working without a secret or a provider.
//
// The package only reads. It stores nothing, and contacts no endpoint and no model.
package impact

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Assessor answers from the services that own what it looks at. It has no state of its
// own, so one can be made for each request.
type Assessor struct {
	DB        *db.DB
	Prompts   *prompt.Service
	Toolsets  *toolset.Service
	Runs      *engine.Service
	Pipelines *pipeline.Service
	Suites    *eval.Service
}

// A Report is a recorded change with a page of the tools that it changed, in order of
// name.
type Report struct {
	toolchange.Change
	Items      []ToolImpact `json:"items"`
	NextCursor *string      `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
}

// A ToolImpact is how one tool changed, with what uses that tool and the recent calls that
// it would now refuse.
type ToolImpact struct {
	toolchange.Difference
	Prompts        []PromptUse   `json:"prompts"         doc:"The latest and the labelled versions that use it now."`
	Toolsets       []ToolsetUse  `json:"toolsets"        doc:"The same, of toolsets."`
	PipelineFields []FieldUse    `json:"pipeline_fields" doc:"The same, of each pipeline's latest version and those that unfinished tasks are on."`
	CallsChecked   int           `json:"calls_checked"   doc:"The latest 100 of each project, if the tool was removed or its parameters changed."`
	CallsInvalid   int           `json:"calls_invalid"   doc:"Those that were valid, and would no longer be."`
	InvalidCalls   []InvalidCall `json:"invalid_calls"   doc:"The first 20 of them."`
}

// A Subject is what has changed: an endpoint, or a project tool.
type Subject struct {
	Log      toolchange.Source
	Endpoint *endpoint.Endpoint // nil for a project tool
	Projects []auth.Project     // those that the report covers, which the caller must be allowed to view
}

// Report assesses one change. The differences are those that were recorded. The uses
// and the calls are looked up now, so a prompt that has been repaired since is
// no longer in the report.
func (a Assessor) Report(ctx context.Context, subject Subject, changeID string, page db.Page) (report Report, err error) {
	if report.Change, err = subject.Log.Get(a.DB.Read(ctx), changeID); err != nil {
		return report, err
	}
	differences, err := subject.Log.Differences(a.DB.Read(ctx), changeID)
	if err != nil {
		return report, err
	}
	changed := subject.changedTools(differences)
	starred, err := a.starredNames(ctx, subject, differences)
	if err != nil {
		return report, err
	}
	differences = slices.DeleteFunc(differences, func(d toolchange.Difference) bool { return d.Name <= page.Cursor })
	list := db.Paged(page, differences, func(d toolchange.Difference) string { return d.Name })
	report.NextCursor = list.NextCursor
	for _, d := range list.Items {
		report.Items = append(report.Items, ToolImpact{Difference: d})
	}
	for _, project := range subject.Projects {
		scope := auth.Scope{OrgID: subject.Log.OrgID, ProjectID: project.ID}
		in := assessment{Assessor: a, Subject: subject, project: project, scope: scope, changed: changed, starred: starred}
		if err := in.findUses(ctx, report.Items); err != nil {
			return report, err
		}
		if err := in.findToolsets(ctx, report.Items); err != nil {
			return report, err
		}
		for i := range report.Items {
			if err := in.validateCalls(ctx, report.Change, &report.Items[i]); err != nil {
				return report, err
			}
		}
	}
	return report, nil
}

// changedTools returns the subject's changed tools as the change leaves them, with nil for one
// that it removes.
func (s Subject) changedTools(differences []toolchange.Difference) catalog.Overlay {
	tools := map[string]*toolchange.Tool{}
	for _, d := range differences {
		tools[d.Name] = d.After
	}
	return catalog.Overlay{s.Log.ID: tools}
}

// starredNames are an endpoint's names with a * in them, on each side of a change. A binding
// that lists one means that tool, and not a pattern.
type starredNames struct{ before, after map[string]bool }

func (a Assessor) starredNames(ctx context.Context, subject Subject, differences []toolchange.Difference) (starredNames, error) {
	stored, err := a.Prompts.Catalog.StarredNames(ctx, subject.Log.ID)
	if err != nil {
		return starredNames{}, err
	}
	starred := starredNames{before: stored, after: maps.Clone(stored)}
	for _, d := range differences {
		if strings.Contains(d.Name, "*") {
			starred.before[d.Name] = d.Before != nil
			starred.after[d.Name] = d.After != nil
		}
	}
	return starred, nil
}

// An assessment is the part of a report that concerns one project.
type assessment struct {
	Assessor
	Subject
	project auth.Project
	scope   auth.Scope
	changed catalog.Overlay // the subject's changed tools, as the change leaves them
	starred starredNames
}
