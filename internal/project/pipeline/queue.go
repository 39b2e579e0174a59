package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An AssignmentStatus is where an assignment stands for the contributor who asks.
type AssignmentStatus string

// The statuses of an assignment.
const (
	Available AssignmentStatus = "available"
	Claimed   AssignmentStatus = "claimed"
	Submitted AssignmentStatus = "submitted"
)

// A QueueFilter chooses among a contributor's assignments. One must match every field that is set.
type QueueFilter struct {
	Pipeline string     `query:"pipeline" doc:"An id or a name."`
	Kind     graph.Kind `query:"kind"     enum:"subtask,review"`
}

// An AssignmentSummary is one item of a queue. Like an Assignment, it is for contributors' eyes.
type AssignmentSummary struct {
	ID        string           `json:"id"`
	Status    AssignmentStatus `json:"status" enum:"available,claimed,submitted"`
	Kind      graph.Kind       `json:"kind"   enum:"subtask,review"`
	Pipeline  string           `json:"pipeline"`
	TaskID    string           `json:"task_id"`
	Node      string           `json:"node"`
	Title     string           `json:"title"`
	Preview   string           `json:"preview" doc:"The start of the first input."`
	Detail    string           `json:"detail"  doc:"The start of the other inputs."`
	Reason    string           `json:"review_reason" doc:"Why the task's last review failed, if it is being reworked."`
	ExpiresAt time.Time        `json:"expires_at,omitzero" doc:"Of your claim."`
	UpdatedAt time.Time        `json:"updated_at"`
}

// Assignments lists a contributor's queue. With no status, that is what is available and
// what they hold, oldest first. Their submissions are listed newest first.
func (s *Service) Assignments(ctx context.Context, c Contributor, filter QueueFilter, status AssignmentStatus, page db.Page) (list db.List[AssignmentSummary], err error) {
	r := s.DB.Read(ctx)
	found, err := c.queue(r, filter, status, page)
	if err != nil {
		return list, err
	}
	summaries := make([]AssignmentSummary, len(found))
	for i, a := range found {
		t, err := s.loadTask(r, c.ProjectID, a.taskID)
		if err != nil {
			return list, err
		}
		summaries[i] = a.summary(c, t)
	}
	return db.Paged(page, summaries, func(a AssignmentSummary) string { return a.ID }), nil
}

// queue returns a page of the contributor's assignments, with one more if there is a next
// page. It asks for each kind by itself, so that a long queue of one does not slow the other.
func (c Contributor) queue(r db.Reader, filter QueueFilter, status AssignmentStatus, page db.Page) (found []*assignment, err error) {
	var key versionKey
	if filter.Pipeline != "" {
		key, err = latestVersion(r, c.Scope, filter.Pipeline)
		if err != nil {
			return nil, fault.Under("pipeline", err)
		}
	}
	now := db.Time(new(db.Now()))
	onlyOwn := status == Claimed || status == Submitted
	for _, kind := range c.kinds {
		query := db.Select(selectAssignments+`AND kind = $3 AND (status = 'submitted' OR NOT `+ownWork+`)`, c.ProjectID, c.id, kind).
			If(filter.Kind != "", "kind = ?", filter.Kind).
			If(filter.Pipeline != "", "pipeline_id = ?", key.pipelineID).
			If(onlyOwn, "holder <> ''"). // which lets the database use a partial index
			If(onlyOwn, "holder = $2").
			If(status != Submitted, "status = 'open'").
			If(status == Submitted, "status = 'submitted'").
			If(status == "", "holder = $2 OR expires_at <= ?", now).
			If(status == Available, "expires_at <= ?", now).
			If(status == Claimed, "expires_at > ?", now)
		if status == Submitted {
			query.Descending("id", page)
		} else {
			query.Ascending("id", page)
		}
		some, err := db.Fetch(r, scanAssignment, query)
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
	}
	slices.SortFunc(found, func(a, b *assignment) int { return strings.Compare(a.id, b.id) })
	if status == Submitted {
		slices.Reverse(found)
	}
	return found[:min(len(found), page.Fetch())], nil
}

// summary returns the assignment as a contributor sees it in a list. t is its task.
func (a *assignment) summary(c Contributor, t *task) AssignmentSummary {
	summary := AssignmentSummary{
		ID: a.id, Status: Available, Kind: a.kind, Pipeline: t.version.Name, TaskID: t.id, Node: a.node, Title: a.node, UpdatedAt: a.updatedAt,
	}
	if node := t.version.Node(a.node); node != nil {
		summary.Title = cmp.Or(node.Title, node.ID)
	}
	if inputs := t.version.Inputs; len(inputs) > 0 {
		summary.Preview = t.excerpt(inputs[:1])
		summary.Detail = t.excerpt(inputs[1:])
	}
	if t.Review == Rejected && a.isOpen() {
		summary.Reason = t.Reason
	}
	switch {
	case a.isSubmitted():
		summary.Status = Submitted
	case a.isClaimed() && a.holder == c.id:
		summary.Status = Claimed
		summary.ExpiresAt = a.expiresAt
	}
	return summary
}

// excerpt returns as much of some inputs' values as a row of a list can show.
func (t *task) excerpt(inputs []graph.Input) string {
	const maxBytes = 200
	var texts []string
	for _, in := range inputs {
		value := t.plainValue(in.Name)
		text := document.AsText(value)
		if text != "" && value.Kind() != 'n' {
			texts = append(texts, text[:min(len(text), maxBytes)])
		}
	}
	text := strings.Join(texts, " · ")
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "") // the cut may have split a character
}

// A QueuePipeline is a pipeline that has open assignments.
type QueuePipeline struct {
	Name    string `json:"name"`
	OwnWork int    `json:"own_work" doc:"Its open reviews that are for someone else, as you have had a part in their tasks."`
}

// QueuePipelines lists by name the pipelines that have open assignments of the contributor's
// kinds. The contributor must have at least one of the two roles.
func (s *Service) QueuePipelines(ctx context.Context, c Contributor, page db.Page) (db.List[QueuePipeline], error) {
	scan := func(row db.Row) (p QueuePipeline, err error) {
		err = row.Scan(&p.Name, &p.OwnWork)
		return p, err
	}
	found, err := db.All(s.DB.Read(ctx), scan, `
		SELECT name, (
			SELECT COUNT(*) FROM assignments a
			WHERE a.task_id IN (SELECT task_id FROM assignments WHERE project_id = $1 AND holder <> '' AND holder = $2 AND status = 'submitted')
				AND a.pipeline_id = p.id AND a.status = 'open' AND a.kind = 'review' AND a.kind IN ($3, $4) AND `+ownWork+`)
		FROM documents p WHERE project_id = $1 AND kind = 'pipeline' AND name > $6
			AND EXISTS (SELECT 1 FROM assignments WHERE pipeline_id = p.id AND status = 'open' AND kind IN ($3, $4))
		ORDER BY name LIMIT $5`, c.ProjectID, c.id, c.kinds[0], c.kinds[len(c.kinds)-1], page.Fetch(), page.Cursor)
	return db.Paged(page, found, func(p QueuePipeline) string { return p.Name }), err
}
