package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An AssignmentStatus is where an assignment stands for the one who asks.
type AssignmentStatus string

// The statuses of an assignment.
const (
	Available AssignmentStatus = "available"
	Claimed   AssignmentStatus = "claimed"
	Submitted AssignmentStatus = "submitted"
)

// A QueueFilter narrows a contributor's queue by the fields that it has.
type QueueFilter struct {
	Pipeline string     `query:"pipeline" doc:"An id or a name."`
	Kind     graph.Kind `query:"kind"     enum:"subtask,review"`
}

// Assignments lists a contributor's queue, oldest first: what is available and
// what they hold, or only one of those, or else their submissions, newest first.
func (s *Service) Assignments(ctx context.Context, c Contributor, filter QueueFilter, status AssignmentStatus, page db.Page) (list db.List[AssignmentSummary], err error) {
	r := s.DB.Read(ctx)
	found, err := c.queue(r, filter, status, page)
	summaries := make([]AssignmentSummary, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		var t *task
		if t, err = s.task(r, c.ProjectID, found[i].taskID); err == nil {
			summaries[i] = found[i].summary(c, t)
		}
	}
	return db.Paged(page, summaries, func(a AssignmentSummary) string { return a.ID }), err
}

// queue asks for each kind by itself, so that a long queue of one does not slow the other.
func (c Contributor) queue(r db.Reader, filter QueueFilter, status AssignmentStatus, page db.Page) (found []*assignment, err error) {
	var key versionKey
	if filter.Pipeline != "" {
		if key, err = find(r, c.Scope, filter.Pipeline); err != nil {
			return nil, fault.Under("pipeline", err)
		}
	}
	now, own := db.Time(new(db.Now())), status == Claimed || status == Submitted
	for _, kind := range c.kinds {
		query := db.Select(selectAssignments+`AND kind = $3 AND (status = 'submitted' OR NOT `+ownWork+`)`, c.ProjectID, c.id, kind).
			If(filter.Kind != "", "kind = ?", filter.Kind).
			If(filter.Pipeline != "", "pipeline_id = ?", key.pipelineID).
			If(own, "holder <> ''").
			If(own, "holder = $2").
			If(status != Submitted, "status = 'open'").
			If(status == "", "holder = $2 OR expires_at <= ?", now).
			If(status == Available, "expires_at <= ?", now).
			If(status == Claimed, "expires_at > ?", now)
		if status == Submitted {
			query.If(true, "status = 'submitted'").Descending("id", page)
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

// ClaimNext claims the oldest available assignment that comes after the given id,
// and returns its own id, which is empty if there is none.
func (s *Service) ClaimNext(ctx context.Context, c Contributor, filter QueueFilter, after string) (string, error) {
	for {
		candidates, err := c.queue(s.DB.Read(ctx), filter, Available, db.Page{Limit: 8, Cursor: after})
		if err != nil || candidates == nil {
			return "", err
		}
		for _, candidate := range candidates {
			err := s.withOpen(ctx, c, candidate.id, func(tx *db.Tx, a *assignment) error {
				if a.claimed() {
					return fault.Conflict("another request of yours has claimed it")
				}
				return s.hold(tx, c, a)
			})
			if !fault.Is(err, fault.KindConflict) {
				return candidate.id, err
			}
		}
	}
}

// A QueuePipeline is a pipeline that has open assignments.
type QueuePipeline struct {
	Name    string `json:"name"`
	OwnWork int    `json:"own_work" doc:"Its open reviews that are for someone else, as you have had a part in their tasks."`
}

// QueuePipelines lists by name the pipelines that have open assignments of the contributor's kinds.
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
