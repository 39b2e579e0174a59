package run

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	maxChosen     = 10_000
	answersAtOnce = 32 // so that they share their commits, and leave room for other writes
)

// A Selection is open calls: those with the ids, or those that a filter matched.
type Selection struct {
	IDs    []string     `json:"ids,omitzero" doc:"At most 10,000."`
	Filter *InboxFilter `json:"filter,omitzero" doc:"In place of ids. An empty one matches every call."`
	AsOf   *int64       `json:"as_of,omitzero"  doc:"With a filter: the as_of of the list that showed its calls." nullable:"false"`
}

func (s Selection) check() error {
	switch {
	case (len(s.IDs) == 0) == (s.Filter == nil):
		return fault.Invalid("ids", "give either ids or a filter")
	case len(s.IDs) > maxChosen:
		return fault.Invalid("ids", "has more than the limit of %d; use a filter", maxChosen)
	case s.Filter == nil:
		return nil
	case s.AsOf == nil:
		return fault.Invalid("as_of", "is required with a filter, so that no call is answered unseen; the list gives it")
	case s.Filter.Status != "" && !slices.Contains([]loop.Status{loop.NeedsApproval, loop.NeedsResponse, loop.OutcomeUnknown, loop.NeedsLogin}, s.Filter.Status):
		return fault.Invalid("filter.status", "must be needs_approval, needs_response, outcome_unknown or needs_login")
	default:
		return nil
	}
}

// An Answered says what came of answering one open call.
type Answered struct {
	ID  string
	Err error
}

// AnswerOne answers a call of the inbox, and returns it as it then is.
func (s *Service) AnswerOne(ctx context.Context, scope auth.Scope, id string, a Answer) (Call, error) {
	if err := a.check(); err != nil {
		return Call{}, err
	}
	return s.answerOpening(ctx, scope, id, a, true)
}

// AnswerMany gives calls of the inbox the same answer, each in a write of its own,
// so that one refusal does not undo the rest. The filter's pipeline is an id.
func (s *Service) AnswerMany(ctx context.Context, scope auth.Scope, selection Selection, a Answer) ([]Answered, error) {
	if len(a.Arguments) > 0 {
		return nil, fault.Invalid("arguments", "can be edited for only one call at a time")
	}
	if a.Attempts != nil {
		return nil, fault.Invalid("attempts", "can be given for only one call at a time")
	}
	if err := cmp.Or(selection.check(), a.check()); err != nil {
		return nil, err
	}
	ids, err := selection.ids(s.DB.Read(ctx), scope)
	if err != nil {
		return nil, err
	}
	mayRepeat, err := selection.mayRepeat(s.DB.Read(ctx))
	if err != nil {
		return nil, err
	}
	results := make([]Answered, len(ids))
	var group errgroup.Group
	group.SetLimit(answersAtOnce)
	for i, id := range ids {
		group.Go(func() error {
			_, err := s.answerOpening(ctx, scope, id, a, mayRepeat)
			results[i] = Answered{id, err}
			return nil
		})
	}
	return results, cmp.Or(group.Wait(), ctx.Err())
}

// mayRepeat reports whether its author has chosen calls whose outcome is unknown, and
// knew it. An as_of that is yet to come would also take in the next wait of each.
func (s Selection) mayRepeat(r db.Reader) (bool, error) {
	if s.Filter == nil {
		return true, nil
	}
	if s.Filter.Status != loop.OutcomeUnknown {
		return false, nil
	}
	now, err := db.Column[int64](r.Row(`SELECT coalesce(max(openings), 0) FROM inbox_clock`))
	return *s.AsOf <= now, err
}

func (s Selection) ids(r db.Reader, scope auth.Scope) ([]string, error) {
	ids := s.IDs
	for after := int64(0); s.Filter != nil; {
		openings, err := s.Filter.openings(r, scope, after, *s.AsOf, maxChosen)
		if err != nil || len(openings) == 0 {
			return ids, err
		}
		for _, o := range openings {
			ids, after = append(ids, o.id()), o.number
		}
	}
	return ids, nil
}

// answerOpening approves a write that may have happened already only if mayRepeat is set.
func (s *Service) answerOpening(ctx context.Context, scope auth.Scope, id string, a Answer, mayRepeat bool) (answered Call, err error) {
	o, err := parseOpening(id)
	if err != nil {
		return answered, err
	}
	err = s.withState(ctx, scope, o.runID, func(tx *db.Tx, run *state) error {
		call, err := o.find(tx.Reader, run)
		if err != nil {
			return err
		}
		if a.Action == loop.Approve && call.Status == loop.OutcomeUnknown && !mayRepeat {
			return fault.Conflict("call %s may have taken effect already; to send it again, choose it, or filter by its status with the as_of of that list", call.ID)
		}
		if a.Attempts == nil {
			a.Attempts = &call.Attempts // an opening is over once its call has been sent
		}
		if call, err = s.give(ctx, run, scope, call.ID, a); err != nil {
			return err
		}
		answered = run.readableCall(call)
		return s.appendAnswered(tx, run, []loop.Call{call})
	})
	return answered, err
}
