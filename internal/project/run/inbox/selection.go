package inbox

import (
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	maxSelectedIDs = 10_000
	itemsPerRead   = 10_000
)

// A Selection is the open calls that one answer in bulk is for: those with the ids, or
// those that a filter matched when the person saw them.
type Selection struct {
	IDs    []string `json:"ids,omitzero" doc:"At most 10,000."`
	Filter *Filter  `json:"filter,omitzero" doc:"In place of ids. An empty one matches every call."`
	AsOf   *int64   `json:"as_of,omitzero"  doc:"With a filter: the as_of of the list that showed its calls." nullable:"false"`
}

// Validate returns the fault of a selection that cannot be used. Its other methods need
// a valid one.
func (s Selection) Validate() error {
	hasIDs, hasFilter := len(s.IDs) > 0, s.Filter != nil
	switch {
	case hasIDs == hasFilter:
		return fault.Invalid("ids", "give either ids or a filter")
	case len(s.IDs) > maxSelectedIDs:
		return fault.Invalid("ids", "has more than the limit of %d; use a filter", maxSelectedIDs)
	case hasIDs:
		return nil
	case s.AsOf == nil:
		return fault.Invalid("as_of", "is required with a filter, so that no call is answered unseen; the list gives it")
	}
	switch s.Filter.Status {
	case "", loop.NeedsApproval, loop.NeedsResponse, loop.OutcomeUnknown, loop.NeedsLogin:
		return nil
	default:
		return fault.Invalid("filter.status", "must be needs_approval, needs_response, outcome_unknown or needs_login")
	}
}

// ItemIDs returns the ids of the selected calls. Those that were given are not looked up.
func (s Selection) ItemIDs(r db.Reader, scope auth.Scope) ([]string, error) {
	if s.Filter == nil {
		return s.IDs, nil
	}
	var ids []string
	var after int64
	for {
		items, err := s.Filter.items(r, scope, after, *s.AsOf, itemsPerRead)
		if err != nil || len(items) == 0 {
			return ids, err
		}
		for _, it := range items {
			ids = append(ids, it.String())
		}
		after = items[len(items)-1].Arrival
	}
}

// ChoosesUnknownOutcomes reports whether the person has knowingly chosen any selected call
// whose outcome is unknown: by its id, or by a filter on that status. An AsOf that is yet
// to come does not count, as it would also take in the next wait of each such call.
func (s Selection) ChoosesUnknownOutcomes(r db.Reader, scope auth.Scope) (bool, error) {
	if s.Filter == nil {
		return true, nil
	}
	if s.Filter.Status != loop.OutcomeUnknown {
		return false, nil
	}
	now, err := db.Column[int64](r.Row(`SELECT coalesce(max(openings), 0) FROM inbox_clocks WHERE project_id = $1`, scope.ProjectID))
	return *s.AsOf <= now, err
}
